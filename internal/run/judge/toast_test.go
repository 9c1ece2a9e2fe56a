package judge

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// A passingTab shows a text from the end of a step until goes. One request is awaited until answered.
type passingTab struct {
	fakeTab
	goes, answered time.Duration
	isWrite        bool
	// lookTime is how long a look takes.
	lookTime time.Duration
}

func (f *passingTab) look(ctx context.Context, assertions []schema.Assertion, _ capture.LookOptions) (look, error) {
	read := func(context.Context) ([]schema.Observation, error) {
		observations := make([]schema.Observation, len(assertions))
		if time.Since(f.opened) < f.goes && len(assertions) > 0 {
			observations[0].Matches = []schema.Match{{Value: new("Saved"), Rendered: true, Seen: true}}
		}
		return observations, nil
	}
	time.Sleep(f.lookTime)
	observations, err := read(ctx)
	return look{observations: observations, reread: read}, err
}

func (f *passingTab) Busy(time.Time) bool         { return time.Since(f.opened) < f.answered }
func (f *passingTab) Committing(t time.Time) bool { return f.isWrite && f.Busy(t) }

func (f *passingTab) HeardSince(since time.Time, _ bool) bool {
	return f.answered > 0 && !f.Busy(since) && f.opened.Add(f.answered).After(since)
}

func TestWhatGoesAfterAStep(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		tab           passingTab
		not, standing bool
		want          string
	}{
		"a toast beside a read":               {tab: passingTab{goes: 1000 * ms, answered: 2000 * ms}, want: "passed"},
		"a toast beside a write":              {tab: passingTab{goes: 1000 * ms, answered: 2000 * ms, isWrite: true}, want: "failed"},
		"a toast that a read takes away":      {tab: passingTab{goes: 1000 * ms, answered: 1000 * ms}, want: "failed"},
		"a flash beside a read":               {tab: passingTab{goes: 300 * ms, answered: 2000 * ms}, want: "failed"},
		"a toast on a slow machine":           {tab: passingTab{goes: 3000 * ms, lookTime: 1600 * ms}, want: "passed"},
		"an error that goes by itself":        {tab: passingTab{goes: 1500 * ms}, not: true, want: "passed came-and-went"},
		"an error beside a long poll":         {tab: passingTab{goes: 1500 * ms, answered: 4000 * ms}, not: true, want: "passed came-and-went"},
		"a spinner that goes with its answer": {tab: passingTab{goes: 1500 * ms, answered: 1300 * ms}, not: true, want: "passed"},
		"a dialog that the step closed":       {tab: passingTab{goes: 1000 * ms}, not: true, standing: true, want: "passed"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := schema.Assertion{Type: "text", Not: c.not, Comparison: schema.Comparison{Contains: new("Saved")}}
				c.tab.opened = time.Now()
				p := &poll{tab: &c.tab, assertions: []schema.Assertion{a}, deadline: time.Now().Add(5 * time.Second), window: defaultWindow, acted: true, standing: Standing{"": c.standing}}
				err := p.run(t.Context())
				result := assert.Judge(a, p.look.observations[0])
				got := string(result.Status)
				if result.Warning != nil {
					got += " " + result.Warning.Code
				}
				if err != nil || got != c.want {
					t.Errorf("got %s and %v", got, err)
				}
			})
		})
	}
}
