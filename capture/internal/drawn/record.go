package drawn

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"slices"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/internal/leaf/limits"
)

// record adds to a tile's search the sightings that are still there in a later picture.
func (r *viewReader) record(ctx context.Context, t *tile, found []sighting, later *image.RGBA) error {
	s := t.search
	if (s.Not || s.EveryMatch) && !same(r.img, later, t.area) {
		s.doubt("%s changed while it was read", t.picture.Element)
	}
	slices.SortStableFunc(found, func(a, b sighting) int { return cmp.Or(a.distance-b.distance, cmp.Compare(b.Confidence, a.Confidence)) })
	for _, f := range found {
		f.Element = t.picture.Element
		reading := Reading{f.Match, pictures.Sight{View: r.view, Rect: f.rect.Inset(-1).Intersect(t.area)}}
		switch {
		case f.distance > 0:
			if s.Nearest == nil || f.distance < s.nearestDistance {
				reading.Rendered = false
				s.Nearest, s.nearestDistance = &reading, f.distance
			}
			continue
		case slices.ContainsFunc(s.Readings, func(old Reading) bool { return old.Sight == reading.Sight }):
			continue // a canvas under this one has it
		case len(s.Readings) >= limits.DrawnReadings && !s.decides(f.Match) || len(s.Readings) >= 2*limits.DrawnReadings:
			s.doubt("the text was read in more than %d places; name a target", limits.DrawnReadings)
			continue
		}
		if stays, err := r.stays(ctx, t, f, later); err != nil {
			return err
		} else if !stays {
			s.doubt("%s changed while it was read", t.picture.Element)
			continue
		}
		if err := r.onPage(ctx, func(ctx context.Context) error { return r.noteCovers(ctx, t, &reading) }); err != nil {
			return err
		}
		s.Readings = append(s.Readings, reading)
	}
	return nil
}

// stays reports whether a sighting is in a later picture too. What a video showed counts, although it has moved on.
func (r *viewReader) stays(ctx context.Context, t *tile, f sighting, later *image.RGBA) (bool, error) {
	if t.picture.Video || same(r.img, later, f.rect.Inset(-f.rect.Dy()).Intersect(t.area)) {
		return true, nil
	}
	return r.reader.Shows(ctx, later.SubImage(t.area).(*image.RGBA), f.line)
}

func same(a, b *image.RGBA, r image.Rectangle) bool {
	for y := r.Min.Y; y < r.Max.Y && a.Rect == b.Rect; y++ {
		if from, to := a.PixOffset(r.Min.X, y), a.PixOffset(r.Max.X, y); !bytes.Equal(a.Pix[from:to], b.Pix[from:to]) {
			return false
		}
	}
	return a.Rect == b.Rect
}

// noteCovers records what lies over a reading. The pixels there may be those of a dialog, and not of the target.
func (r *viewReader) noteCovers(ctx context.Context, t *tile, reading *Reading) error {
	var over struct{ Behind, Cover string }
	rect := t.inDocument(reading.Sight.Rect, r.view.Scale)
	err := t.picture.Frame.Ask(ctx, &over, "overPicture", t.picture.ID, rect)
	for f := t.picture.Frame; err == nil && f.Parent != nil && over.Cover == "" && (t.search.Target.IsSet() || t.search.Frame != ""); f = f.Parent {
		var onTop bool
		if onTop, err = frameIsOnTop(ctx, f, reading.Sight); !onTop {
			over.Cover = "something outside its frame"
		}
	}
	if reading.Behind = over.Behind; over.Cover != "" {
		reading.Seen, reading.Why = false, "covered by "+over.Cover
		reading.Doubt = "it was read where " + over.Cover + " lies over " + reading.Element
	}
	return err
}

func frameIsOnTop(ctx context.Context, f *page.Frame, sight pictures.Sight) (bool, error) {
	windows, err := page.Windows(ctx, f.Parent)
	if err != nil {
		return false, err
	}
	rect := (&tile{window: windows[f.Parent]}).inDocument(sight.Rect, sight.View.Scale)
	var onTop [1]bool
	err = f.Parent.Ask(ctx, &onTop, "framesOnTop", []map[string]any{{"index": f.Index, "x": rect[0] + rect[2]/2, "y": rect[1] + rect[3]/2}})
	return onTop[0], err
}
