package engine

import (
	"context"
	"errors"
)

// ErrNoHistory means that a tab has no page to go back or forward to.
var ErrNoHistory = errors.New("the tab's history has no such page")

// History moves a tab through the pages that it has shown.
type History interface {
	// Traverse goes delta entries forward, or back if that is negative. It returns once the
	// entry's document has begun to arrive, or the current one has taken the entry on.
	Traverse(ctx context.Context, delta int) error
}
