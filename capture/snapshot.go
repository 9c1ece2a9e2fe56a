package capture

import (
	"context"
	"fmt"
	"time"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/page"
	"browserproof/schema"
)

// Outline returns the main document's ARIA snapshot. It says nothing of what is
// seen, and it holds the values of fields, passwords too.
func (t *Tab) Outline(ctx context.Context, timeout time.Duration) (string, error) {
	ctx, cancel := t.page.Bound(ctx, timeout+page.Grace)
	defer cancel()
	text, err := t.page.Playwright.AriaSnapshot(ctx, schema.Target{}, timeout)
	return text, t.diagnose(err)
}

// Snapshot is [Tab.Outline] for a target, or the page with its frames, and with
// references for [Tab.Target]. Those of earlier snapshots become stale.
func (t *Tab) Snapshot(ctx context.Context, target schema.Target, timeout time.Duration) (string, error) {
	ctx, cancel := t.page.Bound(ctx, timeout+page.Grace)
	defer cancel()
	s := t.session
	s.snapshots, s.lastSnapshot = s.snapshots+1, t
	text, err := t.page.Playwright.SnapshotWithReferences(ctx, target, fmt.Sprint("s", s.snapshots), timeout)
	if target.IsSet() {
		err = t.explain(ctx, schema.Step{Target: target, TimeoutMs: int(timeout.Milliseconds())}, err)
	}
	return text, t.diagnose(err)
}

// Target returns a target that matches only the element that a reference
// names, and that a later run can use. A stale reference is a [*StepError].
func (t *Tab) Target(ctx context.Context, ref string) (target schema.Target, err error) {
	ctx, cancel := t.page.Bound(ctx, 2*t.page.Grace())
	defer cancel()
	if t.session.lastSnapshot == t {
		target, err = t.page.Playwright.Target(ctx, ref)
	}
	if err == nil && !target.IsSet() {
		err = &StepError{fmt.Sprintf("the reference %q is stale: it is not of the latest snapshot, or its element has gone or changed; take a new snapshot", ref)}
	}
	return target, t.diagnose(err)
}

// Selector is [Tab.Target] as one Playwright selector.
func (t *Tab) Selector(ctx context.Context, ref string) (string, error) {
	target, err := t.Target(ctx, ref)
	if err != nil {
		return "", err
	}
	return act.SelectorOf(target), nil
}
