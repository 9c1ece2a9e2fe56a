package pixels

import (
	"image"
	"math"
	"slices"
)

// A Trio is three pictures of one window. Plain is the page as it is. In Bright, the
// text in question is green on magenta and the elements are hidden. In Dark, the
// text is black on black and the elements are back.
//
// Dark may be nil. Then text is seen only if it takes the mark's exact colours and
// Plain has the very same shapes, and every element counts as restless.
type Trio struct {
	Plain, Bright, Dark *image.RGBA
	// Scale is the number of the pictures' pixels to a CSS pixel.
	Scale float64
}

// step is a CSS pixel in whole pixels of the pictures, and at least one. What is judged by
// counting pixels or comparing neighbours goes by it, so that a denser screen gives the same answer.
func (t Trio) step() int { return max(1, int(math.Round(t.Scale))) }

// A Fault is why the pixels do not show something; "" if they do.
type Fault string

// The faults.
const (
	Unpainted Fault = "it is not painted where it is laid out"
	Blurred   Fault = "it is blurred"
	Faint     Fault = "it has no contrast with its background"
	Tiny      Fault = "it is too small to read"
	Blank     Fault = "it paints nothing"
)

const (
	// follows is how far a pixel must change with the marks, of 255, to count as reached by them.
	follows = 20
	// legible is the least difference between ink and ground, of 255: #e3e3e3 on white.
	legible = 28
)

// A Style is what the page's styles say about some text.
type Style struct {
	// Tinted means that a filter or a blend changes the marks' colours.
	Tinted bool
	// Outlined means that a shadow or a stroke may be all that shows its shape.
	Outlined bool
}

// A Sighting is what the pictures say about some text.
type Sighting struct {
	Fault Fault
	// Strength is the share of its light that reaches the screen.
	Strength float64
	// Place is where it is.
	Place image.Rectangle
	// StrayInk is true if the plain picture has marks in the character's box that are not its own.
	StrayInk bool
}

func (t Trio) change(p image.Point) colour {
	switch {
	case t.Dark != nil:
		return at(t.Bright, p).minus(at(t.Dark, p))
	case t.bare(p):
		return at(t.Bright, p)
	}
	return colour{}
}

// bare reports whether a pixel is a mix of the mark's green and magenta alone, as it was not before.
func (t Trio) bare(p image.Point) bool {
	c := at(t.Bright, p)
	return math.Abs(c[0]-c[2]) <= 2 && math.Abs(c[0]+c[1]-255) <= 2 && c != at(t.Plain, p)
}

func (t Trio) allBare(r image.Rectangle) bool {
	for p := range points(r) {
		if !t.bare(p) {
			return false
		}
	}
	return true
}

// Character examines the box of one character. The middle of the box must
// follow the marks, a sharp glyph must show in it, and the plain picture must
// have that glyph in another colour than its ground.
func (t Trio) Character(box image.Rectangle, emoji bool, style Style) Sighting {
	s := Sighting{Fault: Unpainted, Place: box.Intersect(t.Plain.Rect)}
	// Lines may overlap and boxes may trim the margins of a line, so only its middle has to show.
	core := image.Rect(box.Min.X+box.Dx()/5, box.Min.Y+box.Dy()*3/10, box.Max.X-box.Dx()/5, box.Max.Y-box.Dy()/4)
	if float64(max(box.Dx(), box.Dy())) < 6*t.Scale || core.Empty() {
		s.Fault = Tiny
		return s
	}
	if !core.In(t.Plain.Rect) || t.Dark == nil && (style.Tinted || emoji || !t.allBare(core.Union(s.Place.Inset(1)))) {
		return s
	}
	ground, ok := t.ground(s.Place, style)
	if !ok {
		return s
	}
	s.Strength = ground.size() / 255
	if emoji && t.reached(s.Place) > 0.1 && t.sharpness(core) >= legible {
		s.Fault = "" // its own colours do not follow the marks
		return s
	}
	if t.reached(core) < 0.8 {
		return s
	}
	green := colour{0, ground.size(), 0}
	inkAt := func(p image.Point) float64 {
		change := t.change(p)
		switch {
		case change.size() < ground.size()/4:
			return -1
		case style.Tinted:
			return min(1, 2*change.minus(ground).size()/ground.size())
		}
		return change[1] / green[1]
	}
	s.Fault = t.glyph(s.Place, style, inkAt)
	// Without the dark picture, a glyph is only accepted if it explains all that is in its box.
	s.StrayInk = s.Fault == "" && t.Dark != nil && t.hasStrayInk(s.Place, inkAt)
	return s
}

// ground returns how the marks change the background of a box. Something that
// merely moves over the box does not turn it magenta.
func (t Trio) ground(box image.Rectangle, style Style) (colour, bool) {
	var channels [3][]float64
	for p := range points(box) {
		c := t.change(p)
		magenta := min(c[0], c[2]) > 3*math.Abs(c[1]) && math.Abs(c[0]-c[2]) < c.size()/4
		if c.size() >= follows && (magenta || style.Tinted) {
			for i := range channels {
				channels[i] = append(channels[i], c[i])
			}
		}
	}
	if len(channels[0])*12 < box.Dx()*box.Dy() {
		return colour{}, false
	}
	var median colour
	for i, values := range channels {
		slices.Sort(values)
		median[i] = values[len(values)/2]
	}
	return median, median.size() >= follows
}

