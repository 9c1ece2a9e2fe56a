package pictures

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/internal/leaf/limits"
)

// A FullPage is the whole page, put together from pictures of the window.
type FullPage struct {
	// Image is nil if the window shows the whole page.
	Image *image.RGBA
	// origin is the page's top left corner in CSS pixels, and window the size of the window without scroll bars.
	origin, window [2]float64
	// panel is the part of the window that scrolls, in pixels. It is empty if the window itself does.
	panel image.Rectangle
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
		if !s.panel.Empty() {
			inside = s.panel
		}
		draw.Draw(s.Image, inside.Add(s.Offset(v)), img, inside.Min, draw.Src)
	}
	return err
}

// Stitch scrolls over the page and takes the window at each place. The window
// as it was judged goes in last, with its fixed bars and menus.
func (c *Camera) Stitch(ctx context.Context, until time.Time) (*FullPage, error) {
	var area struct{ Page, View, Panel page.Rect }
	if err := c.root.Observer.Call(ctx, &area, "pageArea"); err != nil {
		return nil, err
	}
	covered := area.Page
	s := &FullPage{origin: [2]float64{covered[0], covered[1]}, window: [2]float64{area.View[2], area.View[3]}}
	if covered[2] <= s.window[0]+1 && covered[3] <= s.window[1]+1 || area.View.Empty() {
		s.origin = c.Home.scroll
		return s, nil
	}
	if s.panel = area.Panel.Pixels(c.Home.Scale); !s.panel.Empty() {
		covered[3] = min(covered[3], max(s.window[1], limits.PanelHeight/c.Home.Scale))
	}
	covered[2] = min(covered[2], max(s.window[0], limits.PageWidth/c.Home.Scale))
	covered[3] = min(covered[3], limits.PageHeight/c.Home.Scale, math.Floor(limits.PagePixels/(covered[2]*c.Home.Scale*c.Home.Scale)))
	if covered[0] < 0 { // a right-to-left page starts at its right edge
		s.origin[0] += area.Page[2] - covered[2]
	}
	s.Image = image.NewRGBA(page.Rect{0, 0, covered[2], covered[3]}.Pixels(c.Home.Scale))
	draw.Draw(s.Image, s.Image.Rect, image.White, image.Point{}, draw.Src)
	tiler, err := c.withLiveReading(ctx)
	if err != nil {
		return nil, err
	}
	height, err := tiler.tile(ctx, s, covered[2], covered[3], until)
	if err != nil {
		return nil, err
	}
	s.Image = s.Image.SubImage(page.Rect{0, 0, covered[2], height}.Pixels(c.Home.Scale)).(*image.RGBA)
	if height < area.Page[3] || covered[2] < area.Page[2] {
		s.Notes = append(s.Notes, fmt.Sprintf("The page is %.0f × %.0f px. The full-page picture is cut short at %.0f × %.0f px; what was judged beyond that has a close-up.",
			area.Page[2], area.Page[3], covered[2], height))
	}
	if !s.panel.Empty() {
		return s, s.pasteAroundPanel(c.Home)
	}
	return s, s.paste(c.Home)
}

// withLiveReading returns c, or else a camera for a new reading of the same document,
// if the observer has forgotten c's. That happens to a look that later ones have followed.
func (c *Camera) withLiveReading(ctx context.Context) (*Camera, error) {
	if _, err := page.Windows(ctx, c.root); !errors.Is(err, engine.ErrChanged) {
		return c, err
	}
	root, err := c.root.Tab.Read(ctx, nil, true)
	if err != nil {
		return nil, err
	} else if root.Observer != c.root.Observer {
		return nil, engine.ErrChanged
	}
	fresh := NewCamera(root, c.masks.selectors)
	fresh.Home = c.Home
	return fresh, nil
}

// tile fills the full page row by row until the time given, and returns the height that it reached.
func (c *Camera) tile(ctx context.Context, s *FullPage, width, height float64, until time.Time) (float64, error) {
	defer func() {
		ctx, cancel := c.root.Tab.Bound(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = c.root.Observer.Call(ctx, &s.reacted, "endTiles")
	}()
	var last *View
	y, stride := 0.0, s.window[1]
	if !s.panel.Empty() {
		stride = float64(s.panel.Dy()) / c.Home.Scale
	}
	// around is the height of what is above and below a panel.
	around := s.window[1] - stride
	for ; y+around < height && (y == 0 || time.Now().Before(until)); y += stride {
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
		return min(y+around, height), nil
	}
	return min(y+around, height), s.paste(last)
}

func (c *Camera) shootTile(ctx context.Context, at [2]float64) (*View, error) {
	ctx, cancel := c.root.Tab.Bound(ctx, 2*c.root.Tab.Grace())
	defer cancel()
	if err := c.root.Observer.Call(ctx, nil, "showTile", at[0], at[1]); err != nil {
		return nil, err
	}
	return c.shootView(ctx)
}
