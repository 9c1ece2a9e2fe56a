package capture

import (
	"context"
	"errors"
	"time"

	"browserproof/capture/internal/engine"
)

// diagnose names what is stuck if err is a missed deadline, and ends that, so that nothing waits for it again.
func (t *Tab) diagnose(err error) error {
	if !errors.Is(err, engine.ErrUnresponsive) {
		return err
	}
	if !t.endIfStuck() {
		t.end(engine.PageFaultf("the page is too busy to be examined in time\nraise timeoutMs"))
	}
	return context.Cause(t.page.Life)
}

// watching runs a call whose deadline leaves room for a slow page. What is plainly stuck is not given that room, and is ended once the call is late.
func (t *Tab) watching(late time.Duration, call func() error) error {
	defer time.AfterFunc(late, func() { t.endIfStuck() }).Stop()
	return call()
}

// endIfStuck ends the tab or the browser, with the cause, if something does not answer. It reports whether it has.
func (t *Tab) endIfStuck() bool {
	s, b := t.session, t.session.browser
	switch address := s.log.AwaitedDocument(t.engine); {
	case !t.answers(b.engine.Ping, time.Second):
		b.end(errBrowserStuck)
	case address != "":
		t.end(noAnswerFrom(address))
	case s.justAnsweredADialog():
		t.end(engine.PageFaultf("the page opens one dialog after another"))
	case !t.answers(t.engine.Ping, time.Second/2):
		if t.live {
			t.end(engine.Blocked(t.URL()))
		}
		t.end(engine.PageFaultf("the page is not responding; a script of it may never end"))
	case !t.answers(b.driver.Ping, time.Second/2):
		b.end(errors.New("the Playwright driver is not responding"))
	default:
		return false
	}
	return true
}

func (t *Tab) answers(ping func(context.Context) error, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(t.session.browser.life, patience)
	defer cancel()
	return ping(ctx) == nil
}

func noAnswerFrom(address string) error { return engine.PageFaultf("%s did not answer", address) }
