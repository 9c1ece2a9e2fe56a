package page

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

var (
	simpleName   = regexp.MustCompile(`[#.][\w-]+`)
	snapshotNode = regexp.MustCompile(`(?m)^\s*- '?(\w+ "(?:[^"\\]|\\.)*")`)
)

// NearestTarget returns the thing in the page that a target with no match most likely meant, or "".
func (t *Tab) NearestTarget(ctx context.Context, target schema.Target) string {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if target.Name != "" || target.Label != "" {
		snapshot, _ := t.Playwright.AriaSnapshot(ctx, schema.Target{Frame: target.Frame}, time.Second)
		var nodes []string
		for _, match := range snapshotNode.FindAllStringSubmatch(snapshot, -1) {
			nodes = append(nodes, match[1])
		}
		return NearestLine(nodes, target.Role+` "`+target.Name+target.Label+`"`)
	}
	var names []string
	if observer, err := t.Observer(ctx); err != nil || target.Frame != "" || observer.Call(ctx, &names, "names", target.TestID != "") != nil {
		return ""
	}
	for _, name := range append(simpleName.FindAllString(target.Selector, -1), target.TestID) {
		if name != "" && !slices.Contains(names, name) {
			return NearestLine(names, name)
		}
	}
	return ""
}

// NearestLine returns the whole line that holds the words most like want.
func NearestLine(lines []string, want string) string {
	words := textmatch.Nearest(strings.Join(lines, "\n"), want)
	if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, words) }); at >= 0 && words != "" {
		return lines[at]
	}
	return ""
}
