package cdp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/realm"
)

// Attach reaches one tab, the live tab, of a browser that someone else runs. pattern picks it by a part
// of its address or title, in which * is any text, or by its id. Without a pattern the active tab is taken.
func Attach(ctx context.Context, endpoint, pattern string, timeout time.Duration) (*Browser, error) {
	reaching, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer in %v", timeout))
	defer cancel()
	b := &Browser{}
	transport, err := dial(reaching, endpoint)
	if err == nil {
		err = b.connect(reaching, devtools.New(transport), false)
	}
	if err != nil {
		return nil, fmt.Errorf("no browser could be reached at %s: %w", endpoint, err)
	}
	tabs, err := b.matchingTabs(ctx, endpoint, pattern)
	if err == nil {
		b.live, err = b.chooseActive(ctx, tabs, timeout)
	}
	if err != nil {
		b.Close()
	}
	return b, err
}

// AttachPipe is [Attach] for a browser that has no port. Its owner carries the protocol's
// messages, each ending in a zero byte, and names the live tab by its id.
func AttachPipe(ctx context.Context, in io.ReadCloser, out io.WriteCloser, targetID string) (*Browser, error) {
	b := &Browser{}
	if err := b.connect(ctx, devtools.New(devtools.Pipe(in, out)), false); err != nil {
		return nil, fmt.Errorf("the page's browser could not be reached: %w", err)
	}
	var found struct{ TargetInfo targetInfo }
	if err := b.root.Call(ctx, "Target.getTargetInfo", devtools.Params{"targetId": targetID}, &found); err != nil {
		b.Close()
		return nil, fmt.Errorf("the page is gone: %w", err)
	}
	b.live = &found.TargetInfo
	return b, nil
}

func (b *Browser) matchingTabs(ctx context.Context, endpoint, pattern string) ([]targetInfo, error) {
	var listed struct{ TargetInfos []targetInfo }
	if err := b.root.Call(ctx, "Target.getTargets", nil, &listed); err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(listed.TargetInfos, func(t targetInfo) bool {
		return t.Type != "page" || t.Subtype != "" || strings.HasPrefix(t.URL, "devtools:")
	})
	_, id, _ := strings.Cut(endpoint, "/devtools/page/")
	wanted := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*"))
	tabs := slices.DeleteFunc(slices.Clone(all), func(t targetInfo) bool {
		return id != "" && t.TargetID != id || t.TargetID != pattern && !wanted.MatchString(t.URL) && !wanted.MatchString(t.Title)
	})
	if len(tabs) == 0 {
		return nil, engine.PageFaultf("no tab matches %q; %s", pattern, listTabs(all))
	}
	return engine.Prefer(tabs, func(t targetInfo) bool { return !engine.IsBlank(t.URL) }), nil
}

// chooseActive picks the tab that its owner has in front. It only asks, so that no tab wakes up or reloads.
func (b *Browser) chooseActive(ctx context.Context, tabs []targetInfo, timeout time.Duration) (*targetInfo, error) {
	// One stuck tab among several may cost only a moment, but the only tab gets much of the timeout.
	patience := min(timeout/2, 5*time.Second)
	if len(tabs) > 1 {
		patience = min(patience, 1500*time.Millisecond)
	}
	states := b.statesOf(ctx, tabs, patience)
	tabs = engine.Prefer(tabs, func(t targetInfo) bool { return *states[t] == tabVisible })
	if len(tabs) > 1 && *states[tabs[0]] != tabVisible {
		tabs = engine.Prefer(tabs, b.selectedTabs(ctx))
	}
	if tabs = engine.Prefer(tabs, func(t targetInfo) bool { return *states[t] == tabVisible || *states[t] == tabSilent }); len(tabs) > 1 {
		return nil, engine.PageFaultf("which tab is meant is ambiguous; pick one with --tab; %s", listTabs(tabs))
	}
	live := &tabs[0]
	switch state := *states[*live]; {
	case state == tabSilent:
		return nil, engine.Blocked(live.URL)
	case state == tabUnloaded:
		return nil, engine.PageFaultf("the tab at %s has no page: the browser discarded it to save memory, or it crashed\nswitch to the tab, reload it if need be, and run again", live.URL)
	case b.isFrozen(ctx, live.TargetID):
		return nil, engine.PageFaultf("the tab at %s is frozen: the browser put it to sleep, or a debugger has paused it\nswitch to the tab or resume it, and run again", live.URL)
	}
	return live, nil
}

