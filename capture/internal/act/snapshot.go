package act

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

// references maps each reference of a tab's latest snapshot to a selector that
// matches for as long as the element is what the snapshot said it was.
type references map[string]string

var referenceLine = regexp.MustCompile(`(?m)^(\s*- '?(\w+)(?: ("(?:[^"\\\n]|\\.)*"))?(?: \[[^\]\n]*\])*? \[ref=)(\w+)\]`)

// AriaSnapshot returns the accessibility tree of a target, or of the main document.
func (t *Tab) AriaSnapshot(ctx context.Context, target schema.Target, timeout time.Duration) (string, error) {
	return t.snapshot(ctx, selectorOf(target), playwright.AriaSnapshotModeDefault, timeout)
}

// AriaSnapshotOfMatch is [Tab.AriaSnapshot] for one of a target's matches.
func (t *Tab) AriaSnapshotOfMatch(ctx context.Context, target schema.Target, index int, timeout time.Duration) (string, error) {
	return t.snapshot(ctx, fmt.Sprintf("%s >> nth=%d", selectorOf(target), index), playwright.AriaSnapshotModeDefault, timeout)
}

func (t *Tab) snapshot(ctx context.Context, selector string, mode *playwright.AriaSnapshotMode, timeout time.Duration) (string, error) {
	return use(ctx, t, func(page playwright.Page) (string, error) {
		return page.Locator(selector).AriaSnapshot(playwright.LocatorAriaSnapshotOptions{Mode: mode, Timeout: milliseconds(timeout)})
	})
}

// SnapshotWithReferences is [Tab.AriaSnapshot] with frames, and with references for [Tab.Selector].
// Playwright numbers its references anew in every document, so ours start with a prefix that is new each time.
func (t *Tab) SnapshotWithReferences(ctx context.Context, target schema.Target, prefix string, timeout time.Duration) (string, error) {
	t.references = references{}
	text, err := t.snapshot(ctx, selectorOf(target), playwright.AriaSnapshotModeAi, timeout)
	return referenceLine.ReplaceAllStringFunc(strings.ReplaceAll(text, " [cursor=pointer]", ""), func(line string) string {
		parts := referenceLine.FindStringSubmatch(line)
		head, role, quotedName, theirs := parts[1], parts[2], parts[3], parts[4]
		if strings.Contains(head, "- '") {
			quotedName = strings.ReplaceAll(quotedName, "''", "'")
		}
		selector := "aria-ref=" + theirs
		// A list may reuse an element for another row.
		if name, err := strconv.Unquote(quotedName); err == nil && role != "generic" && role != "iframe" {
			selector += " >> internal:and=" + jsonString(selectorOf(schema.Target{Role: role, Name: name, Exact: true}))
		}
		t.references[prefix+theirs] = selector
		return head + prefix + theirs + "]"
	}), err
}

// Selector returns a selector that matches only the element that a reference names,
// and that a later run can use. It returns "" if the reference is stale.
func (t *Tab) Selector(ctx context.Context, reference string) (string, error) {
	meant := t.references[reference]
	if meant == "" {
		return "", nil
	}
	return use(ctx, t, func(page playwright.Page) (string, error) {
		// playwright-go has no method that gives a locator's selector. It is unchanged if nothing matches.
		if selector := reflect.ValueOf(page.Locator(meant).Normalize()).Elem().FieldByName("selector").String(); selector != meant {
			return selector, nil
		}
		return "", nil
	})
}
