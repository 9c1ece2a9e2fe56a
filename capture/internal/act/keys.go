package act

import (
	_ "embed"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

//go:embed keys.js
var keysScript string

// keyTime is allowed for each key, on top of the step's timeout.
const keyTime = 50 * time.Millisecond

// TypingTime is how much longer than its timeout a step may take for typing key by key.
func TypingTime(step schema.Step) time.Duration {
	if step.Action != "type" {
		return 0
	}
	return time.Duration(utf8.RuneCountInString(step.Value)) * (keyTime + time.Duration(step.DelayMs)*time.Millisecond)
}

// typeKeys lets the page move the focus between keys, as the boxes of a one-time code do.
func (a action) typeKeys() error {
	if a.IsSet() {
		if err := a.focus(); err != nil {
			return err
		}
	}
	end := time.Now().Add(time.Duration(*a.timeout())*time.Millisecond + TypingTime(a.Step))
	for i, key := range strings.ReplaceAll(a.Value, "\r\n", "\n") {
		if i > 0 {
			time.Sleep(time.Duration(a.DelayMs) * time.Millisecond)
		}
		if time.Now().After(end) {
			return &Refusal{TimedOut: true}
		} else if err := a.page.Keyboard().Type(string(key)); err != nil {
			return err
		}
	}
	return nil
}

// focus waits until the target has the focus. Playwright would type on regardless, into whichever field had it before.
func (a action) focus() error {
	return a.retry(func(int) (string, error) {
		answer, err := a.target.Evaluate(calling(keysScript, "focusForTyping"), nil, playwright.LocatorEvaluateOptions{Timeout: a.timeout()})
		obstacle, _ := answer.(string)
		return obstacle, err
	})
}
