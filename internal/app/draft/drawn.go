package draft

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/internal/leaf/ocrfiles"
	"browserproof/schema"
)

const (
	// mostDrawn is how many drawn labels a draft asserts.
	mostDrawn = 2
	// drawnAdvice is for a page with a large canvas, where the models are missing.
	drawnAdvice = `the page draws on a canvas; after browserproof setup --ocr, init reads that too, and writes text assertions with "drawn": true`
)

// drawnClaims returns claims on the labels of the page's canvases, if it has a large one. It returns
// [ocrfiles.ErrNotInstalled] if those cannot be read.
func drawnClaims(ctx context.Context, tab *capture.Tab, secrets []string) ([]claim, error) {
	observe := func(a schema.Assertion) (schema.Observation, error) {
		look, err := tab.Look(ctx, []schema.Assertion{a}, capture.LookOptions{Deadline: time.Now().Add(readTimeout), Last: true})
		return look.Observations[0], err
	}
	// A search for a text that no page has ends in the advice that a user would get.
	if o, err := observe(schema.Assertion{Type: "text", Comparison: schema.Comparison{Contains: new("\uFFFF")}}); err != nil || !strings.Contains(o.Doubt, `"drawn"`) {
		return nil, err
	}
	labels := schema.Assertion{Type: "text", Comparison: schema.Comparison{Matches: new(`^.*\pL{4}.*$`)}, Drawn: true, EveryMatch: true}
	o, err := observe(labels)
	var claims []claim
	for _, m := range o.Matches {
		if !m.Drawn || !assert.Judge(labels, schema.Observation{Matches: []schema.Match{m}}).Passed || !steady(*m.Value) || private(*m.Value, secrets) {
			continue
		}
		if c := (claim{Type: "text", Value: text(opening(*m.Value)), Drawn: true}); len(claims) < tries && !slices.Contains(claims, c) {
			claims = append(claims, c)
		}
	}
	return claims, err
}

// drawnGroup returns the candidates that [drawnClaims] finds, or else a note that says what is needed for them.
func drawnGroup(ctx context.Context, tab *capture.Tab, secrets []string) (g group, notes []string, err error) {
	claims, err := drawnClaims(ctx, tab, secrets)
	if errors.Is(err, ocrfiles.ErrNotInstalled) {
		return g, []string{drawnAdvice}, nil
	}
	return group{claims: claims, most: mostDrawn}, nil, err
}
