package runner

import (
	"context"
	"fmt"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/schema"
)

// An Agent does the task in the runner's place, in a browser that was launched to be lent.
type Agent struct {
	// Run returns when the agent has ended. isSecret tells the values that must
	// not reach it. An error means that it could not be started.
	Run func(ctx context.Context, address string, isSecret func(string) bool) (*schema.Agent, error)
	// Tab is a part of the address of the tab to judge, if it leaves several.
	Tab string
}

// lend notes what already holds, lets the agent work, and judges the tab that it used last.
func (r *run) lend(ctx context.Context) error {
	r.leaveOut(len(r.spec.Setup), "The agent did the task, so the spec's steps were left out.")
	before, err := r.observeBefore(ctx, true)
	if err != nil {
		return err
	}
	r.noteAlreadyHolding(before)
	r.shootFrame(ctx)
	r.Progress("")
	r.session.Lend()
	r.acted = true
	filming, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		r.watch(filming)
	}()
	r.report.Browser.Agent, err = r.Agent.Run(ctx, r.browser.Address(), r.secrets.Holds)
	stop()
	<-stopped
	r.session.Reclaim()
	if open := r.session.Follow(r.Agent.Tab); open > 1 {
		r.report.Notes = append(r.report.Notes, fmt.Sprintf("The agent left %d tabs open. The one at %s was judged.", open, r.session.Tab().URL()))
	}
	switch {
	case err != nil:
		return err
	case r.browser.Err() != nil:
		return fmt.Errorf("while the agent held it, %w", r.browser.Err())
	case !strings.Contains(r.session.Tab().URL(), r.Agent.Tab):
		return fmt.Errorf("no open tab has %q in its address", r.Agent.Tab)
	}
	return r.judgeFinal(ctx, before)
}

// watch takes a frame after each thing that the agent does, and one more once the page has had time to answer.
func (r *run) watch(ctx context.Context) {
	_, seen := r.session.Events()
	for quiet := 100; pause(ctx, 200*time.Millisecond) == nil; quiet++ {
		if _, count := r.session.Events(); count != seen {
			seen, quiet = count, 0
		}
		if quiet == 0 || quiet == 4 {
			r.session.Follow("")
			r.shootFrame(ctx)
		}
	}
}

func (r *run) noteAlreadyHolding(before []schema.Observation) {
	var held []string
	for i, o := range before {
		if result := assert.Judge(r.spec.Assertions[i], o); result.Passed {
			held = append(held, result.Expected)
		}
	}
	if len(held) > 0 {
		r.report.Notes = append(r.report.Notes, "These already held before the agent began: "+strings.Join(held, "; ")+".")
	}
}

// judgeLive judges someone else's tab where it stands.
func (r *run) judgeLive(ctx context.Context) error {
	r.leaveOut(0, "The spec's setup and steps were left out.")
	r.report.Notes = append(r.report.Notes, "This is someone else's tab, judged where it stood, with nothing opened or emulated. Requests and errors before attaching were not observed.")
	// What its owner has just done may still be taking effect.
	r.takenOver = true
	return r.judgeFinal(ctx, nil)
}

// leaveOut says that the steps from an index on are not done. A checkpoint among them stays unchecked.
func (r *run) leaveOut(from int, note string) {
	if from < len(r.report.Steps) {
		r.report.Notes = append(r.report.Notes, note)
	}
	for i := from; i < len(r.report.Steps); i++ {
		for _, a := range r.allSteps()[i].Assertions {
			result := &r.report.Steps[i]
			result.Status = schema.StatusUnchecked
			result.Assertions = append(result.Assertions, assert.Judge(a, schema.Observation{Unchecked: "its checkpoint was left out"}))
		}
	}
}