// reached is the share of r that follows the marks.
func (t Trio) reached(r image.Rectangle) float64 {
	n := 0
	for p := range points(r) {
		if t.change(p).size() >= follows/2 {
			n++
		}
	}
	return float64(n) / float64(r.Dx()*r.Dy())
}

// sharpness is the largest step between neighbours in the plain picture.
func (t Trio) sharpness(r image.Rectangle) (step float64) {
	for p := range points(t.withNeighbours(r)) {
		step = max(step, t.edgeAt(p))
	}
	return step
}

// withNeighbours returns the part of r whose points have both neighbours in r.
func (t Trio) withNeighbours(r image.Rectangle) image.Rectangle {
	return image.Rectangle{r.Min, r.Max.Sub(image.Pt(t.step(), t.step()))}
}

// edgeAt is how much the plain picture differs from a point to its neighbours on the right and below.
func (t Trio) edgeAt(p image.Point) float64 {
	c, step := at(t.Plain, p), t.step()
	return max(c.minus(at(t.Plain, p.Add(image.Pt(step, 0)))).size(), c.minus(at(t.Plain, p.Add(image.Pt(0, step)))).size())
}

// glyph checks the shape that inkAt gives: from 0 for ground to 1 for ink, or
// negative for a pixel that is neither.
func (t Trio) glyph(box image.Rectangle, style Style, inkAt func(image.Point) float64) Fault {
	var edge, n, sum, squares float64
	var colours, weighted, spread colour
	for p := range points(box) {
		ink := inkAt(p)
		if ink < 0 {
			continue
		}
		for _, q := range []image.Point{p.Sub(image.Pt(1, 0)), p.Sub(image.Pt(0, 1))} {
			if q.In(box) && inkAt(q) >= 0 {
				edge = max(edge, math.Abs(ink-inkAt(q)))
			}
		}
		n, sum, squares = n+1, sum+ink, squares+ink*ink
		c := at(t.Plain, p)
		colours, weighted, spread = colours.plus(c, 1), weighted.plus(c, ink), spread.plus(c.squared(), 1)
	}
	switch {
	case edge < 0.02/max(1, t.Scale):
		return Unpainted
	case edge < 0.16/max(1, t.Scale):
		return Blurred
	}
	// The slope of the plain picture over the ink is the difference between ink and ground.
	contrast := weighted.plus(colours, -sum/n).size() / (squares - sum*sum/n)
	if contrast < legible && (!style.Outlined || t.sharpness(box) < legible) {
		return Faint
	}
	// The slope must also explain nearly all that varies. A cover that was hidden with an element would not.
	if t.Dark == nil && contrast*contrast*(squares-sum*sum/n) < 0.92*spread.plus(colours.squared(), -1/n).size() {
		return Unpainted
	}
	return ""
}

// Label examines text that could only be coloured whole, somewhere in area.
// Most of the ink that it should take, in pixels, must show.
func (t Trio) Label(area image.Rectangle, ink float64, style Style) Sighting {
	s := Sighting{Fault: Unpainted}
	if t.Dark == nil {
		return s
	}
	inkAt := func(p image.Point) float64 {
		c := t.change(p)
		if !style.Tinted && c[1] < 2*max(math.Abs(c[0]), math.Abs(c[2])) {
			return 0
		}
		return c.size()
	}
	var total, strongest float64
	for p := range points(area.Intersect(t.Plain.Rect)) {
		v := inkAt(p)
		total, strongest = total+v, max(strongest, v)
		if v >= follows/2 {
			s.Place = s.Place.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		}
	}
	if strongest < follows || total/strongest < 0.75*ink {
		return s
	}
	s.Place, s.Strength = s.Place.Inset(-2*t.step()).Intersect(t.Plain.Rect), strongest/255
	s.Fault = t.glyph(s.Place, style, func(p image.Point) float64 { return inkAt(p) / strongest })
	return s
}

// A Trace is what hiding an element changed.
type Trace struct {
	// Clear is true if the change is plain to see, and Slight if there is any.
	Clear, Slight bool
	// Restless means that the area also changes by itself, so the change may not be the element's.
	Restless bool
	// Sliver means that only a thin line at an edge of the box changed.
	Sliver bool
	// Point is where to ask what lies on top.
	Point image.Point
}

// Element examines the part of an element that has the rectangle box, in a document that can paint clip.
func (t Trio) Element(box, clip image.Rectangle) (trace Trace) {
	clip = clip.Intersect(t.Plain.Rect)
	var plain, slight, strongest int
	var changed image.Rectangle
	trace.Restless = t.Dark == nil
	for p := range points(box.Intersect(clip)) {
		trace.Restless = trace.Restless || distance(t.Plain, t.Dark, p) > 8
		change := distance(t.Plain, t.Bright, p)
		if change < 4 {
			continue
		}
		slight++
		changed = changed.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
		if change >= 16 {
			plain++
		}
		if change > strongest {
			strongest, trace.Point = change, p
		}
	}
	step := t.step()
	atEdge := func(low, high, from, to int) bool {
		return high-low < 4*step && to-from >= 8*step && (low-from < 2*step || to-high < 2*step)
	}
	if atEdge(changed.Min.X, changed.Max.X, box.Min.X, box.Max.X) || atEdge(changed.Min.Y, changed.Max.Y, box.Min.Y, box.Max.Y) {
		trace.Sliver, trace.Point = true, box.Min.Add(box.Max).Div(2)
	}
	area := max(1, int(t.Scale*t.Scale))
	trace.Clear, trace.Slight = plain >= 4*area, slight >= 16*area
	return trace
}
