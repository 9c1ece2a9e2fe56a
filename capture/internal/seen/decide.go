package seen

import (
	"cmp"
	"context"
	"image"
	"slices"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/pixels"
)

// decide records what three pictures show of one spot.
func (e *Examiner) decide(ctx context.Context, s *spot, trio pixels.Trio) (err error) {
	c := s.candidate
	var place image.Rectangle
	switch {
	case s.BlurredBy != "":
		s.piece.fault = pixels.Blurred
	case s.isBox():
		place, err = e.decideBox(ctx, s, trio)
	default:
		place = e.decideText(s, trio)
	}
	if place.Empty() {
		if e.position == homePosition && s.Kind != "label" {
			c.Missed = &pictures.Sight{View: e.view, Rect: s.bounds().Pixels(e.view.Scale)}
		}
		return err
	}
	c.scrolls = 0
	e.SawFloating = e.SawFloating || s.Floating
	if last := len(c.Sights) - 1; last >= 0 && c.Sights[last].View == e.view {
		c.Sights[last].Rect = c.Sights[last].Rect.Union(place)
	} else {
		c.Sights = append(c.Sights, pictures.Sight{View: e.view, Rect: place})
	}
	if !slices.ContainsFunc(c.pieces, func(piece *piece) bool { return !piece.seen }) {
		c.accept()
	} else if shown, all := c.shownCharacters(); all > 0 {
		c.Match.Mostly = 5*shown >= 4*all
	}
	return err
}

// decideText returns the place of the units that are seen for the first time.
func (e *Examiner) decideText(s *spot, trio pixels.Trio) (place image.Rectangle) {
	piece, scale := s.piece, e.view.Scale
	if len(piece.shown) != len(s.Units) {
		piece.shown = make([]bool, len(s.Units))
	}
	style := pixels.Style{Tinted: s.Tinted, Outlined: s.Outlined, Scale: scale}
	piece.fault = ""
	for i, unit := range s.Units {
		if piece.shown[i] || unit.Rect.Intersect(s.clip).Empty() {
			continue
		}
		var sighting pixels.Sighting
		if ink := s.Ink + unit.Ink; ink > 0 {
			sighting = trio.Label(unit.Rect.Intersect(s.clip).Pixels(scale), ink*scale*scale, style)
		} else {
			sighting = trio.Character(unit.Rect.Pixels(scale), unit.Emoji, style)
		}
		if sighting.Fault != "" && unit.InkBelow > 0 {
			strip := page.Rect{unit.Rect[0], unit.Rect[1] + unit.Rect[3] - 2, unit.Rect[2], 2 + unit.Rect[3]/4}
			if below := trio.Label(strip.Intersect(s.clip).Pixels(scale), 0.6*unit.InkBelow*scale*scale, style); below.Fault == "" {
				sighting = below
			}
		}
		if sighting.StrayInk {
			piece.strayInk++
		}
		if piece.fault = cmp.Or(piece.fault, sighting.Fault); sighting.Fault == "" {
			piece.shown[i], place = true, place.Union(sighting.Place)
			piece.dimmed = piece.dimmed || sighting.Strength < 0.9*s.Opacity
		}
	}
	piece.seen = !slices.Contains(piece.shown, false)
	return place
}

// decideBox returns the place of an element if hiding it changed the picture.
func (e *Examiner) decideBox(ctx context.Context, s *spot, trio pixels.Trio) (image.Rectangle, error) {
	f, scale := s.candidate.frame(), e.view.Scale
	s.piece.fault = pixels.Blank
	for _, unit := range s.Units {
		trace := trio.Element(unit.Rect.Pixels(scale), s.clip.Pixels(scale))
		seen := trace.Clear && !trace.Restless && !trace.Sliver
		// A faint change may be the element through a veil, a restless one something else
		// that moves, and a sliver either its underline or all that a shut box leaves of it.
		if !seen && (trace.Clear || trace.Slight && s.Opacity > 0.5) {
			var err error
			if seen, err = e.onTop(ctx, f, s.piece, trace.Point); err != nil {
				return image.Rectangle{}, err
			}
		}
		if seen && e.isEmptyShell(s, trio) {
			s.candidate.shell = &shell{pictures.Sight{View: e.view, Rect: s.bounds().Pixels(scale)}, s.Content.Lacking}
			break
		} else if seen {
			s.piece.seen = true
			return s.bounds().Pixels(scale), nil
		}
	}
	return image.Rectangle{}, nil
}

// onTop rewindows whether nothing that paints lies over a piece at a point of the picture, in any document.
func (e *Examiner) onTop(ctx context.Context, f *page.Frame, piece *piece, at image.Point) (top bool, err error) {
	windows, err := page.Windows(ctx, f)
	if err != nil {
		return false, err
	}
	ask := func(f *page.Frame, method string, index int) error {
		window := windows[f]
		x, y := (float64(at.X)+0.5)/e.view.Scale, (float64(at.Y)+0.5)/e.view.Scale
		return f.Ask(ctx, &top, method, index, (x-window.Box[0])/window.Scale, (y-window.Box[1])/window.Scale)
	}
	for err = ask(f, "onTop", piece.ID); err == nil && top && f.Parent != nil; f = f.Parent {
		err = ask(f.Parent, "frameOnTop", f.Index)
	}
	return top, err
}
