package pictures

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"math"
	"time"

	"browserproof/capture/internal/page"
	"browserproof/internal/leaf/limits"
)

// A FullPage is the whole page, put together from pictures of the window.
type FullPage struct {
	// Image is nil if the window shows the whole page.
	Image *image.RGBA
	// origin is the page's top left corner in CSS pixels, and window the size of the window without scroll bars.
	origin, window [2]float64
	// Notes say what was cut short.
	Notes []string
	// reacted is true if the page changed because it was scrolled.
	reacted bool
}

// Offset is where a view lies in the full page.
func (s *FullPage) Offset(v *View) image.Point {
	return page.Rect{v.scroll[0] - s.origin[0], v.scroll[1] - s.origin[1]}.Pixels(v.Scale).Min
}

func (s *FullPage) paste(v *View) error {
	img, err := v.Masked()
	if err == nil {
		inside := page.Rect{0, 0, s.window[0], s.window[1]}.Pixels(v.Scale)
		draw.Draw(s.Image, inside.Add(s.Offset(v)), img, image.Point{}, draw.Src)
	}
	return err
}

// Stitch scrolls over the page and takes the window at each place. The window
// as it was judged goes in last, with its fixed bars and menus.
func (c *Camera) Stitch(ctx context.Context, until time.Time) (*FullPage, error) {
	var area struct{ Page, View page.Rect }
	if err := c.root.Observer.Call(ctx, &area, "pageArea"); err != nil {
		return nil, err
	}
	covered := area.Page
	s := &FullPage{origin: [2]float64{covered[0], covered[1]}, window: [2]float64{area.View[2], area.View[3]}}
	if covered[2] <= s.window[0]+1 && covered[3] <= s.window[1]+1 || area.View.Empty() {
		s.origin = c.Home.scroll
		return s, nil
	}
	covered[2] = min(covered[2], max(s.window[0], limits.PageWidth/c.Home.Scale))
	covered[3] = min(covered[3], limits.PageHeight/c.Home.Scale, math.Floor(limits.PagePixels/(covered[2]*c.Home.Scale*c.Home.Scale)))
	if covered[0] < 0 { // a right-to-left page starts at its right edge
		s.origin[0] += area.Page[2] - covered[2]
	}
	s.Image = image.NewRGBA(page.Rect{0, 0, covered[2], covered[3]}.Pixels(c.Home.Scale))
	draw.Draw(s.Image, s.Image.Rect, image.White, image.Point{}, draw.Src)
	height, err := c.tile(ctx, s, covered[2], covered[3], until)
	if err != nil {
		return nil, err
	}
	s.Image = s.Image.SubImage(page.Rect{0, 0, covered[2], height}.Pixels(c.Home.Scale)).(*image.RGBA)
	if height < area.Page[3] || covered[2] < area.Page[2] {
		s.Notes = append(s.Notes, fmt.Sprintf("The page is %.0f × %.0f px. The full-page picture is cut short at %.0f × %.0f px; what was judged beyond that has a close-up.",
			area.Page[2], area.Page[3], covered[2], height))
	}
	return s, s.paste(c.Home)
}

// tile fills the full page row by row until the time given, and returns the height that it reached.
func (c *Camera) tile(ctx context.Context, s *FullPage, width, height float64, until time.Time) (float64, error) {
	defer func() {
		ctx, cancel := c.root.Tab.Bound(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = c.root.Observer.Call(ctx, &s.reacted, "endTiles")
	}()
	var last *View
	y := 0.0
	for ; y < height && (y == 0 || time.Now().Before(until)); y += s.window[1] {
		for x := 0.0; x < width; x += s.window[0] {
			at := [2]float64{s.origin[0] + x, s.origin[1] + y}
			if at == c.Home.scroll {
				continue
			}
			v, err := c.shootTile(ctx, at)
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

func (c *Camera) shootTile(ctx context.Context, at [2]float64) (*View, error) {
	ctx, cancel := c.root.Tab.Bound(ctx, 2*page.Grace)
	defer cancel()
	if err := c.root.Observer.Call(ctx, nil, "showTile", at[0], at[1]); err != nil {
		return nil, err
	}
	return c.shootView(ctx)
}
