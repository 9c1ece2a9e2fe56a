package visual

import "image"

// A patch is the area around a pixel in which shifts are tried. It holds the
// pixels that are compared, and a margin of one pixel for the shift.
const (
	reachX, reachY = 2, 3
	patchW, patchH = 2*reachX + 3, 2*reachY + 3
)

type patch [patchH][patchW]int32

// blur returns one channel around a pixel, blurred so that anti-aliasing no longer shows. Its values are 16 times a pixel's.
func blur(img *image.RGBA, x, y, channel int) (soft patch) {
	var across [patchH + 2][patchW]int32
	for row := range across {
		var line [patchW + 2]int32
		for i := range line {
			line[i] = int32(at(img, x-reachX-2+i, y-reachY-2+row)[channel])
		}
		for i := range patchW {
			across[row][i] = line[i] + 2*line[i+1] + line[i+2]
		}
	}
	for row := range soft {
		for i := range patchW {
			soft[row][i] = across[row][i] + 2*across[row+1][i] + across[row+2][i]
		}
	}
	return soft
}

// movedFraction reports whether a shift by some quarters of a pixel explains the
// difference around a pixel. It looks only at the colour channel that differs most.
func (b *worker) movedFraction(x, y int) bool {
	p, q := at(b.a, x, y), at(b.b, x, y)
	channel := 0
	for c := range p {
		if gap := int(p[c]) - int(q[c]); max(gap, -gap) == distance(p, q) {
			channel = c
		}
	}
	first, second := blur(b.a, x, y, channel), blur(b.b, x, y, channel)
	// Shifting blurs, so it matters which of the two is shifted.
	return b.findSubpixelShift(&first, &second) || b.findSubpixelShift(&second, &first)
}

// findSubpixelShift starts with no shift and moves a quarter of a pixel at a time, for
// as long as the patches become more alike. It reports whether they become alike
// enough.
func (b *worker) findSubpixelShift(first, second *patch) bool {
	limit := b.tolerance * 16 * 16
	still, worst := differenceAt(first, second, image.Point{})
	best, shift := still, image.Point{}
	// Text is anti-aliased a little differently at each position, so a shift need only explain half of the difference.
	for worst > limit && (2*best > still || worst > 2*limit) {
		from := shift
		for _, step := range shifts {
			if next := from.Add(step); next.In(image.Rect(-4, -4, 5, 5)) {
				if sum, largest := differenceAt(first, second, next); sum < best {
					best, worst, shift = sum, largest, next
				}
			}
		}
		if shift == from {
			return false
		}
	}
	return true
}

// differenceAt returns the sum of the squared differences at a shift in quarters of a pixel, and the largest one.
func differenceAt(first, second *patch, shift image.Point) (sum, worst int) {
	left, right, up, down := shift.X>>2, (shift.X+3)>>2, shift.Y>>2, (shift.Y+3)>>2
	across, along := int32(shift.X&3), int32(shift.Y&3)
	for y := 1; y < patchH-1; y++ {
		above, below := &second[y+up], &second[y+down]
		for x := 1; x < patchW-1; x++ {
			moved := (4-along)*((4-across)*above[x+left]+across*above[x+right]) + along*((4-across)*below[x+left]+across*below[x+right])
			gap := int(16*first[y][x] - moved)
			sum, worst = sum+gap*gap, max(worst, gap, -gap)
		}
	}
	return sum, worst
}
