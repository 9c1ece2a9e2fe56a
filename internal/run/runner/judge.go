package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// defaultWindow is how long assertions must hold after steps, and with "not".
const defaultWindow = 500 * time.Millisecond

// A group is the assertions that are judged on one tab, by their indexes.
type group struct {
	at         string
	indexes    []int
	assertions []schema.Assertion
}

// groups returns the main tab's group, even if it is empty, and then one for each "at".
func groups(assertions []schema.Assertion) []*group {
	all := []*group{{}}
	for i, a := range assertions {
		at := slices.IndexFunc(all, func(g *group) bool { return g.at == a.At })
		if at < 0 {
			at, all = len(all), append(all, &group{at: a.At})
		}
		all[at].indexes, all[at].assertions = append(all[at].indexes, i), append(all[at].assertions, a)
	}
	return all
}

// A judgement is the outcome of one list of assertions.
type judgement struct {
	results []schema.Result
	moments []schema.Moment
	// album is that of the main tab, if it has one.
	album *capture.Album
}

func (j judgement) passed() bool {
	return !slices.ContainsFunc(j.results, func(r schema.Result) bool { return !r.Passed })
}

func (r *run) settleWindow(assertions []schema.Assertion, acted bool) time.Duration {
	switch {
	case r.spec.SettleMs != nil:
		return time.Duration(*r.spec.SettleMs) * time.Millisecond
	case acted || r.Baselines != KeepBaselines || slices.ContainsFunc(assertions, statesAbsence):
		return defaultWindow
	}
	return 0
}

// statesAbsence reports whether a is true of a page on which nothing has happened yet.
func statesAbsence(a schema.Assertion) bool {
	return a.Not || a.Type == "noErrors" || a.Type == "count" && (a.AtLeast == nil || *a.AtLeast == 0)
}

// judge polls the main tab, and then each "at" in a tab of its own. The results are whole even with an error.
func (r *run) judge(ctx context.Context, assertions []schema.Assertion, timeout time.Duration, pictures capture.PictureOptions) (j judgement, err error) {
	for _, a := range assertions {
		j.results = append(j.results, assert.Judge(a, schema.Observation{Unchecked: "the run did not get this far"}))
	}
	for n, g := range groups(assertions) {
		p := &poll{assertions: g.assertions, deadline: time.Now().Add(timeout), pictures: &pictures, baselines: r.Baselines}
		if n == 0 {
			p.window = r.settleWindow(g.assertions, r.acted || r.takenOver)
			err = r.pollMain(ctx, p)
			j.album = p.album
		} else {
			p.window = r.settleWindow(g.assertions, false)
			p.pictures = &capture.PictureOptions{Name: fmt.Sprintf("%s-at-%d", pictures.Name, n), Caption: "Opened afresh at " + g.at}
			err = r.pollBeside(ctx, p, g.at, timeout)
		}
		if p.album != nil {
			r.keep(p.album)
		}
		if err != nil {
			return j, err
		}
		p.look.Moment.At = g.at
		j.moments = append(j.moments, p.look.Moment)
		for k, i := range g.indexes {
			j.results[i] = assert.Judge(assertions[i], p.look.Observations[k])
		}
	}
	return j, nil
}

// pollMain goes on with the tab that takes the place of one that closes itself.
func (r *run) pollMain(ctx context.Context, p *poll) error {
	for {
		p.tab = r.session.Tab()
		if err := p.run(ctx); err == nil || r.session.Tab() == p.tab {
			return err
		}
	}
}

func (r *run) pollBeside(ctx context.Context, p *poll, at string, timeout time.Duration) (err error) {
	if p.tab, err = r.session.OpenBeside(ctx, r.session.Tab().Resolve(at), timeout); err != nil {
		return err
	}
	defer p.tab.Close()
	if err := p.run(ctx); err != nil {
		return err
	}
	if p.album != nil {
		p.album.Pictures[0].Kind = "close-up"
	}
	return nil
}

