package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/schema"
)

// A StepError means that the page did not let a step be done. Any other error
// of [Session.Do] means that the browser or the site could not be reached.
type StepError struct{ reason string }

func (e *StepError) Error() string { return e.reason }

// Do does one step on the current tab. Steps that only look (assert,
// screenshot, and waitFor for something seen) are the caller's.
func (s *Session) Do(ctx context.Context, step schema.Step) error { return s.DoWith(ctx, step, nil) }

// DoWith is [Session.Do] for a step that can have a target. It calls ready, unless that is nil, once the
// target and the page's scripts have come and before the step acts. The time that ready takes is not the step's.
func (s *Session) DoWith(ctx context.Context, step schema.Step, ready func()) error {
	t, timeout := s.Tab(), time.Duration(step.TimeoutMs)*time.Millisecond
	s.mu.Lock()
	if s.typedSecret = false; !step.Traits().OnlyLooks {
		s.dialogs.step = step
	}
	s.mu.Unlock()
	defer s.learnCookies(ctx)
	switch step.Action {
	case "navigate":
		return t.Open(ctx, t.Resolve(step.URL), timeout)
	case "reload":
		return t.load(ctx, timeout, t.engine.Reload)
	case "back":
		return t.traverse(ctx, -1, "there is no page to go back to", timeout)
	case "forward":
		return t.traverse(ctx, 1, "there is no page to go forward to", timeout)
	case "switchTab":
		return s.switchTab(ctx, step, timeout)
	}
	err := t.act(ctx, step, timeout, ready)
	if errors.Is(err, engine.ErrTabClosed) && s.Tab() != t {
		return nil // the step closed its own window
	}
	return t.diagnose(err)
}

// traverse moves through the tab's history, and fails the step with ifNone at its end.
func (t *Tab) traverse(ctx context.Context, delta int, ifNone string, timeout time.Duration) error {
	err := t.load(ctx, timeout, func(ctx context.Context) error { return t.engine.Traverse(ctx, delta) })
	switch {
	case errors.Is(err, engine.ErrNoHistory):
		return &StepError{ifNone}
	case errors.Is(err, engine.NetworkError("net::ERR_CACHE_MISS")):
		return &StepError{"that page was the answer to a form, and the browser will not show it without sending the form again"}
	}
	return err
}

func (t *Tab) act(ctx context.Context, step schema.Step, timeout time.Duration, ready func()) (err error) {
	// The time that the driver takes to start is not the page's.
	starting, cancel := t.page.Bound(ctx, startTimeout)
	defer cancel()
	if step.Action == "resize" {
		t.session.log.StepBegins()
		return t.engine.Resize(starting, step.Viewport)
	} else if err := t.session.browser.driver.Await(starting); err != nil {
		return err
	}
	waiting, cancel := t.page.Bound(ctx, timeout+scriptWait+page.Grace)
	defer cancel()
	deadline := time.Now().Add(timeout)
	// The target may be on a page that has yet to come, so the scripts are waited for after it.
	err = t.watching(timeout+page.Grace, func() error { return t.page.Playwright.AwaitTarget(waiting, step, deadline) })
	if err == nil && !step.Traits().OnlyLooks {
		left := time.Until(deadline)
		if t.awaitScripts(waiting, min(timeout, scriptWait)); ready != nil {
			ready()
		}
		deadline = time.Now().Add(left)
		t.session.log.StepBegins()
	}
	late := max(time.Until(deadline), 0) + act.TypingTime(step) + page.Grace
	ctx, cancel = t.page.Bound(ctx, late+scriptWait)
	defer cancel()
	return t.watching(late, func() error {
		if err == nil {
			err = t.perform(ctx, step, deadline)
		}
		return t.explain(ctx, step, err)
	})
}

// perform does a step whose target has come.
func (t *Tab) perform(ctx context.Context, step schema.Step, deadline time.Time) (err error) {
	if t.session.options.Rehearse {
		err = t.page.Playwright.Rehearse(ctx, step, deadline)
	}
	if err == nil {
		err = t.learnTyped(ctx, step, deadline)
	}
	if err == nil {
		err = t.page.Playwright.Do(ctx, step, deadline)
	}
	// A list has not ended while the page is still fetching more of it.
	for act.IsEndOfList(err) && time.Now().Before(deadline) && t.Busy(time.Now()) {
		err = t.page.Playwright.Do(ctx, step, deadline)
	}
	return err
}

