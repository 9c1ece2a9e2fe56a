package cdp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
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

func (b *Browser) chooseActive(ctx context.Context, tabs []targetInfo, timeout time.Duration) (*targetInfo, error) {
	// One stuck tab among several may cost only a moment, but the only tab gets much of the timeout.
	patience := min(timeout/2, 5*time.Second)
	if len(tabs) > 1 {
		patience = min(patience, 1500*time.Millisecond)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var asking sync.WaitGroup
	visibility := map[targetInfo]*string{}
	for _, t := range tabs {
		answer := new(string)
		visibility[t] = answer
		asking.Go(func() { *answer = b.visibilityOf(ctx, t.TargetID) })
	}
	asking.Wait()
	tabs = engine.Prefer(tabs, func(t targetInfo) bool { return *visibility[t] == "visible" })
	switch tabs = engine.Prefer(tabs, func(t targetInfo) bool { return *visibility[t] != "hidden" }); {
	case len(tabs) > 1:
		return nil, engine.PageFaultf("which tab is meant is ambiguous; pick one with --tab; %s", listTabs(tabs))
	case *visibility[tabs[0]] == "":
		return nil, engine.Blocked(tabs[0].URL)
	}
	return &tabs[0], nil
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

// visibilityOf returns "visible" or "hidden", or "" if the tab does not answer.
func (b *Browser) visibilityOf(ctx context.Context, targetID string) string {
	session, err := b.root.Open(ctx, "Target.attachToTarget", devtools.Params{"targetId": targetID, "flatten": true})
	if err != nil {
		return ""
	}
	return askTab(ctx, session, targetID, "document.visibilityState")
}

// askTab evaluates an expression to a text, or to "" if that fails. It asks in an isolated
// world, since a page can say what it likes in its own.
func askTab(ctx context.Context, session devtools.Session, targetID, expression string) string {
	var created struct{ ExecutionContextID int }
	var answer evaluation
	if session.Call(ctx, "Page.createIsolatedWorld", devtools.Params{"frameId": targetID, "worldName": worldName}, &created) == nil {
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
