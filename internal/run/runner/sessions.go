package runner

import (
	"context"
	"errors"

	"browserproof/schema"
)

// switchSession makes the run go on in another of the project's sessions.
func (r *run) switchSession(context.Context, schema.Step) error { return errors.ErrUnsupported }
