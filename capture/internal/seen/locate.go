package seen

import (
	"context"
	"image"
	"maps"
	"slices"

	"browserproof/capture/internal/page"
)

// A spot is a piece that is not seen yet, and where it is in the tab's window.
type spot struct {
	candidate *Candidate
	piece     *piece
	location
	// clip is the part of the window that the piece's document can paint.
	clip page.Rect
}

// location is what the observer says of a piece. Units is empty if the piece is outside the window.
type location struct {
	// Gone is true if the piece is no longer in the page.
	Gone bool
	// Kind is "text" for characters of a text node, "label" for text that can only be marked whole, or "box" for an element.
	Kind   string
	Hidden *page.Concealment
	Units  []struct {
		Rect  page.Rect
		Emoji bool
		// Ink is set for a character that no highlight reaches, and InkBelow for one that may lie below Rect.
		Ink, InkBelow float64
	}
	// Content says where an element must show some detail to be more than an empty shell.
	Content *content
	// Spill is how far beyond Units hiding an element may change the picture, as its shadow does.
	Spill float64
	// Ink is how many pixels a label's letters should cover.
	Ink float64
	// Outlined is true for text with a shadow or a stroke.
	Outlined bool
	page.Effects
}

func (s *spot) isBox() bool { return s.Kind == "box" }

// bounds is the rectangle around the spot's units, within its document's part of the window.
func (s *spot) bounds() page.Rect {
	var all image.Rectangle
	for _, unit := range s.Units {
		all = all.Union(unit.Rect.Intersect(s.clip).Pixels(1))
	}
	return page.Rect{float64(all.Min.X), float64(all.Min.Y), float64(all.Dx()), float64(all.Dy())}
}

func spotsOf(candidates []*Candidate) (spots []*spot) {
	for _, c := range candidates {
		for _, piece := range c.pieces {
			if !piece.seen {
				spots = append(spots, &spot{candidate: c, piece: piece})
			}
		}
	}
	return spots
}

// locate fills in where spots are. With atRest, it first waits for their animations to end.
func locate(ctx context.Context, spots []*spot, atRest bool) error {
	groups := byFrame(spots)
	for f, group := range groups {
		var found []location
		if err := f.Ask(ctx, &found, "locate", pieceIDs(group), atRest); err != nil {
			return err
		}
		for i, s := range group {
			s.location = found[i]
		}
	}
	windows, err := page.Windows(ctx, slices.Collect(maps.Keys(groups))...)
	if err != nil {
		return err
	}
	for _, s := range spots {
		window := windows[s.piece.Frame]
		s.clip, s.Effects, s.Ink = window.Clip, s.Within(window.Effects), s.Ink*window.Scale*window.Scale
		s.Spill *= window.Scale
		for i := range s.Units {
			s.Units[i].Rect = window.Place(s.Units[i].Rect)
			s.Units[i].Ink *= window.Scale * window.Scale
			s.Units[i].InkBelow *= window.Scale * window.Scale
		}
		for i := 0; s.Content != nil && i < len(s.Content.Rects); i++ {
			s.Content.Rects[i] = window.Place(s.Content.Rects[i])
		}
	}
	return nil
}

func byFrame(spots []*spot) map[*page.Frame][]*spot {
	groups := map[*page.Frame][]*spot{}
	for _, s := range spots {
		groups[s.piece.Frame] = append(groups[s.piece.Frame], s)
	}
	return groups
}

func pieceIDs(spots []*spot) []int {
	ids := make([]int, len(spots))
	for i, s := range spots {
		ids[i] = s.piece.ID
	}
	return ids
}
