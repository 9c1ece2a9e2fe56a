package ocr

import (
	"image"
	"math"
	"slices"
)

const (
	// boxRows is the height to which a line's box is zoomed. Its strip has half as much again, to show what is around it.
	boxRows   = 48
	stripRows = 72
	// inkLevel is the value above which a pixel of a strip is ink.
	inkLevel = 0.36
)

// A strip is a line of text, upright and zoomed, with its ink sorted into glyphs.
type strip struct {
	// uncrowded is ink without the lines above and below.
	ink, uncrowded plane
	// frame is where the strip lies in the picture, and zoom how many of its pixels make one of the picture's.
	frame box
	zoom  float64
	// top is the first row of the tallest letters, and baseline the first row under those that stand on the line.
	top, baseline int
	// glyphs are in order from the left.
	glyphs []*glyph
}

// A glyph is a blob of ink with what lies above and below it. It may be several letters that touch.
type glyph struct {
	blob
	// foreign is true for the part of something larger, such as a curve, that runs through the line.
	foreign bool
}

func (s *strip) size() float64 { return float64(s.baseline - s.top) }

// inPicture returns where a rectangle of the strip lies in the picture.
func (s *strip) inPicture(r image.Rectangle) box {
	b := boxOf(r)
	centre := s.frame.at(b.centre.x/s.zoom-s.frame.length/2, b.centre.y/s.zoom-s.frame.height/2)
	return box{centre, s.frame.angle, b.length / s.zoom, b.height / s.zoom}
}

// cutStrip returns the line in a box, or nil if it has no letters. The line may run on beyond the box.
func cutStrip(img *image.RGBA, b box) *strip {
	p := paperOf(img, b)
	if p.contrast < leastContrast {
		return nil
	}
	zoom := boxRows / b.height
	for margin := 3 * boxRows / 2; ; margin *= 4 {
		columns := round(b.length*zoom) + 2*margin
		s := &strip{frame: box{b.centre, b.angle, float64(columns) / zoom, stripRows / zoom}, zoom: zoom}
		s.ink = p.inkIn(img, s.frame, zoom)
		blobs, core := s.ink.blobs(inkLevel), image.Rect(margin+boxRows/5, 0, columns-margin-boxRows/5, stripRows)
		if !s.findBaseline(blobs, core) {
			return nil
		}
		s.findGlyphs(blobs, core)
		if len(s.glyphs) == 0 {
			return nil
		}
		// Beyond the picture there is no ink, so this ends.
		if s.glyphs[0].Min.X > boxRows && s.glyphs[len(s.glyphs)-1].Max.X < columns-boxRows {
			s.uncrowded = s.withoutOtherLines(blobs)
			return s
		}
	}
}

func leavesStrip(b *blob) bool { return b.Min.Y == 0 || b.Max.Y == stripRows }

// isBlock reports whether a blob is too solid for a letter, as a terminal's cursor or a legend's sample is.
func isBlock(b *blob) bool {
	return b.Dx() > boxRows/4 && b.Dy() > boxRows/3 && 100*len(b.pixels) > 93*b.Dx()*b.Dy()
}

// findBaseline measures the letters in the core of the strip, and reports whether there are any.
func (s *strip) findBaseline(blobs []*blob, core image.Rectangle) bool {
	var extent image.Rectangle
	// More ink ends at the baseline than at any other row near it, by whole blobs and by their columns.
	var ending [stripRows + 2]int
	endsAt := func(y, columns int) {
		ending[y-1], ending[y], ending[y+1] = ending[y-1]+columns, ending[y]+2*columns, ending[y+1]+columns
	}
	lowest := map[int]int{}
	for _, b := range blobs {
		if b.Overlaps(core) && !leavesStrip(b) && !isBlock(b) && b.Dy() >= boxRows/5 && math.Abs(b.middle().y-stripRows/2) < 0.27*boxRows {
			extent = extent.Union(b.Rectangle)
			endsAt(b.Max.Y, min(b.Dx(), b.Dy())/2)
			for _, p := range b.pixels {
				lowest[p.X] = max(lowest[p.X], p.Y+1)
			}
		}
	}
	for _, y := range lowest {
		endsAt(y, 1)
	}
	s.top, s.baseline = extent.Min.Y, extent.Max.Y
	for y := extent.Max.Y; y > extent.Max.Y-extent.Dy()*4/10; y-- {
		if ending[y] > ending[s.baseline] {
			s.baseline = y
		}
	}
	return !extent.Empty()
}

