package capture

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"math"
	"time"

	"browserproof/internal/leaf/limits"
)

// A sheet is the whole page, put together from pictures of the window.
type sheet struct {
	// img is nil if the window shows the whole page.
	img *image.RGBA
	// origin is the page's top left corner in CSS pixels, and window the size of the window without scroll bars.
	origin, window [2]float64
	notes          []string
	// reacted is true if the page changed because it was scrolled.
	reacted bool
}

// offset is where a view lies in the sheet.
func (s *sheet) offset(v *view) image.Point {
	return rect{v.scroll[0] - s.origin[0], v.scroll[1] - s.origin[1]}.pixels(v.scale).Min
}

func (s *sheet) paste(v *view) error {
	img, err := v.masked()
	if err == nil {
		inside := rect{0, 0, s.window[0], s.window[1]}.pixels(v.scale)
		draw.Draw(s.img, inside.Add(s.offset(v)), img, image.Point{}, draw.Src)
	}
	return err
}

// stitch scrolls over the page and takes the window at each place. The window
// as it was judged goes in last, with its fixed bars and menus.
func (l *Look) stitch(ctx context.Context, until time.Time) (*sheet, error) {
	var area struct{ Page, View rect }
	if err := l.root.world.call(ctx, &area, "pageArea"); err != nil {
		return nil, err
	}
	page := area.Page
	s := &sheet{origin: [2]float64{page[0], page[1]}, window: [2]float64{area.View[2], area.View[3]}}
	if page[2] <= s.window[0]+1 && page[3] <= s.window[1]+1 || area.View.empty() {
		s.origin = l.home.scroll
		return s, nil
	}
	page[2] = min(page[2], max(s.window[0], limits.PageWidth/l.home.scale))
	page[3] = min(page[3], limits.PageHeight/l.home.scale, math.Floor(limits.PagePixels/(page[2]*l.home.scale*l.home.scale)))
	if page[0] < 0 { // a right-to-left page starts at its right edge
		s.origin[0] += area.Page[2] - page[2]
	}
	s.img = image.NewRGBA(rect{0, 0, page[2], page[3]}.pixels(l.home.scale))
	draw.Draw(s.img, s.img.Rect, image.White, image.Point{}, draw.Src)
	height, err := l.tile(ctx, s, page[2], page[3], until)
	if err != nil {
		return nil, err
	}
	s.img = s.img.SubImage(rect{0, 0, page[2], height}.pixels(l.home.scale)).(*image.RGBA)
	if height < area.Page[3] || page[2] < area.Page[2] {
		s.notes = append(s.notes, fmt.Sprintf("The page is %.0f × %.0f px. The full-page picture is cut short at %.0f × %.0f px; what was judged beyond that has a close-up.",
			area.Page[2], area.Page[3], page[2], height))
	}
	return s, s.paste(l.home)
}

// tile fills the sheet row by row until the time given, and returns the height that it reached.
func (l *Look) tile(ctx context.Context, s *sheet, width, height float64, until time.Time) (float64, error) {
	defer func() {
		ctx, cancel := l.tab.bound(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = l.root.world.call(ctx, &s.reacted, "endTiles")
	}()
	var last *view
	y := 0.0
	for ; y < height && (y == 0 || time.Now().Before(until)); y += s.window[1] {
		for x := 0.0; x < width; x += s.window[0] {
			at := [2]float64{s.origin[0] + x, s.origin[1] + y}
			if at == l.home.scroll {
				continue
			}
			v, err := l.shootTile(ctx, at)
			// The tile before was decoded while this one was taken.
			if err == nil && last != nil {
				err = s.paste(last)
			}
			if last = v; err != nil {
				return 0, err
			}
		}
	}
	if last == nil {
		return min(y, height), nil
	}
	return min(y, height), s.paste(last)
}

func (l *Look) shootTile(ctx context.Context, at [2]float64) (*view, error) {
	ctx, cancel := l.tab.bound(ctx, 2*grace)
	defer cancel()
	if err := l.root.world.call(ctx, nil, "showTile", at[0], at[1]); err != nil {
		return nil, err
	}
	return l.shootView(ctx)
}
