// Package judge looks at a session's tabs, again and again, until some assertions
// hold together on a settled page or their time is up.
package judge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/internal/run/ask"
	"browserproof/schema"
)

// defaultWindow is how long assertions must go on holding after someone has acted, and when one states an absence.
const defaultWindow = 500 * time.Millisecond

// A Judge judges assertions on a session.
type Judge struct {
	Session *capture.Session
	// Server answers api assertions.
	Server ask.Client
	// SettleMs, if set, replaces the default time for which assertions must go on holding.
	SettleMs  *int
	Baselines Baselines
	// Acted is true if what someone did to the page may still be taking effect.
	Acted bool
	// Standing is what the latest step found in the page, of the things that must not be seen.
	Standing Standing
	// Answer is what the agent said, or nil.
	Answer *string
	// Impatient gives up on a page that fails and can no longer change. After one failure, it leaves the other tabs and the server unchecked.
	Impatient bool

	// hurried is true if the verdict is known to be a failure, so that little is worth waiting for.
	hurried bool
}

// A Judgement is the outcome of one list of assertions.
type Judgement struct {
	Results []schema.Result
	// Moments and Albums have the main tab's first. An album is nil if its page was replaced too soon.
	Moments []schema.Moment
	Albums  []*capture.Album
}

// Passed reports whether all the assertions did.
func (j Judgement) Passed() bool {
	return !slices.ContainsFunc(j.Results, func(r schema.Result) bool { return !r.Passed })
}

// Unchecked returns the results of assertions that were never looked at, for a reason.
func Unchecked(assertions []schema.Assertion, reason string) (results []schema.Result) {
	for _, a := range assertions {
		results = append(results, assert.Judge(a, schema.Observation{Unchecked: reason}))
	}
	return results
}

// A group is the assertions that are judged on one tab or by the server, with their indexes in the whole list.
type group struct {
	at string
	// asksServer is true for the one group that needs no tab.
	asksServer bool
	indexes    []int
	assertions []schema.Assertion
}

// groupsOf returns the main tab's group, even if it is empty, and then one for each "at" and one for the server.
func groupsOf(assertions []schema.Assertion) []*group {
	all := []*group{{}}
	for i, a := range assertions {
		at := slices.IndexFunc(all, func(g *group) bool { return g.at == a.At && g.asksServer == a.Traits().AsksServer })
		if at < 0 {
			at, all = len(all), append(all, &group{at: a.At, asksServer: a.Traits().AsksServer})
		}
		all[at].indexes, all[at].assertions = append(all[at].indexes, i), append(all[at].assertions, a)
	}
	return all
}

// allLeaves is [Judge.All] for assertions that each look at a tab or ask the server.
func (j Judge) allLeaves(ctx context.Context, assertions []schema.Assertion, timeout time.Duration, pictures capture.PictureOptions) (out Judgement, err error) {
	out.Results = Unchecked(assertions, "the run did not get this far")
	wait := timeout
	if j.hurried {
		wait = min(timeout, time.Second)
	}
	patience := wait
	for n, g := range groupsOf(assertions) {
		if g.asksServer {
			observations, err := j.pollServer(ctx, g.assertions, patience, timeout)
			if err != nil {
				return out, err
			}
			for k, i := range g.indexes {
				out.Results[i] = assert.Judge(assertions[i], observations[k])
			}
			continue
		}
		p := &poll{assertions: g.assertions, deadline: time.Now().Add(wait), window: j.window(g), pictures: &pictures, baselines: j.Baselines}
		if n == 0 {
			p.acted, p.standing = j.Acted, j.Standing
			err = j.pollMain(ctx, p)
		} else {
			p.pictures = &capture.PictureOptions{Name: fmt.Sprintf("%s-at-%d", pictures.Name, n), Caption: "Opened afresh at " + g.at}
			err = j.beside(ctx, g.at, timeout, p, p.run)
			if p.album != nil {
				p.album.Pictures[0].Kind = "close-up"
			}
		}
		if out.Albums = append(out.Albums, p.album); err != nil {
			return out, err
		}
		p.look.moment.At = g.at
		out.Moments = append(out.Moments, p.look.moment)
		for k, i := range g.indexes {
			// The server has had all the time that was spent waiting in vain for the page.
			if out.Results[i] = assert.Judge(assertions[i], p.look.observations[k]); !out.Results[i].Passed {
				patience = 0
			}
		}
		if j.Impatient && slices.ContainsFunc(out.Results, func(r schema.Result) bool { return r.Status == schema.StatusFailed }) {
			break
		}
	}
	return out, nil
}

