package ocr

import (
	"image"
	"math"
	"slices"
)

// The detector misses much of what is small, turned or alone, and takes a second for a window. Text on a
// plain background, which is most that programs draw, is found more surely from its edges.

// Sizes in CSS pixels. Text larger than tallestSeed is left to the detector.
const (
	lowestSeed  = 5.5
	tallestSeed = 60
	// shortestRule is the length from which a straight edge is of a bar or a rule, and not of a letter.
	shortestRule = 48
)

// A seed is a place where there may be text. Reading starts there, and goes on to the ends of the line.
type seed struct {
	box
	points []point
	// parts are the level seeds that a turned one was put together from.
	parts []*seed
}

func newSeed(points []point) *seed {
	// Text that is level, or upright, fits that box nearly as closely as any other.
	area := func(b box) float64 { return (b.length + 1) * (b.height + 1) }
	best := boxAround(points, 0)
	for limit, angle := area(best)/1.2, -87.0; angle < 0 && min(best.length, best.height) > lowestSeed; angle += 3 {
		if b := boxAround(points, degrees(angle)); area(b) < limit && max(b.length, b.height) > 1.4*min(b.length, b.height) {
			best, limit = b, area(b)
		}
	}
	switch {
	case best.angle == 0 && best.height > 1.5*best.length && best.height > 2.5*lowestSeed && best.length > lowestSeed:
		best = box{best.centre, -math.Pi / 2, best.height, best.length}
	case best.angle != 0 && best.height > best.length:
		best = box{best.centre, best.angle + math.Pi/2, best.height, best.length}
	}
	return &seed{box: best, points: points}
}

// seedsIn returns the seeds of a picture, the longest first.
func seedsIn(img *image.RGBA, scale float64) []*seed {
	var pieces []*seed
	for _, b := range edgesIn(img, round(shortestRule*scale)).blobs(0.5) {
		if len(b.pixels) < 8 || len(b.pixels) > round(20_000*scale*scale) {
			continue
		}
		s := newSeed(b.points())
		isStroke := min(s.height, s.length) < lowestSeed*scale && max(s.height, s.length) > 22*scale
		if !isStroke && s.height < tallestSeed*scale && float64(len(b.pixels)) > 0.2*s.length*s.height {
			pieces = append(pieces, s)
		}
	}
	seeds := slices.DeleteFunc(link(link(pieces, areSideBySide), areTurnedNeighbours), func(s *seed) bool {
		return s.height < lowestSeed*scale || s.height > 2*tallestSeed*scale || s.isHollow()
	})
	slices.SortStableFunc(seeds, func(a, b *seed) int { return round(b.length - a.length) })
	return seeds
}

// edgesIn marks the pixels on either side of a sharp edge, unless that edge is long and straight.
func edgesIn(img *image.RGBA, rule int) plane {
	const sharp = 3 * 26
	edges, r := newPlane(img.Rect), img.Rect
	// scan goes along a row or a column, and compares each pixel with the one across from it.
	scan := func(from, along, across image.Point) {
		run, last := 0, 0
		for p := from; ; p = p.Add(along) {
			step := 0
			if q := p.Add(across); p.In(r) {
				step = brightness(img.RGBAAt(q.X, q.Y)) - brightness(img.RGBAAt(p.X, p.Y))
			}
			sign := step / max(sharp, step, -step)
			for ; sign != last && run > 0; run-- {
				if run >= rule {
					run = 0
					break
				}
				q := p.Sub(along.Mul(run))
				edges.set(q.X, q.Y, 1)
				edges.set(q.X+across.X, q.Y+across.Y, 1)
			}
			if last, run = sign, run+sign*sign; !p.In(r) {
				return
			}
		}
	}
	for y := r.Min.Y; y < r.Max.Y-1; y++ {
		scan(image.Pt(r.Min.X, y), image.Pt(1, 0), image.Pt(0, 1))
	}
	for x := r.Min.X; x < r.Max.X-1; x++ {
		scan(image.Pt(x, r.Min.Y), image.Pt(0, 1), image.Pt(1, 0))
	}
	return edges
}

// maxPieces bounds the work of linking. A picture with more is a photograph, which the detector reads better.
const maxPieces = 3000

// link makes one seed of each chain of seeds that belong together.
func link(seeds []*seed, belong func(a, b *seed) bool) (linked []*seed) {
	seeds = slices.Clone(seeds[:min(len(seeds), maxPieces)])
	for len(seeds) > 0 {
		chain := []*seed{seeds[0]}
		seeds = seeds[1:]
		var points []point
		for i := 0; i < len(chain); i++ {
			points = append(points, chain[i].points...)
			seeds = slices.DeleteFunc(seeds, func(s *seed) bool {
				a := chain[i]
				if reach := a.length + s.length + a.height + s.height; math.Abs(a.centre.x-s.centre.x) > reach || math.Abs(a.centre.y-s.centre.y) > reach || !belong(a, s) {
					return false
				}
				chain = append(chain, s)
				return true
			})
		}
		whole := chain[0]
		if len(chain) > 1 {
			if whole = newSeed(points); whole.angle != 0 {
				whole.parts = chain
			}
		}
		linked = append(linked, whole)
	}
	return linked
}

// areSideBySide reports whether two seeds are level neighbours, as the letters and words of a line are.
func areSideBySide(a, b *seed) bool {
	r, s := a.bounds(), b.bounds()
	low, high := min(r.Dy(), s.Dy()), max(r.Dy(), s.Dy())
	shared, gap := min(r.Max.Y, s.Max.Y)-max(r.Min.Y, s.Min.Y), max(r.Min.X, s.Min.X)-min(r.Max.X, s.Max.X)
	return a.isCompactOrLevel() && b.isCompactOrLevel() && 10*shared >= 7*low && 2*gap <= high && high < 4*low
}

func (s *seed) isCompactOrLevel() bool { return s.angle == 0 || s.length < 2*s.height }

// areTurnedNeighbours reports whether two seeds, of which neither is a level word, lie close in any direction.
func areTurnedNeighbours(a, b *seed) bool {
	if a.angle == 0 && a.length > 2*a.height || b.angle == 0 && b.length > 2*b.height {
		return false
	}
	if b.length > a.length {
		a, b = b, a
	}
	reach := a.box
	if reach.length += a.height; a.length < 2*a.height {
		reach.height += a.height
	}
	return slices.ContainsFunc(b.points, reach.holds)
}

// isHollow reports whether a long seed has next to no edges in its middle, as the sample of a legend has.
func (s *seed) isHollow() bool {
	middle := box{s.centre, s.angle, s.length - s.height, s.height / 3}
	return s.length > 2*s.height && s.shareIn(middle.holds)*float64(len(s.points)) < 0.08*middle.length*middle.height
}

// shareIn returns the share of the seed's points that are in some place.
func (s *seed) shareIn(holds func(point) bool) (share float64) {
	for _, p := range s.points {
		if holds(p) {
			share += 1 / float64(len(s.points))
		}
	}
	return share
}

// roomy returns the seed's box with the room around its letters that a detector's box has.
func (s *seed) roomy() box { return s.grown(0.14 * s.height) }

// isPlain reports whether much of a box has one colour, as the background of a label has and a photograph has not.
func isPlain(img *image.RGBA, b box) bool {
	paper, colours, plain := brightness(background(img, b)), samplesIn(img, b), 0
	for _, c := range colours {
		if off := brightness(c) - paper; max(off, -off) < 3*6 {
			plain++
		}
	}
	return 100*plain > 35*len(colours)
}
