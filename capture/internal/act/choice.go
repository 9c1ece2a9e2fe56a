package act

import (
	_ "embed"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// Libraries hide a native checkbox or radio button and draw their own. A person clicks its label or its drawing.

//go:embed standin.js
var standInScript string

// A standIn is what takes a click in the place of a hidden control.
type standIn struct {
	element playwright.ElementHandle
	// position is nil for the element's middle.
	position *playwright.Position
}

// findStandIn returns nil for a target that takes clicks itself. It waits while nothing of a hidden control can be used.
func (a action) findStandIn() (*standIn, error) {
	// Counting is cheap, whereas the first script in a page has Playwright load its own there.
	if n, err := a.target.And(a.page.Locator("input[type=checkbox i], input[type=radio i]")).Count(); err == nil && n == 0 {
		return nil, nil
	}
	for {
		found, err := a.target.EvaluateHandle(calling(standInScript, "standInFor"), nil, playwright.LocatorEvaluateHandleOptions{Timeout: a.timeout()})
		if err != nil {
			return nil, onlyTimeout(err)
		}
		answer, _ := found.Evaluate("(found) => found && {obstacle: found.obstacle, x: found.x, y: found.y}")
		fields, hidden := answer.(map[string]any)
		obstacle, _ := fields["obstacle"].(string)
		switch {
		case !hidden:
			return nil, nil
		case obstacle == "":
			return standInOf(found, fields)
		case time.Now().After(a.deadline):
			return nil, &Refusal{log: "- element is not " + obstacle, TimedOut: true}
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func standInOf(found playwright.JSHandle, fields map[string]any) (*standIn, error) {
	element, err := found.GetProperty("element")
	if err != nil || element.AsElement() == nil {
		return nil, err
	}
	s := &standIn{element: element.AsElement()}
	if x, ok := fields["x"].(int); ok {
		y, _ := fields["y"].(int)
		s.position = &playwright.Position{X: float64(x), Y: float64(y)}
	}
	return s, nil
}

// onlyTimeout drops the failure of a script of ours, as on a page that has broken its own built-ins.
// The step is then done plainly, and Playwright says what is wrong with its target.
func onlyTimeout(err error) error {
	if errors.Is(err, playwright.ErrTimeout) {
		return err
	}
	return nil
}

// calling returns a function that passes its arguments to the one that a script defines.
func calling(script, name string) string {
	return "(el, arg) => {\n" + script + "\nreturn " + name + "(el, arg)}"
}

func (s *standIn) click(o playwright.LocatorClickOptions) error {
	//nolint:staticcheck // no selector names a stand-in, so it has no locator
	return s.element.Click(playwright.ElementHandleClickOptions{
		Position: s.position, Timeout: o.Timeout, ClickCount: o.ClickCount, Button: o.Button, Modifiers: o.Modifiers, Trial: o.Trial,
	})
}

func (a action) setChecked(checked bool) error {
	s, err := a.findStandIn()
	if err != nil {
		return err
	} else if s == nil {
		return a.target.SetChecked(checked, playwright.LocatorSetCheckedOptions{Timeout: a.timeout()})
	}
	isChecked := func() (bool, error) {
		return a.target.IsChecked(playwright.LocatorIsCheckedOptions{Timeout: new(1000.0)})
	}
	if is, err := isChecked(); err != nil || is == checked {
		return err
	}
	if err := s.click(playwright.LocatorClickOptions{Timeout: a.timeout()}); err != nil {
		return err
	}
	for end := time.Now().Add(time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		// A control may leave the page once it is set, as a task that is done leaves its list.
		if is, err := isChecked(); err != nil || is == checked {
			return nil
		}
	}
	return &Refusal{log: "a click on its label or drawing did not change its state"}
}
