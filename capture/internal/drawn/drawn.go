// Package drawn looks for texts in a page's canvases, images and videos. It scrolls to each, has
// package ocr read it in a view that may become evidence, and records what was read and how surely.
//
// This file goes from view to view. tiles.go says what to read in each, find.go finds a text in the
// lines that were read, likeness.go those that may be it misread, and secrets.go what must be painted over.
package drawn

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"browserproof/capture/internal/ocr"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Picture is a canvas, an image or a video.
type Picture struct {
	page.Piece
	// Video is true for one whose frames are expected to change.
	Video bool
	// Tiles counts the parts in which it is read, each of which fits the window.
	Tiles int
}

// A Reading is a text that was read, and where.
type Reading struct {
	schema.Match
	Sight pictures.Sight
}

// A Search is one assertion's pictures, and what was found in them.
type Search struct {
	schema.Assertion
	Pictures []Picture

	Readings []Reading
	// Nearest is the most similar line, for a text that was not found.
	Nearest *Reading
	// Doubt says why the text may be there although it was not read.
	Doubt string

	nearestDistance int
}

// Add adds the pictures in a piece of a document, or in all of it if piece is -1.
func (s *Search) Add(ctx context.Context, f *page.Frame, piece int) error {
	var found []Picture
	if err := f.Ask(ctx, &found, "takePictures", piece, limits.DrawnPictures+1); err != nil {
		return err
	}
	if len(found) > limits.DrawnPictures {
		found, s.Doubt = found[:limits.DrawnPictures], fmt.Sprintf("only the %d largest pictures were read; name a target", limits.DrawnPictures)
	}
	for _, p := range found {
		p.Frame = f
		s.Pictures = append(s.Pictures, p)
	}
	return nil
}

// isAnswered reports whether more reading could not change the verdict.
func (s *Search) isAnswered() bool {
	return !s.EveryMatch && slices.ContainsFunc(s.Readings, func(r Reading) bool { return s.decides(r.Match) })
}

func (s *Search) doubt(format string, args ...any) {
	s.Doubt = cmp.Or(s.Doubt, fmt.Sprintf(format, args...))
}

// A Survey reads the pictures of some searches.
type Survey struct {
	Root     *page.Frame
	Camera   *pictures.Camera
	Reader   *ocr.Shared
	Searches []*Search
	// FoundSecret is set if a secret was read that earlier pictures of this look do not paint over.
	FoundSecret bool

	pending []*tile
}

// Run reads what is in the window, then scrolls to all else, and scrolls back.
func (v *Survey) Run(ctx context.Context) (err error) {
	if v.pending = tilesOf(v.Searches); len(v.pending) == 0 {
		return nil
	}
	defer func() { err = cmp.Or(err, v.Root.Restore(ctx, err)) }()
	err = v.readView(ctx, nil)
	for views, end := 1, time.Now().Add(limits.DrawnBudget); err == nil && v.dropAnswered() > 0; views++ {
		if views == limits.DrawnViews || time.Now().After(end) {
			for _, t := range v.pending {
				t.search.doubt("there are too many pictures to read them all; name a target")
			}
			break
		}
		err = v.readView(ctx, v.pending[0])
	}
	return err
}

// hasSecrets reports whether there is anything to paint over. If so, all is read, even once the text has been found.
func (v *Survey) hasSecrets() bool { return v.Root.Tab.Secrets.Len() > 0 }

// dropAnswered returns how many tiles are still worth reading.
func (v *Survey) dropAnswered() int {
	v.pending = slices.DeleteFunc(v.pending, func(t *tile) bool { return t.done || t.search.isAnswered() && !v.hasSecrets() })
	return len(v.pending)
}

// onPage bounds calls to the page, whose deadline must not run out while the models work.
func (v *Survey) onPage(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := v.Root.Tab.Bound(ctx, 2*v.Root.Tab.Grace())
	defer cancel()
	return work(ctx)
}

// readView scrolls to focus, unless that is nil, and reads all the tiles that the window then shows.
func (v *Survey) readView(ctx context.Context, focus *tile) error {
	var view *pictures.View
	var shown []*tile
	err := v.onPage(ctx, func(ctx context.Context) (err error) {
		if view, err = v.takeView(ctx, focus); err == nil {
			shown, err = locate(ctx, v.pending, focus, view)
		}
		return err
	})
	if err != nil || len(shown) == 0 {
		return err
	}
	img, err := view.Image()
	if err != nil {
		return err
	}
	return v.Reader.Use(ctx, func(ctx context.Context, reader *ocr.Reader) error {
		r := &viewReader{Survey: v, reader: reader, view: view, img: img}
		return r.read(ctx, shown)
	})
}

func (v *Survey) takeView(ctx context.Context, focus *tile) (*pictures.View, error) {
	if err := v.Camera.EnsureHome(ctx); err != nil || focus == nil {
		return v.Camera.Home, err
	}
	if _, err := focus.picture.Reveal(ctx, focus.index, 0.5); err != nil {
		return nil, err
	}
	return v.Camera.TakeView(ctx)
}

// A viewReader reads the tiles of one view.
type viewReader struct {
	*Survey
	reader *ocr.Reader
	view   *pictures.View
	img    *image.RGBA
}

func (r *viewReader) read(ctx context.Context, tiles []*tile) error {
	found := map[*tile][]sighting{}
	for _, t := range tiles {
		if t.search.isAnswered() && !r.hasSecrets() {
			continue
		}
		var err error
		if found[t], err = r.readTile(ctx, t); err != nil {
			return err
		}
	}
	// Reading takes time, and a chart that was still moving showed values that it does not have.
	var later *image.RGBA
	err := r.onPage(ctx, func(ctx context.Context) error {
		shot, err := r.Camera.Shoot(ctx)
		if err == nil {
			later, err = shot.Image()
		}
		return err
	})
	for _, t := range tiles {
		if sightings, wasRead := found[t]; wasRead && err == nil {
			err = r.record(ctx, t, sightings, later)
		}
	}
	return err
}

// readTile takes the quick way first. The detector is only worth its time if that does not find the text.
func (r *viewReader) readTile(ctx context.Context, t *tile) ([]sighting, error) {
	sheet, err := r.reader.ReadPlain(ctx, r.img.SubImage(t.area).(*image.RGBA), r.view.Scale)
	if err != nil {
		return nil, err
	}
	found, err := r.find(ctx, t, sheet)
	answers := !t.search.EveryMatch && slices.ContainsFunc(found, func(s sighting) bool { return t.search.decides(s.Match) })
	if err != nil || answers && !r.hasSecrets() {
		return found, err
	}
	if err := cmp.Or(r.reader.ReadRest(ctx, sheet), r.hideSecrets(ctx, t, sheet)); err != nil {
		return nil, err
	}
	if found, err = r.find(ctx, t, sheet); err != nil {
		return nil, err
	}
	// A second reading may have spelled a secret in another way.
	return found, r.hideSecrets(ctx, t, sheet)
}
