package visual

import "image"

// regionGap is how close, in pixels, two changes are when they count as one region.
const regionGap = 16

// Regions returns the rectangles around clusters of changes, from the top down.
func (d *Difference) Regions() (regions []image.Rectangle) {
	columns, rows := d.size.X/regionGap+1, d.size.Y/regionGap+1
	cells := make([]image.Rectangle, columns*rows)
	for i, changed := range d.changed {
		if x, y := i%d.size.X, i/d.size.X; changed {
			cells[y/regionGap*columns+x/regionGap] = cells[y/regionGap*columns+x/regionGap].Union(image.Rect(x, y, x+1, y+1))
		}
	}
	for start := range cells {
		var region image.Rectangle
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			i := queue[0]
			if cells[i].Empty() {
				continue
			}
			region, cells[i] = region.Union(cells[i]), image.Rectangle{}
			for _, step := range shifts {
				if next := image.Pt(i%columns, i/columns).Add(step); next.In(image.Rect(0, 0, columns, rows)) {
					queue = append(queue, next.Y*columns+next.X)
				}
			}
		}
		if !region.Empty() {
			regions = append(regions, region)
		}
	}
	return regions
}

// Picture returns a pale copy of one of the compared pictures, with the changes in red.
func (d *Difference) Picture(of *image.RGBA) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: d.size})
	for i, changed := range d.changed {
		p := at(of, i%d.size.X, i/d.size.X)
		pale := uint8(191 + (int(p[0])+2*int(p[1])+int(p[2]))/16)
		colour := [4]uint8{pale, pale, pale, 255}
		if changed {
			colour = [4]uint8{230, 0, 0, 255}
		}
		copy(out.Pix[4*i:], colour[:])
	}
	return out
}
