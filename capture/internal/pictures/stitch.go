package pictures

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/internal/leaf/limits"
)

// Stitch scrolls over the page and takes the window at each place, as a tile of the full page.
// The window as it was judged goes on top, with its fixed bars and menus.
func (c *Camera) Stitch(ctx context.Context, until time.Time) (*FullPage, error) {
	var area struct {
		Page, View, Panel page.Rect
		Overflow          string
	}
	if err := c.root.Observer.Call(ctx, &area, "pageArea"); err != nil {
		return nil, err
	}
	covered, scale := area.Page, c.Home.Scale
	s := &FullPage{origin: [2]float64{covered[0], covered[1]}, window: [2]float64{area.View[2], area.View[3]}, overflow: area.Overflow}
	if covered[2] <= s.window[0]+1 && covered[3] <= s.window[1]+1 || area.View.Empty() {
		s.origin = c.Home.scroll
		return s, nil
	}
	if s.panel = area.Panel.Pixels(scale); !s.panel.Empty() {
		covered[3] = min(covered[3], max(s.window[1], limits.PanelHeight/scale))
	}
	covered[2] = min(covered[2], max(s.window[0], limits.PageWidth/scale))
	covered[3] = min(covered[3], limits.PageHeight/scale, math.Floor(limits.PagePixels/(covered[2]*scale*scale)))
	if covered[0] < 0 { // a right-to-left page starts at its right edge
		s.origin[0] += area.Page[2] - covered[2]
	}
	tiler, err := c.withLiveReading(ctx)
	if err != nil {
		return nil, err
	}
	height, err := tiler.tile(ctx, s, covered[2], covered[3], until)
	if err != nil {
		return nil, err
	}
	s.Bounds = page.Rect{0, 0, covered[2], height}.Pixels(scale)
	if height < area.Page[3] || covered[2] < area.Page[2] {
		s.Notes = append(s.Notes, fmt.Sprintf("The page is %.0f × %.0f px. The full-page picture is cut short at %.0f × %.0f px; what was judged beyond that has a close-up.",
			area.Page[2], area.Page[3], covered[2], height))
	}
	if !s.panel.Empty() {
		return s, s.addAroundPanel(c.Home)
	}
	s.add(c.Home)
	s.trim()
	return s, nil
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
	// No picture is taken twice: on a plain page, the views in which things were examined are tiles too.
	var reuse bool
	if len(c.Views) > 1 && width == s.window[0] {
		if err := c.root.Ask(ctx, &reuse, "viewsAreTiles"); err != nil {
			return 0, err
		}
	}
	y, stride := 0.0, s.window[1]
	if !s.panel.Empty() {
		stride = float64(s.panel.Dy()) / c.Home.Scale
	}
	// around is the height of what is above and below a panel.
	around := s.window[1] - stride
	stride, across := wholePixelStride(stride, c.Home.Scale), wholePixelStride(s.window[0], c.Home.Scale)
	for ; y+around < height && (y == 0 || time.Now().Before(until)); y += stride {
		if v := c.viewReachingFurthest(s, y, stride); reuse && v != nil {
			s.add(v)
			y = v.scroll[1] - s.origin[1]
			continue
		}
		for x := 0.0; x == 0 || x-across+s.window[0] < width; x += across {
			if at := [2]float64{s.origin[0] + x, s.origin[1] + y}; at != c.Home.scroll {
				v, err := c.shootTile(ctx, at)
				if err != nil {
					return 0, err
				}
				// The first tiles are decoded while the browser takes the next. More would take too much memory.
				if s.add(v); len(s.layers) <= 3 {
					v.DecodeSoon()
				}
			}
		}
	}
	return min(y+around, height), nil
}

// wholePixelStride returns how far to scroll between tiles of a length. A page scrolls by whole CSS pixels. Where those are not whole
// pixels of the picture, the tiles overlap a little, by as much as makes them line up best, so that no seam shows.
func wholePixelStride(length, scale float64) float64 {
	if scale == math.Trunc(scale) && length == math.Trunc(length) {
		return length
	}
	misfit := func(stride float64) float64 { return math.Abs(stride*scale - math.Round(stride*scale)) }
	best := max(1, math.Floor(length-2/scale))
	for stride := best - 1; stride > length*0.9; stride-- {
		if misfit(stride) < misfit(best)-0.01 {
			best = stride
		}
	}
	return best
}

// viewReachingFurthest returns the lowest view that shows the page at a height within its first stride, or nil.
func (c *Camera) viewReachingFurthest(s *FullPage, y, stride float64) (best *View) {
	for _, v := range c.Views {
		top := v.scroll[1] - s.origin[1]
		if !v.innerScrolled && v.scroll[0] == s.origin[0] && top <= y && y < top+stride && (best == nil || v.scroll[1] >= best.scroll[1]) {
			best = v
		}
	}
	return best
}

// shootTile takes the window straight after scrolling it. Most pages need no more time, and one that does gets it on a second try.
func (c *Camera) shootTile(ctx context.Context, at [2]float64) (v *View, err error) {
	ctx, cancel := c.root.Tab.Bound(ctx, 2*c.root.Tab.Grace())
	defer cancel()
	for again := true; again && err == nil; {
		if err = c.root.Observer.Call(ctx, nil, "showTile", at[0], at[1]); err == nil {
			v, err = c.shootView(ctx)
		}
		if err == nil {
			err = c.root.Observer.Call(ctx, &again, "tileCameTooSoon")
		}
	}
	return v, err
}