func (r *run) keep(album *capture.Album) {
	r.pictures = append(r.pictures, album.Pictures...)
	r.report.Notes = append(r.report.Notes, album.Notes...)
	if first := album.Pictures[0]; first.Kind == "page" {
		r.report.ScreenshotPath, r.report.ScreenshotSHA256, r.window = first.Path, first.SHA256, album.Window
	}
}

// judgeFinal judges the spec's own assertions. before is what was observed for them before the task, if anything.
func (r *run) judgeFinal(ctx context.Context, before []schema.Observation) error {
	r.Progress("checking the page")
	j, err := r.judge(ctx, r.spec.Assertions, r.timeout(), capture.PictureOptions{FullPage: true, Name: "final"})
	for i := range before {
		j.results[i].Before = &before[i]
	}
	r.report.Assertions, r.report.Moments = j.results, append(r.report.Moments, j.moments...)
	return err
}

// lookBefore observes the assertions before the task is done, and returns the observations if all hold already.
func (r *run) lookBefore(ctx context.Context) ([]schema.Observation, error) {
	// A checkpoint shows by itself what the steps did, and steps that only move about claim nothing.
	has := func(actions ...string) bool {
		return slices.ContainsFunc(r.spec.Steps, func(s schema.Step) bool { return slices.Contains(actions, s.Action) })
	}
	if has("assert") || !has("click", "dblclick", "fill", "press", "select", "check", "uncheck", "upload") {
		return nil, nil
	}
	return r.observeBefore(ctx, false)
}

// observeBefore observes the assertions as they stand. Unless it is to be thorough, it returns nil as soon as one does not hold.
func (r *run) observeBefore(ctx context.Context, thorough bool) ([]schema.Observation, error) {
	observations := make([]schema.Observation, len(r.spec.Assertions))
	for _, g := range groups(r.spec.Assertions) {
		p := &poll{tab: r.session.Tab(), assertions: g.assertions, deadline: time.Now().Add(r.timeout())}
		if holds, err := r.holdsNow(ctx, p, g.at, thorough); err != nil || !holds && !thorough {
			return nil, err
		}
		for k, i := range g.indexes {
			if observations[i].Unchecked = "its address could not be opened"; p.look != nil {
				observations[i] = p.look.Observations[k]
			}
		}
	}
	return observations, nil
}

func (r *run) holdsNow(ctx context.Context, p *poll, at string, thorough bool) (holds bool, err error) {
	if at != "" {
		if p.tab, err = r.session.OpenBeside(ctx, p.tab.Resolve(at), r.timeout()); err != nil {
			return false, nil // an address that the task has yet to make
		}
		defer p.tab.Close()
	}
	// A page that draws itself from its first answers gets a moment to do so.
	p.deadline = time.Now().Add(time.Second)
	if err := p.settle(ctx); err != nil {
		return false, err
	}
	p.deadline = time.Now().Add(r.timeout())
	return p.lookAgain(ctx, thorough)
}

// lastPicture photographs the page on which a run ended early, if that can be done quickly.
func (r *run) lastPicture(ctx context.Context) {
	budget := 10 * time.Second
	if r.report.Error != "" {
		budget = time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), budget+time.Second)
	defer cancel()
	tab := r.session.Tab()
	var album *capture.Album
	var look *capture.Look
	var err error
	for try := 0; try < 3 && album == nil && err == nil; try++ {
		if look, err = tab.Look(ctx, nil, capture.LookOptions{}); err == nil {
			album, err = look.Pictures(ctx, capture.PictureOptions{FullPage: true, FullPageUntil: time.Now().Add(budget / 2), Name: "final"})
		}
	}
	if len(r.report.Moments) == 0 {
		r.report.Moments = append(r.report.Moments, look.Moment)
	}
	if album == nil {
		r.report.Notes = append(r.report.Notes, "No picture of the page could be taken.")
		return
	}
	r.keep(album)
}
