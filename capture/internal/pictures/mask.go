package pictures

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"math"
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
	// secrets is how many were known when the reading was searched.
	secrets int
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
	drawn, err := m.drawnSecrets(ctx)
	if err != nil {
		return nil, err
	}
	// Nobody knows what a frame shows that could not be read, so all of it is covered.
	unread, err := m.framesInWindow(ctx, func(f *page.Frame) bool { return f.Unread != "" })
	return slices.Concat(rects, drawn, unread), err
}

// drawnSecrets returns where secrets were read in canvases, images and videos, which may have moved since.
func (m *masks) drawnSecrets(ctx context.Context) (rects []page.Rect, err error) {
	if !m.root.Tab.HasDrawnSecrets {
		return nil, nil
	}
	for f := range m.reading.Documents() {
		windows, err := page.Windows(ctx, f)
		var found []page.Rect
		if err == nil {
			err = f.Observer.Call(ctx, &found, "drawnSecrets")
		}
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			rects = append(rects, windows[f].Place(r).Intersect(windows[f].Clip))
		}
	}
	return rects, nil
}

// framesInWindow returns the boxes of the frames that wanted picks, where they lie in the window.
func (m *masks) framesInWindow(ctx context.Context, wanted func(*page.Frame) bool) (boxes []page.Rect, err error) {
	var frames, parents []*page.Frame
	for f := range m.reading.Tree() {
		if f.Parent != nil && f.Parent.Observer != nil && wanted(f) {
			frames, parents = append(frames, f), append(parents, f.Parent)
		}
	}
	windows, err := page.Windows(ctx, parents...)
	if err != nil {
		return nil, err
	}
	for _, f := range frames {
		outer := windows[f.Parent]
		own := outer.Frames[f.Index]
		undrawn := own.Opacity == 0 || f.Hidden.IsFinal()
		if box := outer.Place(own.Rect).Intersect(outer.Clip); !box.Empty() && !undrawn {
			boxes = append(boxes, box)
		}
	}
	return boxes, nil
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
	if m.secrets != m.root.Tab.Secrets.Len() {
		return true
	}
	for f := range m.reading.Documents() {
		var changed bool
		if f.Ask(ctx, &changed, "changed") != nil || changed {
			return true
		}
	}
	// A lazy frame gets its document when it is scrolled to, and the page around it does not change.
	empty, err := m.framesInWindow(ctx, func(f *page.Frame) bool { return f.Observer == nil && f.Unread == "" })
	return err != nil || len(empty) > 0
}

func (m *masks) find(ctx context.Context) (err error) {
	if m.reading, err = m.root.Tab.Read(ctx, m.root, true); err != nil {
		return err
	}
	var found []page.Piece
	for _, selector := range m.selectors {
		elements, err := m.reading.FindInAllFrames(ctx, selector, page.Question{})
		if engine.Recoverable(err) {
			return err
		} else if err != nil {
			return fmt.Errorf("the mask %s could not be looked up: %w", selector, err)
		}
		found = append(found, elements...)
	}
	m.secrets = m.root.Tab.Secrets.Len()
	for f := range m.reading.Documents() {
		shown, err := secretsIn(ctx, f)
		if err != nil {
			return err
		}
		found = append(found, shown...)
	}
	m.pieces = map[*page.Frame][]int{}
	for _, piece := range found {
		m.pieces[piece.Frame] = append(m.pieces[piece.Frame], piece.ID)
	}
	return nil
}

// secretsIn returns the pieces of a document that show a secret: parts of its text, and
// elements that draw a text of their own, such as a broken image or a file input.
func secretsIn(ctx context.Context, f *page.Frame) (found []page.Piece, err error) {
	places := f.Tab.Secrets.Places
	if spans := f.Text().Spans(places); len(spans) > 0 {
		texts, err := f.TextPieces(ctx, [][]textmatch.Span{spans}, false)
		if err != nil {
			return nil, err
		}
		found = texts[0]
	}
	if f.Tab.Secrets.Len() == 0 {
		return found, nil
	}
	var drawn []page.Piece
	err = f.Ask(ctx, &drawn, "takeDrawnOutsideText")
	for _, piece := range drawn {
		if piece.Frame = f; piece.Value != nil && len(places(*piece.Value)) > 0 {
			found = append(found, piece)
		}
	}
	return found, err
}

// Mask adds a rectangle to what the evidence must not show of the view.
func (v *View) Mask(r image.Rectangle) {
	v.masks, v.painted = append(v.masks, r), nil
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
	return slices.ContainsFunc(v.masks, r.Inset(int(math.Ceil(2*v.Scale))+1).Overlaps)
}
