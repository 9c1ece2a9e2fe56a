package observe

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"net/http"
	"slices"
	"time"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/traffic"
	"browserproof/internal/leaf/defects"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

func (l *Look) observeIntact(ctx context.Context, q *query) error {
	return l.observeRegion(ctx, q, l.inspect)
}

// An inspector searches a document and its frames for what looks broken. The rules are in page/js/intact.
type inspector struct {
	// Kinds are those to look for, and Failed the addresses whose latest request failed.
	Kinds    []string `json:"kinds"`
	Failed   []string `json:"failed"`
	BudgetMs int64    `json:"budgetMs"`
	PerKind  int      `json:"perKind"`

	deadline time.Time
	// ignored has the pieces of each document that the assertion leaves out.
	ignored map[*page.Frame][]int
	found   []*defect
	more    int
	// unfinished says what could not be searched, if anything.
	unfinished string
}

// A defect is what the observer says of one, and then its close-up.
type defect struct {
	schema.Defect
	page.Piece
	// Height is where in the window it shows, as a fraction from the top.
	Height  float64
	closeUp *pictures.CloseUp
}

func (l *Look) inspect(ctx context.Context, q *query) error {
	target, ok := q.region()
	if !ok {
		return nil
	}
	in := &inspector{Kinds: defects.Wanted(q.Ignore), Failed: l.failedAddresses(), PerKind: limits.DefectsOfAKind}
	searching, cancel := l.tab.Bound(ctx, limits.InspectionBudget+3*l.tab.Grace())
	defer cancel()
	if err := in.findIgnored(searching, l.root, q); err != nil || q.o.Unchecked != "" {
		return err
	}
	top, piece := l.root, -1
	if target != nil {
		top, piece = target.First().Frame, target.First().ID
	}
	in.deadline = time.Now().Add(limits.InspectionBudget)
	if err := in.search(searching, top, piece, ""); err != nil {
		return err
	}
	q.defects, q.o.Inspection, q.o.Incomplete = in.kept(), &schema.Inspection{More: in.more}, cmp.Or(q.o.Incomplete, in.unfinished)
	for _, d := range q.defects {
		q.o.Inspection.Defects = append(q.o.Inspection.Defects, d.Defect)
	}
	// A look that finds defects is tried again, unless it is the last or they are what is expected.
	if len(q.defects) == 0 || !l.explaining && !q.Not {
		return nil
	}
	return l.takeCloseUps(ctx, q.defects)
}

// failedAddresses returns the addresses whose latest request got an error or no answer. One that the page gave up is not among them.
func (l *Look) failedAddresses() []string {
	sent, _ := l.tab.Log.Sent(l.tab.Counts)
	failed, known := []string{}, map[string]bool{}
	for _, r := range slices.Backward(sent) {
		if !known[r.URL] && r.Method == http.MethodGet && (r.Status >= 400 || r.Failure != "" && r.Failure != engine.Aborted) {
			failed = append(failed, r.URL)
		}
		known[r.URL] = true
	}
	return failed
}

func (in *inspector) findIgnored(ctx context.Context, root *page.Frame, q *query) error {
	in.ignored = map[*page.Frame][]int{}
	for _, selector := range defects.Selectors(q.Ignore) {
		found, err := root.FindInAllFrames(ctx, selector, page.Question{})
		if act.IsRefusal(err) {
			q.o.Unchecked = fmt.Sprintf(`%s in "ignore" is no kind of defect, and could not be looked up as a selector: %v`, selector, err)
			return nil
		} else if err != nil {
			return err
		}
		for _, p := range found {
			in.ignored[p.Frame] = append(in.ignored[p.Frame], p.ID)
		}
	}
	return nil
}

// search goes through a piece of a document, or all of it if piece is -1, and then through the frames there. path leads to the document.
func (in *inspector) search(ctx context.Context, f *page.Frame, piece int, path string) error {
	var result struct {
		Defects    []*defect
		More       int
		Unfinished string
		// AllIgnored is true if a selector leaves out the very thing that was to be searched.
		AllIgnored bool
		Frames     []struct {
			Index    int
			Selector string
		}
	}
	in.BudgetMs = time.Until(in.deadline).Milliseconds()
	if err := f.Ask(ctx, &result, "inspect", piece, append([]int{}, in.ignored[f]...), in); err != nil {
		return err
	}
	if result.AllIgnored && path == "" {
		result.Unfinished = `a selector in "ignore" leaves out all that there is to search`
	}
	for _, d := range result.Defects {
		d.Frame, d.Message, d.Selector = f, traffic.Clip(d.Message), traffic.Clip(path+d.Selector)
	}
	in.found, in.more, in.unfinished = append(in.found, result.Defects...), in.more+result.More, cmp.Or(in.unfinished, result.Unfinished)
	for _, owner := range result.Frames {
		if inner := f.Children[owner.Index]; inner.Observer == nil {
			in.unfinished = cmp.Or(in.unfinished, inner.Unread)
		} else if err := in.search(ctx, inner, -1, path+owner.Selector+" → "); err != nil {
			return err
		}
	}
	return nil
}

// kept returns the first few defects of each kind, kind by kind, and counts the rest.
func (in *inspector) kept() (kept []*defect) {
	for _, kind := range in.Kinds {
		all := slices.DeleteFunc(slices.Clone(in.found), func(d *defect) bool { return d.Kind != kind })
		kept = append(kept, all[:min(len(all), in.PerKind)]...)
	}
	in.more += len(in.found) - len(kept)
	return kept
}

// takeCloseUps scrolls to each defect and pictures it. It scrolls back.
func (l *Look) takeCloseUps(ctx context.Context, found []*defect) (err error) {
	defer func() { err = cmp.Or(err, l.root.Restore(ctx, err)) }()
	view := l.camera.Home
	for _, d := range found {
		// A defect that has gone since it was found is still recorded.
		if view, err = l.takeCloseUp(ctx, d, view); unlessRecoverable(err) != nil {
			return err
		}
	}
	return nil
}

// takeCloseUp gets the picture of the window as it stands, or nil if there is none, and returns the one that it used.
func (l *Look) takeCloseUp(ctx context.Context, d *defect, view *pictures.View) (*pictures.View, error) {
	ctx, cancel := l.tab.Bound(ctx, 2*l.tab.Grace())
	defer cancel()
	moved, err := d.Reveal(ctx, 0, d.Height)
	if err == nil && (moved || view == nil) {
		view, err = l.camera.TakeView(ctx)
	}
	if err != nil {
		return nil, err
	}
	windows, err := page.Windows(ctx, d.Frame)
	var box page.Rect
	if err == nil {
		err = d.Frame.Ask(ctx, &box, "defectBox", d.ID)
	}
	if err != nil {
		return view, err
	}
	var shown image.Rectangle
	if window := windows[d.Frame]; !box.Empty() {
		shown = window.Place(box).Intersect(window.Clip).Pixels(view.Scale)
	}
	d.closeUp, err = view.CloseUp(shown)
	return view, err
}

// addDefects puts each defect's close-up into the album, and records where the pictures show it.
func (l *Look) addDefects(album *pictures.Binder, name string) (err error) {
	for i, q := range l.queries {
		for k, d := range q.defects {
			if inspection := l.Observations[i].Inspection; err == nil && inspection != nil && d.closeUp != nil {
				recorded, path := &inspection.Defects[k], fmt.Sprintf("pictures/%s-defect-%d-%d.png", name, i+1, k+1)
				recorded.CloseUp, recorded.Place, err = album.AddCloseUp(path, d.Kind, d.closeUp)
			}
		}
	}
	return err
}
