package capture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/textmatch"
	"browserproof/internal/leaf/visual"
	"browserproof/schema"
)

// Masks are painted onto a copy of a picture, after judging. The page is not touched.

var maskColour = image.NewUniform(visual.MaskColour)

// A masking is a reading of the page for the things that no picture may show.
type masking struct {
	*Look
	pieces map[*frame][]int
}

// maskRects returns what is to be masked in the window, in CSS pixels.
func (l *Look) maskRects(ctx context.Context) (rects []rect, err error) {
	s := l.tab.session
	if len(l.views) == 0 && l.masking == nil {
		if err := s.learnCookies(ctx, l.root); err != nil {
			return nil, err
		}
	}
	if s.secrets.Len() == 0 && len(s.mask)+len(l.mask) == 0 {
		return nil, nil
	}
	if l.masking == nil || l.masking.stale(ctx) {
		if l.masking, err = l.findMasked(ctx); err != nil {
			return nil, err
		}
	}
	for f, pieces := range l.masking.pieces {
		ports, err := l.masking.layouts(ctx, []*frame{f})
		var found []rect
		if err == nil {
			err = f.world.call(ctx, &found, "outlines", f.reading, pieces)
		}
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			rects = append(rects, ports[f].place(rect{r[0] - 2, r[1] - 1, r[2] + 4, r[3] + 2}).intersect(ports[f].clip))
		}
	}
	return rects, nil
}

func (m *masking) stale(ctx context.Context) bool {
	for f := range m.root.documents() {
		var changed bool
		if f.world.call(ctx, &changed, "changed", f.reading) != nil || changed {
			return true
		}
	}
	return false
}

func (l *Look) findMasked(ctx context.Context) (_ *masking, err error) {
	t := l.tab
	m := &masking{&Look{tab: t}, map[*frame][]int{}}
	t.readings++
	if m.root, err = t.readFrames(ctx, readRequest{t.readings, l.root.reading, true}); err != nil {
		return nil, err
	}
	token := fmt.Sprint(m.root.reading, "-mask")
	handed, err := t.handOverMasks(ctx, slices.Concat(t.session.mask, l.mask), token)
	if err != nil {
		return nil, err
	}
	for f := range m.root.documents() {
		var elements []claimed
		var texts [][]claimed
		if handed {
			err = f.world.call(ctx, &elements, "claim", f.reading, token, map[string]any{"type": "visible"}, math.MaxInt32)
		}
		if spans := f.text().Spans(t.session.secrets.Places); err == nil && len(spans) > 0 {
			err = f.world.call(ctx, &texts, "claimText", f.reading, [][]textmatch.Span{spans}, false)
		}
		if err != nil {
			return nil, err
		}
		for _, c := range append(elements, slices.Concat(texts...)...) {
			m.pieces[f] = append(m.pieces[f], c.Piece)
		}
	}
	return m, nil
}

// handOverMasks looks up masks in every frame, and reports whether any matched.
func (t *Tab) handOverMasks(ctx context.Context, selectors []string, token string) (matched bool, err error) {
	for _, selector := range selectors {
		for _, f := range t.page.Frames() {
			if f.URL() == "" { // a lazy frame that has no document yet
				continue
			}
			count, err := await(ctx, t.life, f.Locator(selectorOf(schema.Target{Selector: selector})+" >> "+handOver+"="+token).Count)
			switch {
			case errors.Is(err, playwright.ErrPlaywright) && f.IsDetached():
				return false, errChanged
			case err != nil:
				return false, fmt.Errorf("the mask %s could not be looked up: %w", selector, tidy(err))
			}
			matched = matched || count > 0
		}
	}
	return matched, nil
}

// masked returns the view as the evidence may show it.
func (v *view) masked() (*image.RGBA, error) {
	img, err := v.image()
	if err != nil || len(v.masks) == 0 {
		return img, err
	}
	if v.painted == nil {
		v.painted = &image.RGBA{Pix: slices.Clone(img.Pix), Stride: img.Stride, Rect: img.Rect}
		for _, r := range v.masks {
			draw.Draw(v.painted, r, maskColour, image.Point{}, draw.Src)
		}
	}
	return v.painted, nil
}

// maskedPNG is [view.masked] as a file.
func (v *view) maskedPNG() ([]byte, error) {
	if len(v.masks) == 0 {
		return v.png, nil
	}
	img, err := v.masked()
	if err != nil {
		return nil, err
	}
	return pixels.Encode(img), nil
}

// hides reports whether a mask covers part of r, other than its very edge.
func (v *view) hides(r image.Rectangle) bool {
	return slices.ContainsFunc(v.masks, r.Inset(3).Overlaps)
}
