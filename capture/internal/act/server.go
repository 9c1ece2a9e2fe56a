package act

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mxschmitt/playwright-go"

	"browserproof/capture/internal/engine"
)

// A server is a Playwright server's Chromium, as the host of an engine. The server
// gives no direct connection to its browser, so one is tunnelled through it.
type server struct {
	driver  *Driver
	browser playwright.Browser
	// carrier is Playwright's session with the browser, and tunnel the id of ours inside it.
	carrier playwright.CDPSession
	tunnel  string
	inbox   chan []byte
	life    context.Context
	end     context.CancelCauseFunc
}

var errServerLost = errors.New("the connection to the Playwright server was lost")

// Connect reaches the browser of the Playwright server at a ws or wss address.
func (d *Driver) Connect(ctx context.Context, endpoint string) (engine.Host, error) {
	s := &server{driver: d, inbox: make(chan []byte, 1<<13)}
	s.life, s.end = context.WithCancelCause(context.Background())
	err := d.Await(ctx)
	if err == nil {
		err = awaitDone(ctx, s.life, func() error { return s.connect(endpoint) })
	}
	if err != nil {
		return nil, fmt.Errorf("could not use the Playwright server: %w\nit must serve Chromium, with Playwright 1.64", asRefusal(err))
	}
	return s, nil
}

func (s *server) connect(endpoint string) (err error) {
	if s.browser, err = s.driver.pw.Chromium.Connect(endpoint); err != nil {
		return err
	}
	s.browser.OnDisconnected(func(playwright.Browser) {
		s.driver.lost(errServerLost)
		s.end(errServerLost)
	})
	if s.carrier, err = s.browser.NewBrowserCDPSession(); err != nil {
		return err
	}
	s.carrier.On("Target.receivedMessageFromTarget", func(params map[string]any) {
		select {
		case s.inbox <- []byte(textAt(params, "message")):
		case <-s.life.Done():
		}
	})
	info, err := s.carrier.Send("Target.getTargetInfo", nil)
	if err != nil {
		return err
	}
	// A session that is not "flat" wraps its messages in events, which Playwright passes on without reading them.
	attached, err := s.carrier.Send("Target.attachToTarget", map[string]any{"targetId": textAt(info, "targetInfo", "targetId"), "flatten": false})
	s.tunnel = textAt(attached, "sessionId")
	return err
}

// textAt returns the text at a path in a decoded JSON value, or "".
func textAt(value any, path ...string) string {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	text, _ := value.(string)
	return text
}

func (s *server) Read() ([]byte, error) {
	select {
	case message := <-s.inbox:
		return message, nil
	case <-s.life.Done():
		return nil, context.Cause(s.life)
	}
}

func (s *server) Write(message []byte) error {
	return awaitDone(s.life, s.life, func() error {
		_, err := s.carrier.Send("Target.sendMessageToTarget", map[string]any{"sessionId": s.tunnel, "message": string(message)})
		return err
	})
}

func (s *server) Close() error {
	s.end(engine.ErrClosed)
	return nil
}

func (s *server) NewContext(ctx context.Context, settings engine.Settings, listen func(engine.Event)) (id string, drop func(context.Context) error, err error) {
	remote, err := await(ctx, s.life, func() (playwright.BrowserContext, error) {
		// The server sets a colour scheme in every tab, so it has to be the same as the engine's.
		return s.browser.NewContext(playwright.BrowserNewContextOptions{NoViewport: new(true), ColorScheme: new(playwright.ColorScheme(cmp.Or(settings.ColorScheme, "light")))})
	})
	if err != nil {
		return "", nil, asRefusal(err)
	}
	remote.OnDialog(func(playwright.Dialog) {}) // with no listener, the server would dismiss them
	remote.OnPage(func(page playwright.Page) {
		page.OnDownload(func(download playwright.Download) { listen(s.copyOf(download)) })
	})
	id, err = await(ctx, s.life, func() (string, error) { return contextID(remote) })
	return id, func(ctx context.Context) error { return awaitDone(ctx, s.life, func() error { return remote.Close() }) }, asRefusal(err)
}

// contextID returns the browser's id for a context, which only a tab in it can tell.
func contextID(remote playwright.BrowserContext) (string, error) {
	page, err := remote.NewPage()
	if err != nil {
		return "", err
	}
	session, err := remote.NewCDPSession(page)
	if err != nil {
		return "", err
	}
	info, err := session.Send("Target.getTargetInfo", nil)
	return textAt(info, "targetInfo", "browserContextId"), cmp.Or(err, page.Close())
}

func (s *server) copyOf(download playwright.Download) engine.DownloadBegan {
	path := filepath.Join(s.driver.scratch, rand.Text())
	return engine.DownloadBegan{
		Filename: download.SuggestedFilename(),
		Wait:     func() (string, error) { return path, asRefusal(download.SaveAs(path)) },
		Cancel:   func() { go func() { _ = download.Cancel() }() },
	}
}
