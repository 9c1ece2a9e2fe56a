package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"

	"browserproof/capture/internal/devtools"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

func (l *Look) observeAccessibility(ctx context.Context, q *query) error {
	return l.observeRegion(ctx, q, l.scan)
}

// A scanner runs axe-core over a document and its frames.
type scanner struct {
	*Look
	options map[string]any
	// parts are in the order that axe-core wants: each document, and then its frames. One not scanned is null.
	parts []json.RawMessage
	// unscanned counts those.
	unscanned int
}

type axeFinding struct {
	schema.Finding
	// Path has a selector for each frame on the way, and then the element's.
	Path []json.RawMessage
}

func (l *Look) scan(ctx context.Context, q *query) error {
	target, ok := q.region()
	if !ok {
		return nil
	}
	ctx, cancel := l.tab.bound(ctx, limits.ScanTimeout)
	defer cancel()
	tags := []string{"wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"}
	if q.BestPractice {
		tags = append(tags, "best-practice")
	}
	rules := map[string]any{}
	for _, rule := range q.DisableRules {
		rules[rule] = map[string]bool{"enabled": false}
	}
	s := &scanner{Look: l, options: map[string]any{
		"runOnly": tags, "rules": rules, "resultTypes": []string{"violations", "incomplete"},
		// Fetching style sheets, which only an experimental rule needs, would add requests and errors to the page's own.
		"preload": map[string]any{"assets": []string{"media"}},
	}}
	top, piece := l.root, -1
	if target != nil {
		top, piece = target.frame, target.pieces[0].id
	}
	var result struct {
		Version               string
		Violations, Undecided []axeFinding
	}
	err := s.scanDocument(ctx, top, piece, nil)
	if err == nil {
		err = top.world.call(ctx, &result, "finishScan", s.parts, s.options)
	}
	if err != nil {
		return err
	}
	q.o.Scan = &schema.Scan{Engine: "axe-core " + result.Version}
	if s.unscanned > 0 {
		q.o.Incomplete = fmt.Sprintf("%d of the page's frames could not be scanned", s.unscanned)
	}
	q.o.Scan.Violations, q.o.Scan.MoreViolations = s.keep(ctx, q, top, result.Violations)
	q.o.Scan.Undecided, q.o.Scan.MoreUndecided = s.keep(ctx, q, top, result.Undecided)
	return nil
}

func (s *scanner) scanDocument(ctx context.Context, f *frame, piece int, within json.RawMessage) error {
	if err := s.loadAxe(ctx, f.world); err != nil {
		return err
	}
	var scanned struct {
		Part   json.RawMessage
		Frames []struct {
			Index   int
			Context json.RawMessage
		}
	}
	if err := f.world.call(ctx, &scanned, "scanPart", f.reading, piece, within, s.options); err != nil {
		return err
	}
	s.parts = append(s.parts, scanned.Part)
	for _, inner := range scanned.Frames {
		if inner.Index < 0 || f.children[inner.Index].world == nil {
			s.parts, s.unscanned = append(s.parts, nil), s.unscanned+1
		} else if err := s.scanDocument(ctx, f.children[inner.Index], -1, inner.Context); err != nil {
			return err
		}
	}
	return nil
}

// loadAxe puts axe-core into a world, where no content policy applies.
func (s *scanner) loadAxe(ctx context.Context, w *world) error {
	if w.hasAxe {
		return nil
	}
	source, err := os.ReadFile(s.tab.session.axe)
	if err != nil {
		return errors.New("axe-core is not installed\nrun: browserproof setup")
	}
	// With these names taken, it cannot mistake an element whose id is "module" or "define" for a loader.
	load := "function () { let module, exports, define;\n" + string(source) + "\n}"
	_, err = w.script(ctx, "Runtime.callFunctionOn", devtools.Params{"objectId": w.observer, "functionDeclaration": "function () { (" + load + ").call(window) }"})
	w.hasAxe = err == nil
	return err
}

// keep returns the gravest findings that count for q, each with its place, and how many more there are.
func (s *scanner) keep(ctx context.Context, q *query, top *frame, found []axeFinding) (kept []schema.Finding, more int) {
	found = slices.DeleteFunc(found, func(f axeFinding) bool { return !q.Counts(f.Impact) })
	slices.SortStableFunc(found, func(a, b axeFinding) int { return schema.Gravity(b.Impact) - schema.Gravity(a.Impact) })
	more = max(0, len(found)-limits.Findings)
	for _, f := range found[:len(found)-more] {
		var selectors []string
		for _, step := range f.Path {
			// A step is one selector, or a list of them through shadow roots.
			through := []string{""}
			if json.Unmarshal(step, &through[0]) != nil {
				_ = json.Unmarshal(step, &through)
			}
			selectors = append(selectors, strings.Join(through, " "))
		}
		f.Selector, f.Element, f.Summary = clip(strings.Join(selectors, " → ")), clip(f.Element), clip(f.Summary)
		kept, q.boxes = append(kept, f.Finding), append(q.boxes, s.locateFinding(ctx, top, f.Path))
	}
	return kept, more
}

// locateFinding returns a finding's box in the window as it stands, or an empty one.
func (s *scanner) locateFinding(ctx context.Context, f *frame, path []json.RawMessage) rect {
	var node struct {
		Frame int
		Rect  rect
	}
	for i, selector := range path {
		if f.world == nil || f.world.call(ctx, &node, "findScanned", f.reading, selector) != nil || i < len(path)-1 && node.Frame < 0 {
			return rect{}
		}
		if i < len(path)-1 {
			f = f.children[node.Frame]
		}
	}
	ports, err := s.layouts(ctx, []*frame{f})
	if err != nil || f.parent == nil {
		return node.Rect
	}
	return ports[f].place(node.Rect).intersect(ports[f].origin)
}

// placeFindings says where the album's first pictures show each finding.
func (l *Look) placeFindings(album *Album, page *sheet) {
	for i, q := range l.queries {
		scan := l.Observations[i].Scan
		for k := 0; scan != nil && k < len(q.boxes); k++ {
			box := q.boxes[k].pixels(l.home.scale)
			if page.img == nil {
				box = box.Intersect(image.Rectangle{Max: l.home.size})
			} else {
				box = box.Intersect(page.img.Rect.Sub(page.offset(l.home)))
			}
			if box.Empty() {
				continue
			}
			place, _ := album.placeInPage(page, l.home, true, box)
			if k < len(scan.Violations) {
				scan.Violations[k].Place = place
			} else {
				scan.Undecided[k-len(scan.Violations)].Place = place
			}
		}
	}
}
