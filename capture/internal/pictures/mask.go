package pictures

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/textmatch"
	"browserproof/internal/leaf/visual"
)

// Masks are painted onto a copy of a picture, after judging. The page is not touched.

var maskColour = image.NewUniform(visual.MaskColour)

// masks finds what no picture may show: secrets in the page's text, and the elements that selectors match.
type masks struct {
	root      *page.Frame
	selectors []string

	knowsCookies bool
	// reading is a reading of its own, which is made again whenever the page changes, and pieces what it found.
	reading *page.Frame
	pieces  map[*page.Frame][]int
}

// rects returns what is to be masked in the window, in CSS pixels.
func (m *masks) rects(ctx context.Context) (rects []page.Rect, err error) {
	if err := m.learnCookies(ctx); err != nil || m.root.Tab.Secrets.Len()+len(m.selectors) == 0 {
		return nil, err
	}
	if m.reading == nil || m.isStale(ctx) {
		if err := m.find(ctx); err != nil {
			m.reading = nil
			return nil, err
		}
	}
	for f, pieces := range m.pieces {
		windows, err := page.Windows(ctx, f)
		var found []page.Rect
		if err == nil {
			err = f.Ask(ctx, &found, "outlines", pieces)
		}
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			rects = append(rects, windows[f].Place(page.Rect{r[0] - 2, r[1] - 1, r[2] + 4, r[3] + 2}).Intersect(windows[f].Clip))
		}
	}
	return rects, nil
}

// learnCookies adds the cookies of the tab's documents to the secrets, since a page may print one.
func (m *masks) learnCookies(ctx context.Context) error {
	if m.knowsCookies {
		return nil
	}
	var addresses []string
	for f := range m.root.Documents() {
		addresses = append(addresses, f.URL)
	}
	cookies, err := m.root.Tab.Engine.Cookies(ctx, addresses...)
	for _, cookie := range cookies {
		m.root.Tab.Secrets.AddLikely(cookie.Value)
	}
	m.knowsCookies = err == nil
	return err
}

func (m *masks) isStale(ctx context.Context) bool {
	for f := range m.reading.Documents() {
		var changed bool
		if f.Ask(ctx, &changed, "changed") != nil || changed {
			return true
		}
	}
	return false
}

func (m *masks) find(ctx context.Context) (err error) {
	if m.reading, err = m.root.Tab.Read(ctx, m.root, true); err != nil {
		return err
	}
	var found []page.Piece
	for _, selector := range m.selectors {
		elements, err := m.reading.FindInAllFrames(ctx, selector)
		if engine.Recoverable(err) {
			return err
		} else if err != nil {
			return fmt.Errorf("the mask %s could not be looked up: %w", selector, err)
		}
		found = append(found, elements...)
	}
	for f := range m.reading.Documents() {
		if spans := f.Text().Spans(f.Tab.Secrets.Places); len(spans) > 0 {
			texts, err := f.TextPieces(ctx, [][]textmatch.Span{spans}, false)
			if err != nil {
				return err
			}
			found = append(found, texts[0]...)
		}
	}
	m.pieces = map[*page.Frame][]int{}
	for _, piece := range found {
		m.pieces[piece.Frame] = append(m.pieces[piece.Frame], piece.ID)
	}
	return nil
}

// Masked returns the view as the evidence may show it.
func (v *View) Masked() (*image.RGBA, error) {
	img, err := v.Image()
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

// MaskedPNG is [View.Masked] as a file.
func (v *View) MaskedPNG() ([]byte, error) {
	if len(v.masks) == 0 {
		return v.png, nil
	}
	img, err := v.Masked()
	if err != nil {
		return nil, err
	}
	return pixels.Encode(img), nil
}

// hides reports whether a mask covers part of r, other than its very edge.
func (v *View) hides(r image.Rectangle) bool {
	return slices.ContainsFunc(v.masks, r.Inset(3).Overlaps)
}
