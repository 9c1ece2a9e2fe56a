package act

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

// references has the elements of a tab's latest snapshot, by their references.
type references map[string]reference

type reference struct {
	// selector matches for as long as the element is what the snapshot said it was.
	selector string
	// described has its role and name, if it has both.
	described schema.Target
}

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

// SnapshotWithReferences is [Tab.AriaSnapshot] with frames, and with references for [Tab.Target].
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
		ref := reference{selector: "aria-ref=" + theirs}
		// A list may reuse an element for another row.
		if name, err := strconv.Unquote(quotedName); err == nil && role != "generic" && role != "iframe" {
			ref.described = schema.Target{Role: role, Name: name, Exact: true}
			ref.selector += " >> internal:and=" + jsonString(selectorOf(ref.described))
		}
		t.references[prefix+theirs] = ref
		return head + prefix + theirs + "]"
	}), err
}

// Target returns a target that matches only the element that a reference names,
// and that a later run can use. It is not set if the reference is stale.
func (t *Tab) Target(ctx context.Context, name string) (schema.Target, error) {
	ref, known := t.references[name]
	if !known {
		return schema.Target{}, nil
	}
	return use(ctx, t, func(page playwright.Page) (schema.Target, error) { return lastingTarget(page, ref), nil })
}
