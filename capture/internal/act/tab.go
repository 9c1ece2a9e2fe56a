package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// A Tab is an engine's tab as Playwright drives it.
type Tab struct {
	driver *Driver
	tab    engine.Tab
	// life ends when the tab can no longer be used, and Playwright then leaves it.
	life context.Context
	// scrollScript defines scrollToEnd, which finds the page's main scroller as the pictures do.
	scrollScript string

	joining sync.Once
	// joined is closed once page and overBiDi are set, or err is.
	joined     chan struct{}
	page       playwright.Page
	overBiDi   bool
	err        error
	references references
}

// Tab prepares for driving a tab until life ends. It costs nothing until it is used.
func (d *Driver) Tab(life context.Context, tab engine.Tab, scrollScript string) *Tab {
	return &Tab{driver: d, tab: tab, life: life, scrollScript: scrollScript, joined: make(chan struct{})}
}

// Join has Playwright join the tab in the background, unless it has already.
func (t *Tab) Join() {
	t.joining.Do(func() {
		go func() {
			defer close(t.joined)
			t.page, t.err = await(t.life, t.life, t.connect)
		}()
	})
}

// AwaitJoin has Playwright join the tab, and waits until it has. A failure to join is reported by the first use.
func (t *Tab) AwaitJoin(ctx context.Context) {
	t.Join()
	select {
	case <-t.joined:
	case <-ctx.Done():
	}
}

func (t *Tab) connect() (playwright.Page, error) {
	if err := t.driver.Await(t.life); err != nil {
		return nil, err
	}
	link, err := t.tab.Share(t.life)
	if err != nil {
		return nil, err
	}
	t.overBiDi = link.Protocol() == "bidi"
	go t.watch(link)
	// Playwright has no call that connects over BiDi. Our launcher makes this one do that, when the header says so.
	browser, err := t.driver.pw.Chromium.ConnectOverCDP(link.Address(), playwright.BrowserTypeConnectOverCDPOptions{
		Headers: map[string]string{"Browserproof-Protocol": link.Protocol()},
		IsLocal: new(link.SharesFiles()), NoDefaults: new(true), ArtifactsDir: &t.driver.scratch, Timeout: new(0.0),
	})
	if err != nil {
		if t.life.Err() == nil && t.driver.Ping(t.life) != nil {
			t.driver.lost(ErrDriverEnded)
		}
		return nil, fmt.Errorf("the Playwright driver did not reach the browser: %v", asRefusal(err)) //nolint:errorlint // it is no refusal of a step or a selector
	}
	pages := browser.Contexts()[0].Pages()
	if len(pages) == 0 {
		return nil, engine.ErrTabClosed
	}
	return pages[0], nil
}

// watch closes the link with the tab. Playwright never leaves a link first unless its process has ended.
func (t *Tab) watch(link engine.Link) {
	select {
	case <-link.Left():
		t.driver.lost(ErrDriverEnded)
	case <-t.life.Done():
	}
	link.Close()
}

// use runs a call on Playwright's page. Playwright's own errors come back as a [*Refusal].
func use[T any](ctx context.Context, t *Tab, call func(playwright.Page) (T, error)) (T, error) {
	t.Join()
	value, err := await(ctx, t.life, func() (value T, err error) {
		if <-t.joined; t.err != nil {
			return value, t.err
		}
		return call(t.page)
	})
	// Playwright may hear that a tab is gone a moment before we do, and we know why.
	if errors.Is(err, playwright.ErrTargetClosed) {
		select {
		case <-t.life.Done():
			return value, context.Cause(t.life)
		case <-time.After(time.Second):
		}
	}
	if err = asRefusal(err); err == nil || IsRefusal(err) {
		return value, err
	}
	// The end of the driver shows in many ways, such as a broken pipe, before its link is seen to close.
	if cmp.Or(ctx.Err(), t.life.Err()) == nil && t.err == nil && t.driver.Ping(ctx) != nil && ctx.Err() == nil {
		t.driver.lost(ErrDriverEnded)
		return value, ErrDriverEnded
	}
	return value, cmp.Or(context.Cause(t.life), err)
}

// do is use for a call with no result.
func (t *Tab) do(ctx context.Context, call func(playwright.Page) error) error {
	_, err := use(ctx, t, func(page playwright.Page) (struct{}, error) { return struct{}{}, call(page) })
	return err
}

// SetStorageState gives the tab's context the cookies and storage in a Playwright storage state file.
func (t *Tab) SetStorageState(ctx context.Context, path string) error {
	return t.do(ctx, func(page playwright.Page) error { return page.Context().SetStorageState(path) })
}

// Count returns the number of a target's matches.
func (t *Tab) Count(ctx context.Context, target schema.Target) (int, error) {
	return use(ctx, t, func(page playwright.Page) (int, error) { return page.Locator(selectorOf(target)).Count() })
}

// HandOver passes a target's matches to the observers of their documents, under a token, and counts them.
func (t *Tab) HandOver(ctx context.Context, target schema.Target, token string) (int, error) {
	return use(ctx, t, func(page playwright.Page) (int, error) { return page.Locator(handingOver(target, token)).Count() })
}

// HandOverInAllFrames is [Tab.HandOver] for a selector's matches in every frame.
func (t *Tab) HandOverInAllFrames(ctx context.Context, selector, token string) (int, error) {
	return use(ctx, t, func(page playwright.Page) (total int, err error) {
		for _, frame := range page.Frames() {
			if frame.URL() == "" { // a lazy frame that has no document yet
				continue
			}
			count, err := frame.Locator(handingOver(schema.Target{Selector: selector}, token)).Count()
			if err != nil && frame.IsDetached() {
				return 0, engine.ErrChanged
			} else if err != nil {
				return 0, err
			}
			total += count
		}
		return total, nil
	})
}

func handingOver(target schema.Target, token string) string {
	return selectorOf(target) + " >> " + handOverEngine + "=" + token
}
