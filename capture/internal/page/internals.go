package page

import (
	"context"

	"browserproof/capture/internal/engine"
)

// Internals returns what a custom element keeps to itself. It is empty if the engine cannot read that.
func (p Piece) Internals(ctx context.Context) (engine.Internals, error) {
	reader, ok := p.Frame.Observer.(engine.InternalsReader)
	if !ok {
		return engine.Internals{}, nil
	}
	return reader.Internals(ctx, "elementOf", p.Frame.reading, p.ID)
}
