package observe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/traffic"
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
	ctx, cancel := l.tab.Bound(ctx, limits.ScanTimeout)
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
		top, piece = target.First().Frame, target.First().ID
	}
	var result struct {
		Version               string
		Violations, Undecided []axeFinding
	}
	err := s.scanDocument(ctx, top, piece, nil)
	if err == nil {
		err = top.Observer.Call(ctx, &result, "finishScan", s.parts, s.options)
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

func (s *scanner) scanDocument(ctx context.Context, f *page.Frame, piece int, within json.RawMessage) error {
	if err := f.Observer.Load(ctx, "axe-core", s.axeSource); err != nil {
		return err
	}
	var scanned struct {
		Part   json.RawMessage
		Frames []struct {
			Index   int
			Context json.RawMessage
		}
	}
	if err := f.Ask(ctx, &scanned, "scanPart", piece, within, s.options); err != nil {
		return err
	}
	s.parts = append(s.parts, scanned.Part)
	for _, inner := range scanned.Frames {
		if inner.Index < 0 || f.Children[inner.Index].Observer == nil {
			s.parts, s.unscanned = append(s.parts, nil), s.unscanned+1
		} else if err := s.scanDocument(ctx, f.Children[inner.Index], -1, inner.Context); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) axeSource() (string, error) {
	source, err := os.ReadFile(s.tab.Axe)
	if err != nil {
		return "", errors.New("axe-core is not installed\nrun: browserproof setup")
	}
	return string(source), nil
}

// keep returns the gravest findings that count for q, each with its place, and how many more there are.
func (s *scanner) keep(ctx context.Context, q *query, top *page.Frame, found []axeFinding) (kept []schema.Finding, more int) {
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
		f.Selector, f.Element, f.Summary = traffic.Clip(strings.Join(selectors, " → ")), traffic.Clip(f.Element), traffic.Clip(f.Summary)
		kept, q.boxes = append(kept, f.Finding), append(q.boxes, s.locateFinding(ctx, top, f.Path))
	}
	return kept, more
}

// locateFinding returns a finding's box in the window as it stands, or an empty one.
func (s *scanner) locateFinding(ctx context.Context, f *page.Frame, path []json.RawMessage) page.Rect {
	var node struct {
		Frame int
		Rect  page.Rect
	}
	for i, selector := range path {
		if f.Observer == nil || f.Ask(ctx, &node, "findScanned", selector) != nil || i < len(path)-1 && node.Frame < 0 {
			return page.Rect{}
		}
		if i < len(path)-1 {
			f = f.Children[node.Frame]
		}
	}
	windows, err := page.Windows(ctx, f)
	if err != nil {
		return page.Rect{}
	} else if f.Parent == nil {
		return windows[f].Place(node.Rect)
	}
	return windows[f].Place(node.Rect).Intersect(windows[f].Box)
}

// placeFindings records where the album's first pictures show each finding.
func (l *Look) placeFindings(album *pictures.Binder) {
	for i, q := range l.queries {
		scan := l.Observations[i].Scan
		for k := 0; scan != nil && k < len(q.boxes); k++ {
			place := album.PlaceBox(q.boxes[k].Pixels(l.camera.Home.Scale))
			if k < len(scan.Violations) {
				scan.Violations[k].Place = place
			} else {
				scan.Undecided[k-len(scan.Violations)].Place = place
			}
		}
	}
}
