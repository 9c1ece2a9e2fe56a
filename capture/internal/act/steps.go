package act

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

// An action is one step as it is being done.
type action struct {
	schema.Step
	page         playwright.Page
	target       playwright.Locator
	deadline     time.Time
	scrollScript string
	// trial is true if a click is only to wait until it could be done.
	trial bool
	// lacksHTMLDrag is true in a browser whose mouse cannot do the drag and drop of the attribute "draggable".
	lacksHTMLDrag bool
	// touch taps a point of the window.
	touch func(schema.Point) error
}

func (t *Tab) newAction(page playwright.Page, step schema.Step, deadline time.Time) action {
	return action{Step: step, page: page, target: page.Locator(selectorOf(step.Target)), deadline: deadline, scrollScript: t.scrollScript, lacksHTMLDrag: t.overBiDi}
}

// timeout is what is left of the step's time, in Playwright's form.
func (a action) timeout() *float64 { return timeLeft(a.Step, a.deadline) }

// actions has a function for each step that Playwright does. The session does those that load a page or change tabs.
var actions = map[string]func(action) error{
	"click":    func(a action) error { return a.click(1) },
	"dblclick": func(a action) error { return a.click(2) }, // playwright-go's own Dblclick refuses any options
	"hover":    action.hover,
	"tap":      action.tap,
	"drag":     action.drag,
	"type":     action.typeKeys,
	"check":    func(a action) error { return a.setChecked(true) },
	"uncheck":  func(a action) error { return a.setChecked(false) },
	"fill":     action.fill,
	"press":    action.press,
	"select":   action.selectOptions,
	"upload":   action.upload,
	"scroll":   action.scroll,
	"waitFor":  action.waitFor,
}

// Do does a step, waiting until deadline for its target. If Playwright will not, the error is a [*Refusal].
func (t *Tab) Do(ctx context.Context, step schema.Step, deadline time.Time) error {
	perform := actions[step.Action]
	if perform == nil {
		return fmt.Errorf("unknown action %q", step.Action)
	}
	return t.do(ctx, func(page playwright.Page) error {
		a := t.newAction(page, step, deadline)
		a.touch = func(at schema.Point) error { return t.touch(ctx, at) }
		return perform(a)
	})
}

// timeLeft gives a step whose target came at the last moment a second in which to act on it.
func timeLeft(step schema.Step, deadline time.Time) *float64 {
	return milliseconds(max(time.Until(deadline), min(time.Duration(step.TimeoutMs)*time.Millisecond, time.Second)))
}

// AwaitTarget waits until a step's target is in the page, if it acts on one.
func (t *Tab) AwaitTarget(ctx context.Context, step schema.Step, deadline time.Time) error {
	if !step.IsSet() || step.Traits().OnlyLooks {
		return nil
	}
	return t.do(ctx, func(page playwright.Page) error {
		a := t.newAction(page, step, deadline)
		return a.target.WaitFor(playwright.LocatorWaitForOptions{Timeout: a.timeout(), State: playwright.WaitForSelectorStateAttached})
	})
}

// Rehearse waits until nothing stands between the pointer and a step's target, and does not do the step.
func (t *Tab) Rehearse(ctx context.Context, step schema.Step, deadline time.Time) error {
	if !step.IsSet() || !step.Traits().UsesPointer {
		return nil
	}
	return t.do(ctx, func(page playwright.Page) error {
		a := t.newAction(page, schema.Step{Target: step.Target, Position: step.Position, TimeoutMs: step.TimeoutMs}, deadline)
		if a.trial = true; step.Action == "tap" { // a trial click would move the mouse there
			return a.tap()
		}
		return a.click(1)
	})
}

func (a action) click(times int) error {
	options := playwright.LocatorClickOptions{Timeout: a.timeout(), ClickCount: &times, Trial: &a.trial, Position: a.position()}
	if a.Button != "" {
		options.Button = new(playwright.MouseButton(a.Button))
	}
	for _, key := range a.Modifiers {
		options.Modifiers = append(options.Modifiers, playwright.KeyboardModifier(key))
	}
	s, err := a.findStandIn()
	if options.Timeout = a.timeout(); err != nil {
		return err
	} else if s != nil {
		return s.click(options)
	}
	return a.target.Click(options)
}

func (a action) hover() error {
	return a.target.Hover(playwright.LocatorHoverOptions{Timeout: a.timeout(), Position: a.position()})
}

// position is nil for the target's middle.
func (a action) position() *playwright.Position { return (*playwright.Position)(a.Position) }

func (a action) press() error {
	if !a.IsSet() {
		return a.page.Keyboard().Press(a.Key)
	}
	return a.target.Press(a.Key, playwright.LocatorPressOptions{Timeout: a.timeout()})
}

func (a action) selectOptions() error {
	options := a.Values
	if options == nil {
		options = []string{a.Value}
	}
	_, err := a.target.SelectOption(playwright.SelectOptionValues{ValuesOrLabels: &options}, playwright.LocatorSelectOptionOptions{Timeout: a.timeout()})
	return err
}

// upload sets a file input, or else clicks the target for the chooser that it opens.
func (a action) upload() error {
	err := a.target.SetInputFiles(a.Files, playwright.LocatorSetInputFilesOptions{Timeout: a.timeout()})
	if err == nil || !strings.Contains(err.Error(), "HTMLInputElement") {
		return err
	}
	chooser, err := a.page.ExpectFileChooser(func() error { return a.click(1) }, playwright.PageExpectFileChooserOptions{Timeout: a.timeout()})
	if errors.Is(err, playwright.ErrTimeout) {
		return &Refusal{log: "it is no file input, and a click on it opened no file chooser"}
	} else if err != nil {
		return err
	}
	return chooser.SetFiles(a.Files)
}

func (a action) waitFor() error {
	return a.target.First().WaitFor(playwright.LocatorWaitForOptions{State: new(playwright.WaitForSelectorState(a.State)), Timeout: a.timeout()})
}

const takesPassword = `(el, focused) => {
	while (focused && (el.shadowRoot ?? el.ownerDocument).activeElement && (el.shadowRoot ?? el.ownerDocument).activeElement !== el) {
		el = (el.shadowRoot ?? el.ownerDocument).activeElement;
	}
	if (focused && el.contentWindow) return null; // the focus is somewhere in a frame
	el = el.control ?? el;
	if (!focused && (el.shadowRoot ?? el).querySelector("input[type=password]")) return null;
	return el.type === "password" || /password|one-time-code/.test(el.autocomplete ?? "") || getComputedStyle(el).webkitTextSecurity !== "none";
}`

// TakesPassword reports whether the field that a step types into is one for a password.
// It returns nil if there is no telling, as on a page that has broken its own built-ins.
func (t *Tab) TakesPassword(ctx context.Context, step schema.Step, deadline time.Time) (*bool, error) {
	return use(ctx, t, func(page playwright.Page) (*bool, error) {
		answer, err := page.Locator(selectorOf(step.Target)).Evaluate(takesPassword, !step.IsSet(), playwright.LocatorEvaluateOptions{Timeout: timeLeft(step, deadline)})
		if takes, known := answer.(bool); known {
			return &takes, nil
		} else if errors.Is(err, playwright.ErrTimeout) {
			return nil, err
		}
		return nil, nil
	})
}
