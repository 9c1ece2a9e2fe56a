package act

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/assert"
	"browserproof/schema"
)

//go:embed scroll.js
var listScript string

// IsEndOfList reports whether err says that a scroll came to the end of a list without finding its text.
func IsEndOfList(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.endOfList
}

func (a action) scroll() error {
	if a.To != "" {
		_, err := a.target.Evaluate(calling(a.scrollScript, "scrollToEnd"), a.To == "bottom", playwright.LocatorEvaluateOptions{Timeout: a.timeout()})
		return err
	}
	if a.IsSet() {
		err := a.target.ScrollIntoViewIfNeeded(playwright.LocatorScrollIntoViewIfNeededOptions{Timeout: a.timeout()})
		if err != nil || a.By == nil && a.Until == "" {
			return err
		}
	}
	const open = "((el, request) => new ScrolledList(el, request, {mainPanel, panelWindow}))"
	list, err := a.target.EvaluateHandle(calling(a.scrollScript+listScript, open),
		map[string]any{"by": argument(a.By), "text": a.Until, "wheel": a.Wheel}, playwright.LocatorEvaluateHandleOptions{Timeout: a.timeout()})
	if err == nil && a.Wheel {
		err = a.pointAtList()
	}
	switch {
	case err != nil:
		return err
	case a.Until != "":
		return a.scrollUntil(list)
	case a.Wheel:
		if err := a.page.Mouse().Wheel(a.By.X, a.By.Y); err != nil {
			return err
		}
	}
	_, err = list.Evaluate("(list) => list.scrollOnce()")
	return err
}

// pointAtList puts the mouse where its wheel is to turn: on the target, or in the middle of the window.
func (a action) pointAtList() error {
	if a.IsSet() {
		return a.hover()
	}
	answer, err := a.page.Evaluate("[innerWidth / 2, innerHeight / 2]")
	middle, _ := answer.([]any)
	if len(middle) != 2 {
		return err
	}
	return a.page.Mouse().Move(number(middle[0]), number(middle[1]))
}

// scrollUntil lets the page search for a while at a time, and turns the wheel when it asks for that.
func (a action) scrollUntil(list playwright.JSHandle) error {
	end := time.Now().Add(time.Duration(*a.timeout()) * time.Millisecond)
	words := cmp.Or(assert.TargetWords(a.Target), "the page")
	for {
		answer, err := list.Evaluate("(list) => list.search()")
		progress, _ := answer.(map[string]any)
		switch {
		case err != nil || progress["shown"] == true:
			return err
		case progress["ended"] == true:
			return &Refusal{endOfList: true, log: fmt.Sprintf(`%s scrolls no further, and the text "%s" did not show on the way`, words, a.Until)}
		case time.Now().After(end):
			return &Refusal{log: fmt.Sprintf(`the text "%s" did not show in %d ms of scrolling, and %s has not ended; raise the step's timeoutMs`, a.Until, a.TimeoutMs, words)}
		case a.Wheel:
			turn := schema.Point{X: number(progress["x"]), Y: number(progress["y"])}
			if err := a.page.Mouse().Wheel(turn.X, turn.Y); err != nil {
				return err
			}
		}
	}
}
