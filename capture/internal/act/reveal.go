package act

import (
	"context"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

// ScrollTo brings a target into view, as a click on it would begin by doing.
func (t *Tab) ScrollTo(ctx context.Context, target schema.Target, timeout time.Duration) error {
	return t.do(ctx, func(page playwright.Page) error {
		return page.Locator(selectorOf(target)).ScrollIntoViewIfNeeded(playwright.LocatorScrollIntoViewIfNeededOptions{Timeout: milliseconds(timeout)})
	})
}
