package cdp

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/door"
	"browserproof/capture/internal/engine/cdp/realm"
)

// witnessName is what the witness is called in a stack, so that it knows its own frames.
const witnessName = "browserproof-witness"

// A loan is a context in an agent's hands.
type loan struct {
	// script starts a witness, which reports through binding and is then found under that name as a symbol.
	script, binding string
}

// A world is one JavaScript context in which a witness runs.
type world struct {
	session devtools.Session
	id      int
}

// launchWithDoor starts a browser whose one context is the default one, which an agent's tools use.
func launchWithDoor(ctx context.Context, o chromium.Options) (*Browser, error) {
	b, err := Launch(ctx, o)
	if err != nil {
		return nil, err
	}
	if b.door, err = door.New(b.root); err != nil {
		b.Close()
	}
	return b, err
}

func (c *browserContext) Lend(ctx context.Context, witness string) error {
	if c.browser.door == nil {
		return errors.New("this browser was not started to be lent")
	}
	l := &loan{binding: "witness" + rand.Text()}
	l.script = fmt.Sprintf(`((key) => {
		const report = globalThis[%[1]q];
		delete globalThis[%[1]q];
		if (report && !globalThis[key]) Object.defineProperty(globalThis, key, {value: (%[2]s)(report, %[3]q, %[4]q)});
	})(Symbol.for(%[1]q))`+"\n//# sourceURL=%[4]s", l.binding, witness, door.ScriptName, witnessName)
	c.loan.Store(l)
	for _, t := range c.openTabs() {
		t.mu.Lock()
		sessions := slices.AppendSeq([]devtools.Session{t.session}, maps.Values(t.frameSessions))
		t.mu.Unlock()
		for _, session := range sessions {
			if err := session.Batch(ctx, c.witnessCalls()...); err != nil {
				return err
			}
		}
	}
	c.browser.door.Admit(l.script, c.emit)
	return nil
}

// witnessCalls put the witness into the page's own world. The door puts it into the worlds that an agent makes.
func (c *browserContext) witnessCalls() []devtools.Call {
	l := c.loan.Load()
	if l == nil {
		return nil
	}
	return []devtools.Call{
		{Method: "Runtime.addBinding", Params: devtools.Params{"name": l.binding}, Optional: true},
		{Method: "Page.addScriptToEvaluateOnNewDocument", Params: devtools.Params{"source": l.script, "runImmediately": true}, Optional: true},
	}
}

// onBinding passes on what the watcher or a witness says. A witness speaks as it starts, so each one is known.
func (t *target) onBinding(m devtools.Message) {
	e := devtools.ParamsOf[struct {
		Name, Payload      string
		ExecutionContextID int
	}](m)
	if e.Name == watcherBinding {
		t.context.emit(engine.WatcherMessage{Tab: t.tab, Text: e.Payload})
	} else if l := t.context.loan.Load(); l != nil && e.Name == l.binding && t.tab != nil {
		t.tab.witnesses.Store(world{t.session, e.ExecutionContextID}, true)
		t.context.emit(engine.WitnessMessage{Text: e.Payload})
	}
}

func (c *browserContext) Reclaim(ctx context.Context) error {
	if err := c.browser.door.Shut(ctx); err != nil {
		return err
	}
	// What the agent had the browser fetch, with headers of its own or from elsewhere, must not be served again.
	for _, t := range c.openTabs() {
		if t.session.Call(ctx, "Network.clearBrowserCache", nil, nil) == nil {
			break
		}
	}
	return nil
}

func (c *browserContext) Reset(ctx context.Context, of engine.Tab, resize bool) error {
	t := of.(*tab)
	if !t.emulated.Load() {
		return nil
	}
	// The browser keeps one value of each setting for a tab, so the end of the agent's is the end of ours.
	err := t.session.Batch(ctx, preferences(c.settings)...)
	if err != nil || !resize {
		return err
	}
	// It would ignore a size that it takes to be in force.
	return cmp.Or(t.session.Call(ctx, "Emulation.clearDeviceMetricsOverride", nil, nil), t.Resize(ctx, c.settings.Viewport))
}

func (c *browserContext) AskWitnesses(ctx context.Context, of engine.Tab, method string) (answers []string, err error) {
	t, l := of.(*tab), c.loan.Load()
	call := fmt.Sprintf("this[Symbol.for(%q)].%s()", l.binding, method)
	for key := range t.witnesses.Range {
		w := key.(world)
		var e realm.Evaluation
		// The browser refuses a world whose document is gone.
		switch err := devtools.AsChange(w.session.Call(ctx, "Runtime.evaluate", devtools.Params{"expression": call, "contextId": w.id}, &e)); {
		case errors.Is(err, engine.ErrChanged):
			t.witnesses.Delete(w)
		case err != nil:
			return nil, err
		case e.Result.Value != "":
			answers = append(answers, e.Result.Value)
		}
	}
	return answers, nil
}

// forgetWitnesses drops the witnesses of a session whose documents have gone.
func (t *tab) forgetWitnesses(session devtools.Session) {
	for key := range t.witnesses.Range {
		if key.(world).session == session {
			t.witnesses.Delete(key)
		}
	}
}

func (c *browserContext) openTabs() []*tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Values(c.tabs))
}
