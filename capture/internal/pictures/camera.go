// Package pictures takes the pictures of a look: the window, the full page and
// close-ups, with masks painted over whatever the evidence must not show.
package pictures

import (
	"context"
	"image"
	"sync"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pixels"
)

// A Shot is a screenshot of the window.
type Shot struct {
	png []byte
	// Image waits for the decoded picture.
	Image func() (*image.RGBA, error)
	// painted is the decoded picture with its masks, once that has been made.
	painted *image.RGBA
}

// A View is a shot of the page as it is, with no marks of ours, and where the window was.
type View struct {
	*Shot
	// Scale is the number of the picture's pixels to a CSS pixel.
	Scale float64
	// Zoom is below 1 if a phone has shrunk the page to fit. Scale includes it.
	Zoom   float64
	Size   image.Point
	scroll [2]float64
	// innerScrolled is true if a box inside the page was scrolled for it.
	innerScrolled bool
	// masks are what the evidence must not show of it.
	masks []image.Rectangle
}

// A Camera takes the pictures of one look at a tab.
type Camera struct {
	// Home is the window where it stood before anything was scrolled, once it has been taken.
	Home *View
	// Views are all the views that may become evidence, oldest first.
	Views []*View

	root  *page.Frame
	masks masks
}

// NewCamera returns a camera for the page that was read as root. It masks secrets, and what selectors match.
func NewCamera(root *page.Frame, selectors []string) *Camera {
	return &Camera{root: root, masks: masks{root: root, selectors: selectors}}
}

// Shoot takes the window as it is.
func (c *Camera) Shoot(ctx context.Context) (*Shot, error) {
	png, err := c.root.Tab.Engine.Screenshot(ctx)
	if err != nil {
		return nil, err
	}
	s := &Shot{png: png}
	s.forget()
	return s, nil
}

// DecodeSoon starts to decode the picture, while the browser does the next thing.
func (s *Shot) DecodeSoon() {
	go func(decode func() (*image.RGBA, error)) { _, _ = decode() }(s.Image)
}

// forget drops the decoded picture, which is many times the size of the file.
func (s *Shot) forget() {
	s.painted = nil
	s.Image = sync.OnceValues(func() (*image.RGBA, error) { return pixels.Decode(s.png) })
}

// shootView finds the masks both before and after the shot, since what they hide may come or move in between.
func (c *Camera) shootView(ctx context.Context) (*View, error) {
	windows, err := page.Windows(ctx, c.root)
	if err != nil {
		return nil, err
	}
	before, err := c.masks.rects(ctx)
	if err != nil {
		return nil, err
	}
	s, err := c.Shoot(ctx)
	if err != nil {
		return nil, err
	}
	after, err := c.masks.rects(ctx)
	if err != nil {
		return nil, err
	}
	size, err := pixels.Size(s.png)
	window := windows[c.root]
	v := &View{Shot: s, Scale: window.PixelScale(size.X), Zoom: window.Zoom, Size: size, scroll: window.Scroll, innerScrolled: window.InnerScrolled}
	for _, r := range append(before, after...) {
		if v.Scale == 1 || r.Empty() {
			v.masks = append(v.masks, r.Pixels(v.Scale))
		} else {
			v.masks = append(v.masks, r.PixelsAround(v.Scale))
		}
	}
	return v, err
}

// TakeView takes a view that may become evidence.
func (c *Camera) TakeView(ctx context.Context) (*View, error) {
	v, err := c.shootView(ctx)
	if err != nil {
		return nil, err
	}
	if last := len(c.Views) - 1; last >= 0 && c.Views[last] != c.Home {
		c.Views[last].forget()
	}
	c.Views = append(c.Views, v)
	return v, nil
}

// EnsureHome takes the window as the home view, unless there is one.
func (c *Camera) EnsureHome(ctx context.Context) (err error) {
	if c.Home == nil {
		c.Home, err = c.TakeView(ctx)
	}
	return err
}
