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
		t.end(engine.PageFaultf("the page is too busy to be examined in time\nraise timeoutMs"))
	}
	return context.Cause(t.page.Life)
}

func (t *Tab) answers(ping func(context.Context) error, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(t.session.browser.life, patience)
	defer cancel()
	return ping(ctx) == nil
}

func noAnswerFrom(address string) error { return engine.PageFaultf("%s did not answer", address) }
