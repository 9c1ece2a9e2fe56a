package capture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture/internal/pixels"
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

// observeRegion is the first step for an assertion about the page or exactly one target. finish does the rest.
func (l *Look) observeRegion(ctx context.Context, q *query, finish func(context.Context, *query) error) error {
	q.finish = finish
	if !q.Target.IsSet() && q.Frame == "" {
		return nil
	}
	err := l.observeElements(ctx, q)
	if len(q.candidates) == 0 && q.o.Missing == "" && q.o.Incomplete == "" {
		q.o.Missing = assert.TargetWords(q.Target)
	}
	return err
}

// region returns the one element that q is about, or nil for the page. It reports false if there is none to examine.
func (q *query) region() (*candidate, bool) {
	if !q.Target.IsSet() && q.Frame == "" {
		return nil, true
	}
	if len(q.candidates) != 1 || !q.candidates[0].match.Seen {
		return nil, false
	}
	return q.candidates[0], true
}

func (l *Look) observeScreenshot(ctx context.Context, q *query) error {
	return l.observeRegion(ctx, q, l.compare)
}

func (l *Look) compare(ctx context.Context, q *query) (err error) {
	target, ok := q.region()
	if !ok {
		return nil
	}
	ctx, cancel := l.tab.bound(ctx, limits.FullPageBudget+3*l.tab.grace())
	defer cancel()
	c := &comparison{}
	if c.actual, err = l.stillPicture(ctx, q, target); err != nil || c.actual == nil {
		return err
	}
	q.comparison, q.o.Visual = c, &schema.Visual{Actual: sizeOf(c.actual)}
	if q.BaselineSHA256 == "" {
		return nil
	}
	if c.baselinePNG, err = visual.ReadFile(q.BaselineFile); err == nil && digestOf(c.baselinePNG) != q.BaselineSHA256 {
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
func (l *Look) stillPicture(ctx context.Context, q *query, target *candidate) (img *image.RGBA, err error) {
	still := &Look{tab: l.tab, root: l.root, mask: q.Mask}
	p := &prober{Look: still}
	defer func() { err = errors.Join(err, p.restore(ctx, err)) }()
	for f := range l.root.documents() {
		if err := f.world.call(ctx, nil, "beginStillness", f.reading); err != nil {
			return nil, err
		}
	}
	var area rect
	if target != nil {
		if area, err = p.frameTarget(ctx, target); err != nil {
			return nil, err
		}
	} else if q.FullPage {
		err = l.root.world.call(ctx, nil, "scrollToTop")
	}
	if err == nil {
		err = still.ensureHome(ctx)
	}
	if err == nil {
		img, err = still.home.masked()
	}
	if err != nil {
		return nil, err
	}
	want := area.pixels(still.home.scale)
	if q.FullPage || !want.In(img.Rect) {
		page, err := still.stitch(ctx, time.Now().Add(limits.FullPageBudget))
		if err != nil {
			return nil, err
		}
		if page.img != nil {
			img, want = page.img, want.Add(page.offset(still.home))
		}
		if q.FullPage && len(page.notes) > 0 || target != nil && (!want.In(img.Rect) || target.frame.parent != nil) {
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

// frameTarget scrolls to an element unless all of it is in the window, and returns its box there.
func (p *prober) frameTarget(ctx context.Context, c *candidate) (box rect, err error) {
	for _, scroll := range []bool{false, true} {
		if scroll {
			_, err = p.reveal(ctx, c, 0.5)
		}
		ports, layoutErr := p.layouts(ctx, []*frame{c.frame})
		if err = errors.Join(err, layoutErr, c.frame.world.call(ctx, &box, "box", c.frame.reading, c.pieces[0].id)); err != nil {
			return box, err
		}
		box = ports[c.frame].place(box)
		// Its size must not depend on the fraction of a pixel at which it lies.
		box = rect{math.Round(box[0]), math.Round(box[1]), math.Ceil(box[2] - 0.01), math.Ceil(box[3] - 0.01)}
		if box.intersect(ports[c.frame].clip) == box && slices.ContainsFunc(c.sights, func(s sight) bool { return s.view.position == 1 }) {
			break
		}
	}
	return box, nil
}

// addComparisons puts each comparison's baseline, actual and difference into the album.
func (l *Look) addComparisons(album *Album, name string) {
	for i, q := range l.queries {
		c, v := q.comparison, l.Observations[i].Visual
		if c == nil || v == nil {
			continue
		}
		add := func(kind string, png []byte) string {
			path := fmt.Sprintf("pictures/%s-%s-%d.png", name, kind, i+1)
			album.add(path, kind, q.Baseline, png)
			return path
		}
		v.ActualPicture = add("actual", pixels.Encode(c.actual))
		if c.baseline != nil {
			v.BaselinePicture = add("baseline", c.baselinePNG)
		}
		if c.difference == nil {
			continue
		}
		v.DiffPicture = add("diff", pixels.Encode(c.difference.Picture(c.actual)))
		regions := c.difference.Regions()
		v.MoreRegions = max(0, len(regions)-limits.Regions)
		for _, r := range regions[:len(regions)-v.MoreRegions] {
			v.Regions = append(v.Regions, *placeIn(v.ActualPicture, r))
		}
	}
}
