package judge

import (
	"context"
	"time"

	"browserproof/capture"
	"browserproof/schema"
)

// A tab is what a poll needs of a [capture.Tab]. Tests have one that needs no browser.
type tab interface {
	look(ctx context.Context, assertions []schema.Assertion, o capture.LookOptions) (look, error)
	Busy(cutoff time.Time) bool
	Committing(cutoff time.Time) bool
	HeardSince(since time.Time, polls bool) bool
	Sweep(ctx context.Context) error
	AwaitChange(ctx context.Context, patience time.Duration) bool
}

// A look has the parts of a [capture.Look].
type look struct {
	observations []schema.Observation
	moment       schema.Moment
	reread       func(context.Context) ([]schema.Observation, error)
	pictures     func(context.Context, capture.PictureOptions) (*capture.Album, error)
}

type browserTab struct{ *capture.Tab }

func (t browserTab) look(ctx context.Context, assertions []schema.Assertion, o capture.LookOptions) (look, error) {
	l, err := t.Look(ctx, assertions, o)
	return look{l.Observations, l.Moment, l.Reread, l.Pictures}, err
}
