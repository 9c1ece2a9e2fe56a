package visual

import "image"

// The patch in which a fraction of a pixel is tried: the window that has to fit, and a margin for the shift.
const (
	reachX, reachY = 2, 3
	patchW, patchH = 2*reachX + 3, 2*reachY + 3
)

type patch [patchH][patchW]int32

// soften returns one channel around a pixel, blurred so that anti-aliasing no longer shows. Its values are 16 times a pixel's.
func soften(img *image.RGBA, x, y, channel int) (soft patch) {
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

// slid reports whether the surroundings of a pixel are alike, once softened,
// at some shift in quarters of a pixel. It looks at the channel that differs most.
func (b *band) slid(x, y int) bool {
	p, q := at(b.a, x, y), at(b.b, x, y)
	channel := 0
	for c := range p {
		if gap := int(p[c]) - int(q[c]); max(gap, -gap) == distance(p, q) {
			channel = c
		}
	}
	first, second := soften(b.a, x, y, channel), soften(b.b, x, y, channel)
	// Shifting blurs, so it matters which of the two is shifted.
	return b.slides(&first, &second) || b.slides(&second, &first)
}

// slides walks downhill from no shift, for as long as the fit improves.
func (b *band) slides(first, second *patch) bool {
	limit := b.tolerance * 16 * 16
	still, worst := misfit(first, second, image.Point{})
	best, shift := still, image.Point{}
	// Text is inked a little differently at each position, so a shift need only explain half of the difference.
	for worst > limit && (2*best > still || worst > 2*limit) {
		from := shift
		for _, step := range shifts {
			if next := from.Add(step); next.In(image.Rect(-4, -4, 5, 5)) {
				if sum, largest := misfit(first, second, next); sum < best {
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

// misfit returns the sum of the squared differences at a shift in quarters of a pixel, and the largest one.
func misfit(first, second *patch, shift image.Point) (sum, worst int) {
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