// findGlyphs gathers the ink of the core, and all that follows on from it.
func (s *strip) findGlyphs(blobs []*blob, core image.Rectangle) {
	all := s.stack(s.inLine(blobs))
	first := slices.IndexFunc(all, func(g *glyph) bool { return g.Overlaps(core) && !g.foreign })
	if first < 0 {
		return
	}
	last := first
	for i, g := range all {
		if g.Overlaps(core) && !g.foreign {
			last = i
		}
	}
	for first > 0 && !all[first].foreign && s.followsOn(all[first-1], all[first].Min.X-all[first-1].Max.X) {
		first--
	}
	for last+1 < len(all) && !all[last].foreign && s.followsOn(all[last+1], all[last+1].Min.X-all[last].Max.X) {
		last++
	}
	s.glyphs = all[first : last+1]
}

// followsOn reports whether a glyph at some distance from the end of a line may belong to it. The widest space is that of a terminal.
func (s *strip) followsOn(g *glyph, gap int) bool {
	if g.foreign {
		return float64(gap) < 0.25*s.size()
	}
	return float64(gap) < 1.5*s.size()
}

// inLine returns the blobs that are part of the line, and the parts of others that reach into it.
func (s *strip) inLine(blobs []*blob) (glyphs []*glyph) {
	top, baseline, size := float64(s.top), float64(s.baseline), s.size()
	for _, b := range blobs {
		y := b.middle().y
		isRule := float64(b.Dx()) > 1.7*size && float64(b.Dy()) < 0.4*size
		switch {
		case isBlock(b), len(b.pixels) < 3:
		case !leavesStrip(b) && !isRule && y > top-0.5*size && y < baseline+0.3*size && float64(b.Max.Y) < baseline+0.55*size:
			glyphs = append(glyphs, &glyph{blob: *b})
		default:
			inside := newPlane(b.Intersect(image.Rect(b.Min.X, s.top+2, b.Max.X, s.baseline-1)))
			for _, p := range b.pixels {
				if p.In(inside.Rectangle) {
					inside.set(p.X, p.Y, 1)
				}
			}
			for _, part := range inside.blobs(0) {
				glyphs = append(glyphs, &glyph{*part, true})
			}
		}
	}
	return glyphs
}

// stack joins each blob to the larger one above or below it: an accent to its letter, or the dots of a colon.
func (s *strip) stack(parts []*glyph) (glyphs []*glyph) {
	slices.SortStableFunc(parts, func(a, b *glyph) int { return b.Dy() - a.Dy() })
	for _, part := range parts {
		var under *glyph
		most := 0.45 * float64(part.Dx())
		if float64(part.Max.Y) < float64(s.baseline)-0.68*s.size() && float64(part.Dx()) < 0.3*s.size() && part.Dy() <= part.Dx()+1 {
			most = -0.1 * s.size() // The dots of ï lie beside its stem.
		} else if float64(part.Max.Y) < float64(s.baseline)-0.68*s.size() {
			most = 0.15 * float64(part.Dx())
		}
		for _, g := range glyphs {
			if shared := float64(min(g.Max.X, part.Max.X) - max(g.Min.X, part.Min.X)); shared > most {
				under, most = g, shared
			}
		}
		switch {
		case under != nil:
			under.Rectangle, under.pixels, under.foreign = under.Union(part.Rectangle), slices.Concat(under.pixels, part.pixels), under.foreign || part.foreign
		case part.Max.Y > s.top: // What floats above the line over no letter is of the line above.
			glyphs = append(glyphs, part)
		}
	}
	slices.SortFunc(glyphs, func(a, b *glyph) int { return a.Min.X + a.Max.X - b.Min.X - b.Max.X })
	return glyphs
}

// extent is the rectangle of the line from its first glyph to its last, and from its top to its baseline.
func (s *strip) extent() image.Rectangle {
	return image.Rect(s.glyphs[0].Min.X, s.top, s.glyphs[len(s.glyphs)-1].Max.X, s.baseline)
}

// straightened returns a slanted box at the angle at which its letters line up best. The detector's is some degrees off.
func straightened(img *image.RGBA, b box) box {
	if math.Abs(math.Sin(2*b.angle)) < 1e-6 {
		return b
	}
	s := cutStrip(img, b)
	if s == nil {
		return b
	}
	middle, best, bestTurn := boxOf(s.extent()).centre.x, 0.0, 0.0
	for turn := degrees(-12); turn <= degrees(12); turn += degrees(0.5) {
		var rows [3 * stripRows]float64
		slope := math.Tan(turn)
		for _, g := range s.glyphs {
			for _, p := range g.pixels {
				y := min(max(stripRows+float64(p.Y)-(float64(p.X)-middle)*slope, 0), 3*stripRows-2)
				whole, part := math.Modf(y)
				rows[int(whole)] += (1 - part) * s.ink.at(p.X, p.Y)
				rows[int(whole)+1] += part * s.ink.at(p.X, p.Y)
			}
		}
		var sharpness float64
		for y := 3; y < len(rows); y++ {
			sharpness += (rows[y] - rows[y-3]) * (rows[y] - rows[y-3])
		}
		if sharpness > best {
			best, bestTurn = sharpness, turn
		}
	}
	b.angle += bestTurn
	return b
}
