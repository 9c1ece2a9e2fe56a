package challenge

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A fault is one thing to go wrong, and what became of it. An outcome that is set from the start keeps it from being tried.
type fault struct {
	Finding
	// write is set for the two faults of a write, and leaveOut for a step that is left out.
	write    *write
	leaveOut *int
	// attempt is the run that gave the outcome.
	attempt *attempt
}

// A write is a request of the steps that changes data, as the controls saw it.
type write struct {
	route route
	// nth counts it from 0 among the writes that its route takes, of which there are total.
	nth, total int
	// seen is from the second control, and twin from the first. Without a twin it is seen again.
	seen, twin *exchange
}

// wasPutIn reports whether a run really had the fault.
func (f *fault) wasPutIn(a *attempt) bool {
	if f.leaveOut == nil {
		return a.delivered
	}
	setup := 0
	for setup < len(a.Report.Steps) && a.Report.Steps[setup].Setup {
		setup++
	}
	return !slices.ContainsFunc(a.Report.Steps[:setup+*f.leaveOut], func(s schema.StepResult) bool { return s.Status != schema.StatusPassed })
}

// plan lists the faults that apply to what the controls did.
func (c *challenge) plan() (faults []*fault) {
	for i, w := range c.writes() {
		for _, f := range c.faultsOf(w) {
			if i >= limits.ChallengedWrites {
				f.Outcome, f.Reason = Unchecked, fmt.Sprintf("only the first %d writes get faults\nsplit the spec, or name telemetry in ignoreRequests", limits.ChallengedWrites)
			}
			faults = append(faults, f)
		}
	}
	faults = append(faults, c.writesSentOnce()...)
	control := c.controls[1]
	if i := lastActingStep(c.spec.Steps); i >= 0 {
		step := control.Report.Steps[len(c.spec.Setup)+i]
		summary := strings.ReplaceAll(step.Summary, control.RunID, "${run:id}")
		faults = append(faults, &fault{leaveOut: &i, Finding: Finding{Kind: StepLeftOut, Line: step.Line, Fault: fmt.Sprintf("step %d is left out: %s", i+1, summary)}})
	}
	if loads := c.loads(); len(loads) > 0 {
		what := loads[0].String()
		if len(loads) > 1 {
			what += " and " + phrase.Count(len(loads)-1, "other")
		}
		faults = append(faults, &fault{Finding: Finding{Kind: DataError, Fault: "the page's data fails to load: " + what}})
	}
	if len(control.otherSites) > 0 {
		c.note("Requests to other sites got no faults: " + strings.Join(slices.Sorted(slices.Values(control.otherSites)), ", ") + ".")
	}
	if len(faults) == 0 {
		c.note("No fault applies: no step acts, and the page loads no data by script.")
	} else if len(control.writes) == 0 && slices.ContainsFunc(c.spec.Steps, changesPageData) {
		c.note("The steps sent no write to the site. What goes through a WebSocket or stays in the browser gets no fault.")
	}
	return faults
}

func (c *challenge) writes() (writes []*write) {
	seen := c.controls[1].writes
	for i, twin := range twins(c.controls[0].writes, seen) {
		w := &write{seen: seen[i], twin: twin}
		if twin == nil || twin.answer == nil {
			w.twin = w.seen
		}
		if w.route = routeOf(w.seen); twin != nil {
			w.route = w.route.joined(routeOf(twin))
		}
		for k, other := range seen {
			if w.route.takes(other) {
				if w.total++; k < i {
					w.nth++
				}
			}
		}
		// After such an answer the browser sends the write again, and it gets its faults at that address.
		if status := w.seen.status(); status != http.StatusTemporaryRedirect && status != http.StatusPermanentRedirect {
			writes = append(writes, w)
		}
	}
	return writes
}

func (w *write) String() string {
	if w.total > 1 {
		return fmt.Sprintf("%s (%d of %d)", w.route, w.nth+1, w.total)
	}
	return w.route.String()
}

func (c *challenge) faultsOf(w *write) []*fault {
	line := c.spec.Steps[w.seen.Step].Source.Line
	refused := &fault{write: w, Finding: Finding{Kind: WriteError, Line: line, Fault: w.String() + " is answered with an error"}}
	lost := &fault{write: w, Finding: Finding{Kind: WriteLost, Line: line, Fault: w.String() + " is answered with success and never sent"}}
	switch status := w.seen.status(); {
	case status >= http.StatusInternalServerError:
		c.note(fmt.Sprintf("%s got no faults, since the site itself answers it with %d.", w, status))
		return nil
	case status >= http.StatusBadRequest:
		c.note(fmt.Sprintf("%s cannot be lost, since the site refuses it with %d.", w, status))
		return []*fault{refused}
	case status == 0 || w.seen.answer.Unread:
		lost.Outcome, lost.Reason = Unchecked, "the site's own answer cannot be imitated: it did not come, or is a stream, or is too large"
	}
	return []*fault{refused, lost}
}

// writesSentOnce lists the writes that only the first control sent, as a page does that saves nothing when nothing has changed.
func (c *challenge) writesSentOnce() (faults []*fault) {
	first, second := c.controls[0].writes, c.controls[1].writes
	for i, twin := range twins(second, first) {
		r := routeOf(first[i])
		if twin == nil && !slices.ContainsFunc(second, r.takes) && !slices.ContainsFunc(first[:i], r.takes) {
			for _, f := range c.faultsOf(&write{route: r, seen: first[i], twin: first[i]}) {
				f.Outcome, f.Reason = Unchecked, "only the first run sent this write\n"+repeatHint
				faults = append(faults, f)
			}
		}
	}
	return faults
}

// loads returns the routes from which both controls read data.
func (c *challenge) loads() (routes []route) {
	seen := c.controls[1].loads
	for i, twin := range twins(c.controls[0].loads, seen) {
		if twin != nil {
			routes = append(routes, routeOf(seen[i]).joined(routeOf(twin)))
		}
	}
	return routes
}

func changesPageData(s schema.Step) bool { return s.Traits().ChangesData && !s.Traits().AsksServer }

// lastActingStep returns the index of the step to leave out, or -1. A reload or a scroll after the
// work is passed over, since a sound spec holds without it.
func lastActingStep(steps []schema.Step) int {
	sendsWrite := func(s schema.Step) bool { return s.Traits().AsksServer && s.Method != http.MethodGet && s.As == "" }
	navigates := func(s schema.Step) bool { return s.Traits().LeavesPage && s.URL != "" }
	for _, acts := range []func(schema.Step) bool{changesPageData, sendsWrite, navigates} {
		for i, step := range slices.Backward(steps) {
			if acts(step) {
				return i
			}
		}
	}
	return -1
}
