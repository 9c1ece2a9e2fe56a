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

// decide records what the pictures show of some spots.
func (e *Examiner) decide(ctx context.Context, spots []*spot, trio pixels.Trio) error {
	painted, err := e.paintedBoxes(ctx, spots, trio)
	if err != nil {
		return err
	}
	for _, s := range spots {
		var place image.Rectangle
		switch {
		case s.BlurredBy != "":
			s.piece.fault = pixels.Blurred
		case !s.isBox():
			place = e.decideText(s, trio)
		case !painted[s]:
			s.piece.fault = pixels.Blank
		case e.isEmptyShell(s, trio):
			s.candidate.shell = &shell{pictures.Sight{View: e.view, Rect: s.bounds().Pixels(e.view.Scale)}, s.Content.Lacking}
		default:
			s.piece.seen, place = true, s.bounds().Pixels(e.view.Scale)
		}
		e.record(s, place)
	}
	return nil
}

// record notes the place in which more of a spot has been seen. It is empty if none has.
func (e *Examiner) record(s *spot, place image.Rectangle) {
	c := s.candidate
	if place.Empty() {
		if e.position == homePosition && s.Kind != "label" {
			c.Missed = &pictures.Sight{View: e.view, Rect: s.bounds().Pixels(e.view.Scale)}
		}
		return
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
}

// decideText returns the place of the units that are seen for the first time.
func (e *Examiner) decideText(s *spot, trio pixels.Trio) (place image.Rectangle) {
	piece, scale := s.piece, e.view.Scale
	if len(piece.shown) != len(s.Units) {
		piece.shown = make([]bool, len(s.Units))
	}
	style := pixels.Style{Tinted: s.Tinted, Outlined: s.Outlined}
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