// scriptWait is the longest that a step waits for the scripts of a page that was just opened.
const scriptWait = 5 * time.Second

// awaitScripts lets a page that was just opened get its scripts, since a button that is drawn
// before they have come does nothing.
func (t *Tab) awaitScripts(ctx context.Context, patience time.Duration) {
	if !t.justOpened.Swap(false) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// A document that streams for ever is given as long as a read.
	parsing, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_ = t.engine.AwaitParsed(parsing)
	// The page answers only once the script that it is running has ended, and has asked for the next.
	for t.engine.Ping(ctx) == nil && t.session.log.LoadingScripts(t.engine) {
		time.Sleep(20 * time.Millisecond)
	}
}

// explain turns Playwright's refusal of a step into a [*StepError], and leaves any other error as it is.
func (t *Tab) explain(ctx context.Context, step schema.Step, err error) error {
	refusal, ok := errors.AsType[*act.Refusal](err)
	if !ok {
		return err
	}
	if address := t.session.log.AwaitedDocument(t.engine); address != "" && refusal.TimedOut {
		_ = t.engine.StopLoading(ctx)
		return noAnswerFrom(address)
	}
	reason, err := t.page.Playwright.Explain(ctx, step, refusal, func() string { return t.page.NearestTarget(ctx, step.Target) })
	if err != nil {
		return err
	}
	return &StepError{reason}
}

// learnTyped adds what a step is about to type to the secrets, if it goes into a password field.
func (t *Tab) learnTyped(ctx context.Context, step schema.Step, deadline time.Time) error {
	if namedKey := utf8.RuneCountInString(step.Key) > 1; !step.Traits().Types || namedKey {
		return nil
	}
	password, err := t.page.Playwright.TakesPassword(ctx, step, deadline)
	if err != nil {
		return err
	}
	if password != nil && *password {
		t.page.Secrets.Add(step.Value)
	}
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	// Where there is no telling, the value is left out of the evidence to be safe.
	t.session.typedSecret = password == nil || *password
	return nil
}

// TypedSecret reports whether the latest step typed into a password field.
func (s *Session) TypedSecret() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.typedSecret
}

// learnCookies adds the cookies of every address to the secrets, since a page may print one that it later loses.
func (s *Session) learnCookies(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 500*time.Millisecond)
	defer cancel()
	cookies, _ := s.context.Cookies(ctx)
	for _, cookie := range cookies {
		s.options.Secrets.AddLikely(cookie.Value)
	}
}

// switchTab waits for the tab that a step names, or else for the newest other than the current one.
func (s *Session) switchTab(ctx context.Context, step schema.Step, timeout time.Duration) error {
	deadline, named := time.Now().Add(timeout), step.Index != nil || step.URL != "" || step.Title != ""
	for ; ; time.Sleep(50 * time.Millisecond) {
		var open []string
		for i, t := range slices.Backward(s.tabsForSteps()) {
			title := t.title(ctx)
			open = slices.Insert(open, 0, fmt.Sprintf("index %d: %q at %s", i, title, t.URL()))
			if (named || t != s.Tab()) && (step.Index == nil || *step.Index == i) && strings.Contains(t.URL(), step.URL) && strings.Contains(title, step.Title) {
				s.switchTo(t)
				return t.load(ctx, max(time.Until(deadline), time.Second), t.engine.BringToFront)
			}
		}
		if err := errors.Join(context.Cause(ctx), s.browser.Err()); err != nil {
			return err
		} else if time.Now().After(deadline) {
			return &StepError{"no such tab is open; there are:\n" + strings.Join(open, "\n")}
		}
	}
}

// title returns "" for a tab that does not answer at once.
func (t *Tab) title(ctx context.Context) (title string) {
	ctx, cancel := t.page.Bound(ctx, time.Second)
	defer cancel()
	if observer, err := t.page.Observer(ctx); err == nil {
		_ = observer.Call(ctx, &title, "title")
	}
	return title
}
