package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"browserproof/internal/run/judge"
	"browserproof/schema"
)

// A Mode says who holds the browser, and so what the pipeline does before it judges.
type Mode struct {
	// reached is the mode's name in the report.
	reached string
	// prepare brings the page to where the task starts, and act does the task. Either may be nil.
	prepare, act func(context.Context, *run) error
	// takesTabAsItIs is true if nothing is opened or emulated.
	takesTabAsItIs bool
	// rehearses is true if a step may be cancelled, and must then have no effect.
	rehearses bool
}

var (
	// Remote is the mode for a Playwright server's browser.
	Remote = &Mode{reached: "remote", prepare: openAndSetUp, act: doSpecSteps}
	// Attached is the mode for someone else's tab, which is judged where it stands.
	Attached = &Mode{reached: "attached", prepare: takeLiveTab, takesTabAsItIs: true}
	// In a driven browser, an agent has done the task already, one call at a time.
	driven = &Mode{reached: "driven", rehearses: true}
)

// launched returns the mode for a browser of our own.
func launched() *Mode { return &Mode{reached: "launched", prepare: openAndSetUp, act: doSpecSteps} }

// LentTo returns the mode in which an agent does the task, in a browser that was launched to be lent.
func LentTo(agent *Agent) *Mode {
	return &Mode{reached: "lent", prepare: openAndSetUp, act: agent.doTask}
}

func openAndSetUp(ctx context.Context, r *run) error {
	if err := r.openFirstPage(ctx); err != nil {
		return err
	}
	defer r.session.SetupEnds()
	return r.doSteps(ctx, r.spec.Setup, 0)
}

// doSpecSteps first looks whether all the assertions hold already, since they would then not show that the steps did anything.
func doSpecSteps(ctx context.Context, r *run) (err error) {
	// A checkpoint shows by itself what the steps did, and steps that only move about claim nothing.
	hasCheckpoint := slices.ContainsFunc(r.spec.Steps, func(s schema.Step) bool { return s.Traits().IsCheckpoint })
	if !hasCheckpoint && slices.ContainsFunc(r.spec.Steps, func(s schema.Step) bool { return s.Traits().ChangesData }) {
		if r.before, err = r.judge().Before(ctx, r.spec.Assertions, r.timeout(), false); err != nil {
			return err
		}
	}
	return r.doSteps(ctx, r.spec.Steps, len(r.spec.Setup))
}

func takeLiveTab(ctx context.Context, r *run) error {
	r.report.URL = cmp.Or(r.report.URL, r.session.Tab().URL())
	r.leaveOutSteps(0, "The spec's setup and steps were left out.")
	if r.spec.Session != "" {
		r.note(fmt.Sprintf("The session %q was left out: the tab is signed in as its owner left it.", r.spec.Session))
	}
	r.note("This is someone else's tab, judged where it stood, with nothing opened or emulated. Requests and errors before attaching were not observed.")
	if r.session.Tab().IsHidden(ctx) {
		r.note("The tab was out of sight, and was drawn where it stood. A browser slows such a page's timers, and a page may put off its updates.")
	}
	return nil
}

// leaveOutSteps says that the steps from an index on are not done. A checkpoint among them stays unchecked.
func (r *run) leaveOutSteps(from int, note string) {
	steps := slices.Concat(r.spec.Setup, r.spec.Steps)
	if from < len(steps) {
		r.note(note)
	}
	for i := from; i < len(steps); i++ {
		if result := &r.report.Steps[i]; len(steps[i].Assertions) > 0 {
			result.Status, result.Assertions = schema.StatusUnchecked, judge.Unchecked(steps[i].Assertions, "its checkpoint was left out")
		}
	}
}
