package judge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/internal/run/ask"
	"browserproof/schema"
)

// pollServer asks the server until some api assertions hold together or their time is up. It asks at least once.
func (j Judge) pollServer(ctx context.Context, assertions []schema.Assertion, patience, timeout time.Duration) ([]schema.Observation, error) {
	deadline := time.Now().Add(patience)
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		observations, holds := j.askServer(ctx, assertions, timeout)
		if holds || !time.Now().Before(deadline) || ctx.Err() != nil {
			return observations, context.Cause(ctx)
		}
		if err := Pause(ctx, min(pause, time.Until(deadline))); err != nil {
			return nil, err
		}
	}
}

// askServer sends each distinct request once, so that assertions about one address see the same answer.
func (j Judge) askServer(ctx context.Context, assertions []schema.Assertion, timeout time.Duration) (observations []schema.Observation, holds bool) {
	type outcome struct {
		ask.Answer
		err error
	}
	answers, holds := map[string]outcome{}, true
	for _, a := range assertions {
		o := schema.Observation{Unchecked: a.Source.Unfilled}
		if o.Unchecked == "" {
			// A redirect that is expected is not followed, and so gives another answer.
			stopsAt := slices.DeleteFunc([]int{301, 302, 303, 307, 308}, func(status int) bool { return !a.ExpectsStatus(status) })
			key := fmt.Sprint(a.URL, a.Headers, stopsAt)
			got, asked := answers[key]
			if !asked {
				got.Answer, got.err = j.Server.Send(ctx, ask.RequestFor(a), timeout)
				answers[key] = got
			}
			if got.err != nil {
				o.Unchecked = got.err.Error()
			} else {
				o = got.Observe(a)
			}
		}
		observations, holds = append(observations, o), holds && assert.Judge(a, o).Passed
	}
	return observations, holds
}
