package judge

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// A fakeTab is a page whose title, and whether it is busy, depend on the time since it was opened.
type fakeTab struct {
	opened    time.Time
	title     func(time.Duration) string
	busyUntil time.Duration
	// pictureTime is how long the full-page picture takes.
	pictureTime time.Duration
	// lookTime is how long a look takes. looks counts them, and lastTitle is what the latest one found.
	lookTime  time.Duration
	looks     int
	lastTitle string
	// unreadable, if set, says when the page cannot be read.
	unreadable func(time.Duration) bool
}

func (f *fakeTab) read(assertions []schema.Assertion) (observations []schema.Observation) {
	now := time.Since(f.opened)
	o := schema.Observation{Text: new(f.title(now))}
	if f.unreadable != nil && f.unreadable(now) {
		o = schema.Observation{Unchecked: "the page changed"}
	}
	for range assertions {
		observations = append(observations, o)
	}
	return observations
}

func (f *fakeTab) look(_ context.Context, assertions []schema.Assertion, _ capture.LookOptions) (look, error) {
	f.looks, f.lastTitle = f.looks+1, f.title(time.Since(f.opened))
	defer time.Sleep(f.lookTime)
	return look{
		observations: f.read(assertions),
		reread:       func(context.Context) ([]schema.Observation, error) { return f.read(assertions), nil },
		pictures: func(context.Context, capture.PictureOptions) (*capture.Album, error) {
			time.Sleep(f.pictureTime)
			return &capture.Album{Scrolled: f.pictureTime > 0}, nil
		},
	}, nil
}

func (f *fakeTab) Busy(time.Time) bool             { return time.Since(f.opened) < f.busyUntil }
func (f *fakeTab) Committing(t time.Time) bool     { return f.Busy(t) }
func (f *fakeTab) HeardSince(time.Time, bool) bool { return false }
func (f *fakeTab) Sweep(context.Context) error     { return nil }

// shownBetween gives the title "Saved" from one time up to another.
func shownBetween(from, to time.Duration) func(time.Duration) string {
	return func(now time.Duration) string {
		if from <= now && now < to {
			return "Saved"
		}
		return "Editing"
	}
}

func TestTheJudgingLoop(t *testing.T) {
	const ms, timeout = time.Millisecond, 5 * time.Second
	for name, c := range map[string]struct {
		tab    fakeTab
		not    bool
		window time.Duration
		// want is the start of the status, followed by any warning's code. The loop must end between earliest and latest.
		want             string
		earliest, latest time.Duration
	}{
		"what holds at once passes at once":    {tab: fakeTab{title: shownBetween(0, time.Hour)}, want: "passed"},
		"what comes late is waited for":        {tab: fakeTab{title: shownBetween(2000*ms, time.Hour)}, want: "passed", earliest: 2000 * ms, latest: 2200 * ms},
		"what never comes fails at the end":    {tab: fakeTab{title: shownBetween(0, 0)}, want: "failed", earliest: timeout, latest: timeout},
		"it must hold for the window":          {tab: fakeTab{title: shownBetween(0, time.Hour)}, window: 500 * ms, want: "passed", earliest: 500 * ms, latest: 500 * ms},
		"what goes within the window fails":    {tab: fakeTab{title: shownBetween(0, 300*ms)}, window: 500 * ms, want: "failed", earliest: timeout, latest: timeout},
		"a busy page is waited for":            {tab: fakeTab{title: shownBetween(0, time.Hour), busyUntil: 1000 * ms}, want: "passed", earliest: 1000 * ms, latest: 1200 * ms},
		"what is taken back while busy fails":  {tab: fakeTab{title: shownBetween(0, 900*ms), busyUntil: 1000 * ms}, want: "failed", earliest: timeout, latest: timeout},
		"a page that is never quiet is judged": {tab: fakeTab{title: shownBetween(0, time.Hour), busyUntil: time.Hour}, want: "passed", earliest: timeout, latest: timeout},
		"what goes during the picture fails":   {tab: fakeTab{title: shownBetween(0, 300*ms), pictureTime: 400 * ms}, want: "failed", earliest: timeout, latest: timeout + 400*ms},
		"an absence that is broken warns":      {tab: fakeTab{title: shownBetween(200*ms, 300*ms)}, not: true, window: 500 * ms, want: "passed came-and-went", earliest: 800 * ms, latest: 900 * ms},
		"an absence that goes unread is held afresh, with no warning": {
			tab: fakeTab{title: shownBetween(0, 0), unreadable: func(now time.Duration) bool { return 200*ms <= now && now < 300*ms }},
			not: true, window: 500 * ms, want: "passed", earliest: 800 * ms, latest: 900 * ms,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := schema.Assertion{Type: "title", Not: c.not, Comparison: schema.Comparison{Equals: new("Saved")}}
				c.tab.opened = time.Now()
				p := &poll{tab: &c.tab, assertions: []schema.Assertion{a}, deadline: time.Now().Add(timeout), window: c.window, pictures: &capture.PictureOptions{}}
				if err := p.run(t.Context()); err != nil || p.album == nil {
					t.Fatalf("got %v and the album %v", err, p.album)
				}
				result := assert.Judge(a, p.look.observations[0])
				got := []string{string(result.Status)}
				if result.Warning != nil {
					got = append(got, result.Warning.Code)
				}
				if took := time.Since(c.tab.opened); strings.Join(got, " ") != c.want || took < c.earliest || took > c.latest {
					t.Errorf("%v after %v", got, took)
				}
			})
		})
	}
}

func (f *fakeTab) AwaitChange(_ context.Context, patience time.Duration) bool {
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(time.Millisecond) {
		if f.title == nil || f.title(time.Since(f.opened)) != f.lastTitle {
			return true
		}
	}
	return false
}

func TestAStillPageIsLeftAloneUntilItChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tab := &fakeTab{opened: time.Now(), title: shownBetween(8*time.Second, time.Hour), lookTime: 100 * time.Millisecond}
		p := &poll{tab: tab, assertions: []schema.Assertion{{Type: "title", Comparison: schema.Comparison{Equals: new("Saved")}}}, deadline: time.Now().Add(time.Minute)}
		err := p.run(t.Context())
		if took := time.Since(tab.opened); err != nil || !p.passed() || tab.looks > 14 || took > 8200*time.Millisecond {
			t.Errorf("got %v after %v and %d looks", err, took, tab.looks)
		}
	})
}