// window returns how long a group's assertions must go on holding.
func (j Judge) window(g *group) time.Duration {
	switch {
	case j.SettleMs != nil:
		return time.Duration(*j.SettleMs) * time.Millisecond
	case j.Acted && g.at == "" || j.Baselines != KeepBaselines || slices.ContainsFunc(g.assertions, schema.Assertion.StatesAbsence):
		return defaultWindow
	}
	return 0
}

// pollMain polls the tab that steps act on. If that closes itself, it goes on with the one that takes its place.
func (j Judge) pollMain(ctx context.Context, p *poll) error {
	p.sleepsUntil = j.sleepsUntil()
	for {
		current := j.Session.Tab()
		p.tab = browserTab{current}
		if err := p.run(ctx); err == nil || j.Session.Tab() == current {
			return err
		}
	}
}

// beside gives a poll a new tab at an address, for as long as work runs.
func (j Judge) beside(ctx context.Context, at string, timeout time.Duration, p *poll, work func(context.Context) error) error {
	address := j.Session.Tab().Resolve(at)
	opened, err := j.Session.OpenBeside(ctx, address, timeout)
	if err != nil {
		return err
	}
	defer opened.Close()
	p.tab, p.sleepsUntil = tabAt{browserTab{opened}, address}, j.sleepsUntil()
	return work(ctx)
}

// WaitFor waits until one assertion holds on the main tab, settled or not. If it took pictures to see
// that, it also returns those, and the result says where they show the match.
func (j Judge) WaitFor(ctx context.Context, a schema.Assertion, timeout time.Duration) (schema.Result, *capture.Album, error) {
	p := &poll{assertions: []schema.Assertion{a}, deadline: time.Now().Add(timeout), eager: true}
	if err := j.pollMain(ctx, p); err != nil {
		return schema.Result{}, nil, err
	}
	result := assert.Judge(a, p.look.observations[0])
	if !result.Passed || !slices.ContainsFunc(result.Observation.Matches, func(m schema.Match) bool { return m.Seen }) {
		return result, nil, nil
	}
	album, _ := p.look.pictures(ctx, capture.PictureOptions{Name: "awaited"}) // only the replay needs them
	return result, album, nil
}

// Read waits until one assertion holds on the settled page, so that its observation is of what stays there.
func (j Judge) Read(ctx context.Context, a schema.Assertion, timeout time.Duration) (schema.Result, error) {
	g := &group{assertions: []schema.Assertion{a}}
	p := &poll{assertions: g.assertions, deadline: time.Now().Add(timeout), window: j.window(g), acted: j.Acted}
	if err := j.pollMain(ctx, p); err != nil {
		return schema.Result{}, err
	}
	return assert.Judge(a, p.look.observations[0]), nil
}

// Picture gives the main tab a moment to settle, and takes its picture. The album is nil if the page was replaced too soon.
func (j Judge) Picture(ctx context.Context, timeout time.Duration, o capture.PictureOptions) (*capture.Album, error) {
	p := &poll{deadline: time.Now().Add(min(timeout, chainPatience)), pictures: &o}
	err := j.pollMain(ctx, p)
	return p.album, err
}

// Where gives the main tab some time to settle, and says where it is.
func (j Judge) Where(ctx context.Context, patience time.Duration) (schema.Moment, error) {
	p := &poll{tab: browserTab{j.Session.Tab()}}
	_, err := p.glance(ctx, patience, 0, false)
	return p.look.moment, err
}

// beforeLeaves is [Judge.Before] for assertions that each look at a tab or ask the server.
func (j Judge) beforeLeaves(ctx context.Context, assertions []schema.Assertion, timeout time.Duration, thorough bool) ([]schema.Observation, error) {
	observations := slices.Repeat([]schema.Observation{{Unchecked: "its address could not be opened"}}, len(assertions))
	for _, g := range groupsOf(assertions) {
		p := &poll{tab: browserTab{j.Session.Tab()}, assertions: g.assertions}
		var holds bool
		var err error
		glance := func(ctx context.Context) error {
			// A page that draws itself from its first answers gets a second to do so.
			holds, err = p.glance(ctx, time.Second, timeout, thorough)
			return nil
		}
		switch {
		case g.asksServer:
			p.look.observations, holds = j.askServer(ctx, g.assertions, timeout)
		case g.at == "":
			_ = glance(ctx)
		default:
			_ = j.beside(ctx, g.at, timeout, p, glance) // the task may have yet to make that address
		}
		if err != nil || !holds && !thorough {
			return nil, err
		}
		for k, o := range p.look.observations {
			observations[g.indexes[k]] = o
		}
	}
	return observations, nil
}
