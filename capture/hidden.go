package capture

import "context"

// IsHidden reports whether a live tab is behind another, or in a window that is minimised or covered.
func (t *Tab) IsHidden(ctx context.Context) bool {
	ctx, cancel := t.page.Bound(ctx, t.page.Grace())
	defer cancel()
	tab, canTell := t.engine.(interface{ IsHidden(context.Context) bool })
	return canTell && tab.IsHidden(ctx)
}