// selectedTabs returns a test for the tabs that are selected in their windows. A minimised or covered
// window has such a tab too, though it is hidden. The browser does not say which page is in which
// tab, so the address and the title have to do.
func (b *Browser) selectedTabs(ctx context.Context) func(targetInfo) bool {
	type stripTab struct {
		URL, Title   string
		EmbedderData struct{ TabActive bool }
	}
	var listed struct{ TargetInfos []stripTab }
	_ = b.root.Call(ctx, "Target.getTargets", devtools.Params{"filter": []devtools.Params{{"type": "tab"}}}, &listed) // not every browser tells
	return func(page targetInfo) bool {
		return slices.ContainsFunc(listed.TargetInfos, func(t stripTab) bool {
			return t.EmbedderData.TabActive && t.URL == page.URL && t.Title == page.Title
		})
	}
}

func listTabs(tabs []targetInfo) string {
	if len(tabs) == 0 {
		return "the browser has no tab"
	}
	list := "the tabs are:"
	for _, t := range tabs {
		list += fmt.Sprintf("\n%s %q, id %s", t.URL, t.Title, t.TargetID)
	}
	return list
}

// askTab evaluates an expression to a text, or to "" if that fails. It asks in an isolated
// world, since a page can say what it likes in its own.
func askTab(ctx context.Context, session devtools.Session, targetID, expression string) string {
	var created struct{ ExecutionContextID int }
	var answer realm.Evaluation
	if session.Call(ctx, "Page.createIsolatedWorld", devtools.Params{"frameId": targetID, "worldName": realm.World}, &created) == nil {
		_ = session.Call(ctx, "Runtime.evaluate", devtools.Params{"expression": expression, "contextId": created.ExecutionContextID}, &answer)
	}
	return answer.Result.Value
}

func (c *browserContext) adoptLiveTab(ctx context.Context) (engine.Context, engine.Tab, error) {
	live := c.browser.live
	var known struct{ BrowserContextIDs []string }
	if err := c.browser.root.Call(ctx, "Target.getBrowserContexts", nil, &known); err != nil {
		return nil, nil, err
	}
	if slices.Contains(known.BrowserContextIDs, live.BrowserContextID) {
		c.id = live.BrowserContextID
	}
	c.register("")
	// The tab has only just answered, so if it does not now, a dialog has opened in it.
	ctx, cancel := context.WithTimeoutCause(ctx, 8*time.Second, engine.Blocked(live.URL))
	defer cancel()
	t, err := c.readyTab(ctx, live.TargetID)
	if err != nil {
		return nil, nil, err
	}
	go t.drawWhileHidden()
	return c, t, nil
}

// copyLiveTabSize gives a tab that was opened beside the live one that tab's size.
func (c *browserContext) copyLiveTabSize(ctx context.Context, t *tab) error {
	var made struct{ TargetInfo targetInfo }
	if err := t.session.Call(ctx, "Target.getTargetInfo", nil, &made); err != nil {
		return err
	}
	if made.TargetInfo.BrowserContextID != c.browser.live.BrowserContextID {
		return errors.New("no tab can be opened in this tab's window, which is private or of another profile")
	}
	c.mu.Lock()
	live := c.tabs[c.browser.live.TargetID]
	c.mu.Unlock()
	if live == nil {
		return engine.ErrTabClosed
	}
	size := c.settings.Viewport
	if _, err := fmt.Sscan(askTab(ctx, live.session, live.id, "innerWidth + ' ' + innerHeight"), &size.Width, &size.Height); err != nil {
		return engine.Blocked(live.URL())
	}
	return t.session.Batch(ctx, metrics(size, c.device()))
}
