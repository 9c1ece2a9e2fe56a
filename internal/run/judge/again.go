package judge

import (
	"context"
	"slices"
	"time"

	"browserproof/schema"
)

// Again observes assertions once more on the main tab as it stands, and keeps no pictures.
func (j Judge) Again(ctx context.Context, assertions []schema.Assertion, timeout time.Duration) ([]schema.Observation, error) {
	p := &poll{tab: browserTab{j.Session.Tab()}, assertions: assertions}
	_, err := p.glance(ctx, 0, timeout, true)
	return p.look.observations, err
}

// Afresh observes assertions in a new tab at the main tab's address, until they hold or time is up, and keeps no pictures.
func (j Judge) Afresh(ctx context.Context, assertions []schema.Assertion, timeout time.Duration) []schema.Observation {
	p := &poll{assertions: assertions, deadline: time.Now().Add(timeout)}
	if err := j.beside(ctx, ".", timeout, p, p.run); err != nil {
		return slices.Repeat([]schema.Observation{{Unchecked: err.Error()}}, len(assertions))
	}
	return p.look.observations
}
