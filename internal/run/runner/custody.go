package runner

import (
	"context"
	"slices"

	"browserproof/schema"
)

// takeBackBrowser cuts the agent off, turns to the tab that it used last, and removes what it planted.
func (a *Agent) takeBackBrowser(ctx context.Context, r *run) (openTabs int, err error) {
	err = r.session.EndLoan(context.WithoutCancel(ctx))
	if openTabs = r.session.Follow(a.Tab); err == nil && ctx.Err() == nil {
		err = r.session.TakeBack(ctx, slices.ContainsFunc(schema.Leaves(r.spec.Assertions...), readsCookie))
	}
	if agent := r.report.Browser.Agent; agent != nil {
		agent.Powers = r.session.Powers()
	}
	return openTabs, err
}

func readsCookie(a schema.Assertion) bool { return a.Traits().SecretValue }

// recheck follows the judging of a page in which an agent has left traces. It observes each assertion that
// passed again without them, and so finds out which rest on them. The warnings are worked out from that.
func recheck(ctx context.Context, r *run) error {
	if r.session.Traces().Wrote {
		r.Progress("checking the page without the agent's writes")
		r.session.UndoWrites(ctx)
		assertions, rechecks := r.toRecheck(func(a schema.Assertion) bool { return a.At == "" && !a.Traits().NeedsTraffic })
		observations, err := r.judge().Again(ctx, assertions, r.timeout())
		if err != nil {
			return err
		}
		for i, again := range rechecks {
			again.Undone = &observations[i]
		}
	}
	if agent := r.report.Browser.Agent; agent != nil && slices.Contains(agent.Powers, schema.PowerErrorHandlers) {
		_, rechecks := r.toRecheck(func(a schema.Assertion) bool {
			return a.At == "" && a.Traits().NeedsTraffic && a.Traits().StatesAbsence
		})
		for _, again := range rechecks {
			again.Lasting = schema.PowerErrorHandlers
		}
	}
	if power := r.session.Traces().Lasting; power != "" {
		recheckAfresh(ctx, r, power)
	}
	return ctx.Err()
}

func recheckAfresh(ctx context.Context, r *run, power schema.Power) {
	// What is in a database is in every tab, and a fresh tab has not the traffic of the first.
	everywhere := power == schema.PowerDatabases
	cannotShow := func(a schema.Assertion) bool { return everywhere || a.Traits().NeedsTraffic }
	_, rechecks := r.toRecheck(func(a schema.Assertion) bool { return a.At == "" || everywhere })
	for _, again := range rechecks {
		again.Lasting = power
	}
	assertions, rechecks := r.toRecheck(func(a schema.Assertion) bool { return a.At == "" && !cannotShow(a) && !a.StatesAbsence() })
	if len(assertions) == 0 {
		return
	}
	r.Progress("checking the page in a fresh tab")
	for i, o := range r.judge().Afresh(ctx, assertions, r.timeout()) {
		rechecks[i].Afresh = &o
	}
}

// toRecheck returns the assertions that passed, that wanted accepts and that a page can sway, each with its place for a second look.
func (r *run) toRecheck(wanted func(schema.Assertion) bool) (assertions []schema.Assertion, rechecks []*schema.Recheck) {
	for i, whole := range r.spec.Assertions {
		result := &r.report.Assertions[i]
		for a, o := range whole.Observed(&result.Observation) {
			// Cookies and stored values were read after the agent's had been taken back.
			traits := a.Traits()
			if !result.Passed || o.Unchecked != "" || traits.AsksServer || traits.ReadsAnswer || traits.SecretValue || traits.StoredValue || !wanted(a) {
				continue
			}
			if o.Recheck == nil {
				o.Recheck = &schema.Recheck{}
			}
			assertions, rechecks = append(assertions, a), append(rechecks, o.Recheck)
		}
	}
	return assertions, rechecks
}
