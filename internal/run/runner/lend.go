package runner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"browserproof/assert"
	"browserproof/internal/run/judge"
	"browserproof/schema"
)

// An Agent does the task in the runner's place, in a browser that was launched to be lent.
type Agent struct {
	// Run returns when the agent has ended. An error means that it could not be started.
	Run func(context.Context, Handover) (*schema.Agent, error)
	// Tab is a part of the address of the tab to judge, if it leaves several.
	Tab string
}

// doTask notes what already holds, lets the agent work, and turns to the tab that it used last.
func (a *Agent) doTask(ctx context.Context, r *run) (err error) {
	r.leaveOutSteps(len(r.spec.Setup), "The agent did the task, so the spec's steps were left out.")
	if r.before, err = r.judge().Before(ctx, r.spec.Assertions, r.timeout(), true); err != nil {
		return err
	}
	noteAlreadyHolding(r)
	r.shootFrame(ctx)
	r.Progress("")
	if err := r.session.BeginLoan(ctx, r.spec.URL); err != nil {
		return err
	}
	r.acted = true
	filming, stop := context.WithCancel(ctx)
	var camera sync.WaitGroup
	camera.Go(func() { filmAgent(filming, r) })
	err = a.handOver(ctx, r, r.browser.Address())
	stop()
	camera.Wait()
	open, errTaking := a.takeBackBrowser(ctx, r)
	if open > 1 {
		r.note(fmt.Sprintf("The agent left %d tabs open. The one at %s was judged.", open, r.session.Tab().URL()))
	}
	switch {
	case err != nil:
		return err
	case r.browser.Err() != nil:
		return fmt.Errorf("while the agent held it, %w", r.browser.Err())
	case !strings.Contains(r.session.Tab().URL(), a.Tab):
		return fmt.Errorf("no open tab has %q in its address", a.Tab)
	case errTaking != nil:
		return fmt.Errorf("could not take the browser back from the agent: %w", errTaking)
	}
	return nil
}

// filmAgent takes a frame after each thing that the agent does, and one more once the page has had time to answer.
func filmAgent(ctx context.Context, r *run) {
	_, seen := r.session.Events()
	for quietTurns := 100; judge.Pause(ctx, 200*time.Millisecond) == nil; quietTurns++ {
		if _, count := r.session.Events(); count != seen {
			seen, quietTurns = count, 0
		}
		if quietTurns == 0 || quietTurns == 4 {
			r.session.Follow("")
			r.shootFrame(ctx)
		}
	}
}

func noteAlreadyHolding(r *run) {
	var held []string
	for i, o := range r.before {
		if result := assert.Judge(r.spec.Assertions[i], o); result.Passed {
			held = append(held, result.Expected)
		}
	}
	if len(held) > 0 {
		r.note("These already held before the agent began: " + strings.Join(held, "; ") + ".")
	}
}
