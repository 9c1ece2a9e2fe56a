package capture

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

var titleIsShop = []schema.Assertion{{Type: "title", Comparison: schema.Comparison{Equals: new("Shop")}}}

func TestAMissedDeadlineNamesWhatIsStuck(t *testing.T) {
	for cause, c := range map[string]struct {
		arrange   func(*fakeEngine, *fakeTab)
		pageFault bool
	}{
		"the page is not responding":    {func(*fakeEngine, *fakeTab) {}, true},
		"the browser is not responding": {func(e *fakeEngine, _ *fakeTab) { e.frozen = true }, false},
		"https://shop.test/next did not answer": {func(e *fakeEngine, tab *fakeTab) {
			e.emit(engine.RequestBegan{ID: "1", Tab: tab, Kind: "document", Method: "GET", URL: "https://shop.test/next"})
		}, true},
	} {
		t.Run(cause, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				session, fake, tab := fakeSession(t)
				tab.stuck = true
				c.arrange(fake, tab)
				look, err := session.Tab().Look(t.Context(), titleIsShop, LookOptions{})
				if !strings.Contains(fmt.Sprint(err), cause) || IsPageFault(err) != c.pageFault || look.Observations[0].Unchecked == "" {
					t.Errorf("got %v (the page's fault: %v) and %+v", err, IsPageFault(err), look.Observations)
				}
			})
		})
	}
}

func TestAFaultOfTheObserverIsToldFromAChangeOfThePage(t *testing.T) {
	session, _, tab := fakeSession(t)
	for _, c := range []struct {
		thrown error
		want   string
	}{
		{nil, ""},
		{engine.ErrChanged, "the page changed while it was examined"},
		{&engine.ScriptError{Message: "TypeError: x"}, "the observer failed on this page: TypeError: x"},
	} {
		tab.thrown = c.thrown
		look, err := session.Tab().Look(t.Context(), titleIsShop, LookOptions{})
		if err != nil || look.Observations[0].Unchecked != c.want {
			t.Errorf("got %v and %+v, want %q", err, look.Observations, c.want)
		}
	}
}

func TestStepsGoBackToTheEarlierTabWhenAWindowClosesItself(t *testing.T) {
	session, fake, first := fakeSession(t)
	popup := fake.open("https://id.test/sign-in")
	if err := session.Do(t.Context(), schema.Step{Action: "switchTab", TimeoutMs: 1000}); err != nil || session.Tab().engine != popup {
		t.Fatalf("got %v at %s", err, session.Tab().URL())
	}
	fake.emit(engine.TabEnded{Tab: popup, Cause: engine.ErrTabClosed})
	if session.Tab().engine != first {
		t.Errorf("steps act on %s", session.Tab().URL())
	}
}

func TestDialogsAreLeftToAnAgentWhileItHoldsTheBrowser(t *testing.T) {
	session, fake, tab := fakeSession(t)
	var answers []string
	open := func(kind string) {
		fake.emit(engine.DialogOpened{Tab: tab, Kind: kind, Answer: func(accept bool, _ string) { answers = append(answers, fmt.Sprint(kind, " ", accept)) }})
	}
	open("confirm")
	open("beforeunload")
	session.Lend()
	open("prompt")
	answers = append(answers, "reclaimed")
	if session.loan == nil {
		t.Fatal("the loan did not begin")
	}
	session.Reclaim()
	if got := strings.Join(answers, ", "); got != "confirm false, beforeunload true, reclaimed, prompt false" {
		t.Error(got)
	}
}
