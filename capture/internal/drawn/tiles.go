package drawn

import (
	"context"
	"image"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/ocr"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
)

// A tile is a part of a picture that fits the window.
type tile struct {
	search  *Search
	picture Picture
	index   int
	done    bool

	// These are set for the view in which it is read, in that view's pixels. area is the
	// part that is read, whole the picture's box, and overlaps the parts that other tiles have too.
	area, whole image.Rectangle
	overlaps    []image.Rectangle
	window      page.Window
}

func tilesOf(searches []*Search) (all []*tile) {
	for _, s := range searches {
		for _, p := range s.Pictures {
			for i := range p.Tiles {
				all = append(all, &tile{search: s, picture: p, index: i})
			}
		}
	}
	return all
}

// A place is what the observer says of where a picture is, in its own document's window.
type place struct {
	Box, Shown page.Rect
	Tiles      []struct {
		Rect page.Rect
		// UnderBar is true if something that is fixed to the window lies over it.
		UnderBar bool
	}
	Hidden, Loading bool
}

// locate returns the tiles that a view shows whole, and marks them as done. The focus is done with however little of it shows.
func locate(ctx context.Context, tiles []*tile, focus *tile, view *pictures.View) (shown []*tile, err error) {
	windows, places, err := placesOf(ctx, tiles)
	if err != nil {
		return nil, err
	}
	for _, t := range tiles {
		at, window := places[t.picture.Frame][t.picture.ID], windows[t.picture.Frame]
		if len(at.Tiles) != t.picture.Tiles {
			return nil, engine.ErrChanged
		}
		own := window.Place(at.Tiles[t.index].Rect)
		visible := own.Intersect(window.Place(at.Shown)).Intersect(window.Clip)
		if isClear := visible.Near(own) && !at.Tiles[t.index].UnderBar && !at.Hidden; !isClear && t != focus {
			continue
		}
		t.done, t.window, t.whole = true, window, window.Place(at.Box).Pixels(view.Scale)
		t.area = visible.Pixels(view.Scale).Intersect(image.Rectangle{Max: view.Size})
		for i, other := range at.Tiles {
			if i != t.index {
				t.overlaps = append(t.overlaps, window.Place(other.Rect).Pixels(view.Scale).Intersect(t.area))
			}
		}
		if at.Loading {
			t.search.doubt("%s has not loaded yet", t.picture.Element)
		}
		if t.picture.Frame.Parent != nil && !visible.Empty() && !visible.Near(own) {
			t.search.doubt("%s does not fit the window, and only a part of it was read", t.picture.Element)
		}
		if !at.Hidden && window.Opacity > 0 && min(t.area.Dx(), t.area.Dy()) > 4 {
			shown = append(shown, t)
		}
	}
	return shown, nil
}

func placesOf(ctx context.Context, tiles []*tile) (map[*page.Frame]page.Window, map[*page.Frame]map[int]place, error) {
	pieces := map[*page.Frame][]int{}
	var frames []*page.Frame
	for i, t := range tiles {
		if f := t.picture.Frame; i == 0 || !t.picture.Is(tiles[i-1].picture.Piece) {
			pieces[f], frames = append(pieces[f], t.picture.ID), append(frames, f)
		}
	}
	places := map[*page.Frame]map[int]place{}
	for f, ids := range pieces {
		var found []place
		if err := f.Ask(ctx, &found, "picturePlaces", ids); err != nil {
			return nil, nil, err
		}
		places[f] = map[int]place{}
		for i, id := range ids {
			places[f][id] = found[i]
		}
	}
	windows, err := page.Windows(ctx, frames...)
	return windows, places, err
}

// charsOf returns a line's characters, with those in doubt that the tile's edge may have cut or parted from
// their neighbours. It returns nil for a cut line that another tile shows better.
func (t *tile) charsOf(l *ocr.Line) []ocr.Char {
	bounds := ocr.Bounds(l.Chars)
	reach := min(bounds.Dx(), bounds.Dy())
	// Nothing lies beyond the picture's own edges, so text may stand right beside those.
	safe := t.whole.Inset(-1)
	if t.area.Min.X > t.whole.Min.X+1 {
		safe.Min.X = t.area.Min.X + reach
	}
	if t.area.Max.X < t.whole.Max.X-1 {
		safe.Max.X = t.area.Max.X - reach
	}
	if t.area.Min.Y > t.whole.Min.Y+1 {
		safe.Min.Y = t.area.Min.Y + reach/3 + 1
	}
	if t.area.Max.Y < t.whole.Max.Y-1 {
		safe.Max.Y = t.area.Max.Y - reach/3 - 1
	}
	if bounds.In(safe) {
		return l.Chars
	}
	for _, shared := range t.overlaps {
		if bounds.Intersect(t.area).In(shared) && 2*reach < min(shared.Dx(), shared.Dy()) {
			return nil
		}
	}
	return ocr.Doubted(l.Chars, func(c ocr.Char) bool { return !c.Box.In(safe) })
}

// inDocument turns a rectangle of a view into one of the window of the tile's own document.
func (t *tile) inDocument(r image.Rectangle, scale float64) page.Rect {
	w := t.window
	return page.Rect{
		(float64(r.Min.X)/scale - w.Box[0]) / w.Scale, (float64(r.Min.Y)/scale - w.Box[1]) / w.Scale,
		float64(r.Dx()) / scale / w.Scale, float64(r.Dy()) / scale / w.Scale,
	}
}
