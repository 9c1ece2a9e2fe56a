package engine

import (
	"context"
	"time"
)

// backgroundTimeout bounds the calls that an event sets off, for which nobody waits.
const backgroundTimeout = 30 * time.Second

// InBackground starts work that nobody waits for.
func InBackground(work func(context.Context)) {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), backgroundTimeout)
		defer cancel()
		work(ctx)
	}()
}
