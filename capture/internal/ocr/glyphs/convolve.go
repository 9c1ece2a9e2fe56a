package glyphs

// The first layer slides small filters over the ink, so that a stroke's end or an accent's dot is known wherever it lies.

const (
	filters = 16
	// span is the width and the height of a filter, and reach how far it goes from its middle.
	span  = 5
	reach = span / 2
	// leastResponse is taken from each response in the place of a bias. So blank paper has none, and costs no time.
	leastResponse = 0.1
	// features has one place for each filter in each square of two by two pixels, and then the patch's measures.
	features = Rows/2*Columns/2*filters + measures
)

// A filterBank says, row by row, what a pixel of ink adds to the responses of the pixels around it.
type filterBank [span][span * filters]float32

// A feature is a filter's strongest response in a square, or a measure.
type feature struct {
	index int
	value float32
	// x and y are the pixel at which the filter responded so.
	x, y int
}

func (f feature) isMeasure() bool { return f.index >= features-measures }

// featuresOf returns the features of a patch that are not 0.
func (b *filterBank) featuresOf(p *Patch) []feature {
	var responses [Rows + 2*reach][(Columns + 2*reach) * filters]float32
	for i, ink := range p[:Columns*Rows] {
		for row := 0; row < span && ink > 0; row++ {
			addScaled(responses[i/Columns+row][i%Columns*filters:], b[row][:], float32(ink)/255)
		}
	}
	found := make([]feature, 0, features/2)
	for square := range Rows / 2 * Columns / 2 {
		left, top := square%(Columns/2)*2, square/(Columns/2)*2
		upper, lower := responses[top+reach][(left+reach)*filters:], responses[top+reach+1][(left+reach)*filters:]
		for filter := range filters {
			best, at := float32(leastResponse), -1
			for corner, response := range [...]float32{upper[filter], upper[filters+filter], lower[filter], lower[filters+filter]} {
				if response > best {
					best, at = response, corner
				}
			}
			if at >= 0 {
				found = append(found, feature{square*filters + filter, best - leastResponse, left + at%2, top + at/2})
			}
		}
	}
	// The measures are few, so they count double.
	for i, level := range p[Columns*Rows:] {
		if level > 0 {
			found = append(found, feature{index: features - measures + i, value: 2 * float32(level) / 255})
		}
	}
	return found
}

// strengthen changes the filter that gave a feature, so that it responds more to the same ink, or less if by is negative.
func (b *filterBank) strengthen(p *Patch, f feature, by float32) {
	for y := max(0, f.y-reach); y <= min(Rows-1, f.y+reach); y++ {
		for x := max(0, f.x-reach); x <= min(Columns-1, f.x+reach); x++ {
			b[f.y-y+reach][(f.x-x+reach)*filters+f.index%filters] += by / 255 * float32(p[y*Columns+x])
		}
	}
}
