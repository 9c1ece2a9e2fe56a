package act

import (
	_ "embed"
	"time"

	"github.com/mxschmitt/playwright-go"
)

//go:embed fill.js
var fillScript string

// fillTries is how often a fill is tried on a page that moves the focus away.
const fillTries = 4

// fill tries again if the text was lost: Playwright focuses the field, and then types wherever the focus is.
func (a action) fill() error {
	for try := range fillTries {
		time.Sleep(time.Duration(try) * 100 * time.Millisecond)
		if lost, err := a.fillOnce(); err != nil && a.isOnSelect() {
			return a.selectOptions()
		} else if err != nil || !lost {
			return err
		}
	}
	return &Refusal{log: "the text did not reach the field, since the page moves the focus away from it; click it, and fill the field that then has the focus"}
}

func (a action) fillOnce() (lost bool, err error) {
	guard, unguarded := a.target.EvaluateHandle(calling(fillScript, "guardFill"), a.Value, playwright.LocatorEvaluateHandleOptions{Timeout: a.timeout()})
	if err := onlyTimeout(unguarded); err != nil {
		return false, err
	}
	err = a.target.Fill(a.Value, playwright.LocatorFillOptions{Timeout: a.timeout()})
	if unguarded == nil {
		// This fails only if the text has made the page leave.
		answer, _ := guard.Evaluate("(guard) => guard.end()")
		lost, _ = answer.(bool)
	}
	return lost, err
}

// isOnSelect reports whether the target is a list of options. A recording that was imported cannot tell one from a field.
func (a action) isOnSelect() bool {
	count, err := a.target.And(a.page.Locator("select")).Count()
	return err == nil && count == 1 && time.Now().Before(a.deadline)
}
