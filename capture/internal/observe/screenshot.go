package observe

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"
	"time"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/pixels"
	"browserproof/capture/internal/seen"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/visual"
	"browserproof/schema"
)

// A comparison holds the pictures of a screenshot assertion until they go into an album.
type comparison struct {
	actual, baseline *image.RGBA
	baselinePNG      []byte
	difference       *visual.Difference
}

func (l *Look) observeScreenshot(ctx context.Context, q *query) error {
	return l.observeRegion(ctx, q, l.compare)
}

func (l *Look) compare(ctx context.Context, q *query) (err error) {
	target, ok := q.region()
	if !ok {
		return nil
	}
	ctx, cancel := l.tab.Bound(ctx, limits.FullPageBudget+3*l.tab.Grace())
	defer cancel()
	c := &comparison{}
	if c.actual, err = l.stillPicture(ctx, q, target); err != nil || c.actual == nil {
		return err
	}
	q.comparison, q.o.Visual = c, &schema.Visual{Actual: sizeOf(c.actual)}
	if q.BaselineSHA256 == "" {
		return nil
	}
	if c.baselinePNG, err = visual.ReadFile(q.BaselineFile); err == nil && pictures.Digest(c.baselinePNG) != q.BaselineSHA256 {
		err = errors.New("it has changed since the spec was loaded")
	} else if err == nil {
		c.baseline, err = visual.Decode(c.baselinePNG)
	}
	if err != nil {
		q.comparison, q.o = nil, schema.Observation{Unchecked: fmt.Sprintf("the baseline %s cannot be used: %v", q.Baseline, err)}
		return nil
	}
	q.o.Visual.Baseline = new(sizeOf(c.baseline))
	if c.actual.Rect == c.baseline.Rect {
		c.difference = visual.Compare(c.baseline, c.actual, q.Tolerance(), q.MaxDiffPixels)
		q.o.Visual.DiffPixels, q.o.Visual.AllMasked = c.difference.Pixels, c.difference.AllMasked
	}
	return nil
}

func sizeOf(img *image.RGBA) schema.Viewport {
	return schema.Viewport{Width: img.Rect.Dx(), Height: img.Rect.Dy()}
}

// stillPicture takes what q names, masked and with nothing moving. It returns nil, having said why in q, if that is too large.
func (l *Look) stillPicture(ctx context.Context, q *query, target *seen.Candidate) (img *image.RGBA, err error) {
	defer func() { err = errors.Join(err, l.root.Restore(ctx, err)) }()
	area, err := l.holdStill(ctx, q, target)
	camera := pictures.NewCamera(l.root, slices.Concat(l.tab.Masks, q.Mask))
	if err == nil {
		err = camera.EnsureHome(ctx)
	}
	if err == nil {
		img, err = camera.Home.Masked()
	}
	if err != nil {
		return nil, err
	}
	want := area.Pixels(camera.Home.Scale)
	// At a pixel ratio such as 2.625, rounding both edges would make the size depend on the place.
	want.Max = want.Min.Add(image.Pt(int(area[2]*camera.Home.Scale+0.01), int(area[3]*camera.Home.Scale+0.01)))
	if q.FullPage || !want.In(img.Rect) {
		whole, err := camera.Stitch(ctx, time.Now().Add(limits.FullPageBudget))
		if err != nil {
			return nil, err
		}
		if !whole.Bounds.Empty() {
			if img, err = whole.Draw(whole.Bounds); err != nil {
				return nil, err
			}
			want = want.Add(whole.Offset(camera.Home))
		}
		if q.FullPage && len(whole.Notes) > 0 || target != nil && (!want.In(img.Rect) || target.First().Frame.Parent != nil) {
			q.o.Unchecked = "it cannot be pictured whole: it is too large, or runs out of the page or of its frame"
			return nil, nil
		}
	}
	if target == nil {
		return img, nil
	}
	cut := image.NewRGBA(image.Rectangle{Max: want.Size()})
	draw.Draw(cut, cut.Rect, img, want.Min, draw.Src)
	return cut, nil
}

// holdStill stops the page's animations and scrolls to where the picture starts. For a target, it returns its box in the window.
func (l *Look) holdStill(ctx context.Context, q *query, target *seen.Candidate) (box page.Rect, err error) {
	for f := range l.root.Documents() {
		if err := f.Ask(ctx, nil, "beginStillness"); err != nil {
			return box, err
		}
	}
	if target == nil {
		if q.FullPage {
			err = l.root.Observer.Call(ctx, nil, "scrollToTop")
		}
		return box, err
	}
	box, inWindow, err := wholePixelBox(ctx, target.First())
	if seenAtHome := slices.ContainsFunc(target.Sights, func(s pictures.Sight) bool { return s.View == l.camera.Home }); err != nil || inWindow && seenAtHome {
		return box, err
	}
	if _, err = target.First().Reveal(ctx, 0, 0.5); err == nil {
		box, _, err = wholePixelBox(ctx, target.First())
	}
	return box, err
}

// wholePixelBox returns an element's box in the tab's window. Its size does not depend on the fraction of a pixel at which it lies.
func wholePixelBox(ctx context.Context, p page.Piece) (box page.Rect, inWindow bool, err error) {
	windows, err := page.Windows(ctx, p.Frame)
	if err == nil {
		err = p.Frame.Ask(ctx, &box, "box", p.ID)
	}
	box = windows[p.Frame].Place(box)
	box = page.Rect{math.Round(box[0]), math.Round(box[1]), math.Ceil(box[2] - 0.01), math.Ceil(box[3] - 0.01)}
	return box, box.Intersect(windows[p.Frame].Clip) == box, err
}

// show returns the picture of the difference, and the changed regions.
func (c *comparison) show(threshold float64) (*image.RGBA, []image.Rectangle) {
	if c.difference == nil {
		return visual.ShowResized(c.baseline, c.actual, threshold)
	}
	return c.difference.Picture(c.actual), c.difference.Regions()
}

// addComparisons puts each comparison's baseline, actual and difference into the album.
func (l *Look) addComparisons(album *pictures.Binder, name string) {
	for i, q := range l.queries {
		c, v := q.comparison, l.Observations[i].Visual
		if c == nil || v == nil {
			continue
		}
		add := func(kind string, png []byte) string {
			path := fmt.Sprintf("pictures/%s-%s-%d.png", name, kind, i+1)
			album.Add(path, kind, q.Baseline, png)
			return path
		}
		v.ActualPicture = add("actual", pixels.Encode(c.actual))
		if c.baseline == nil {
			continue
		}
		v.BaselinePicture = add("baseline", c.baselinePNG)
		diff, regions := c.show(q.Tolerance())
		v.DiffPicture = add("diff", pixels.Encode(diff))
		v.MoreRegions = max(0, len(regions)-limits.Regions)
		for _, r := range regions[:len(regions)-v.MoreRegions] {
			v.Regions = append(v.Regions, *pictures.PlaceIn(v.ActualPicture, r))
		}
	}
}
