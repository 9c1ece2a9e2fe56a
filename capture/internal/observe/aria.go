package observe

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/schema"
)

func (l *Look) observeAria(ctx context.Context, q *query) error {
	if err := l.observeElements(ctx, q); err != nil {
		return err
	}
	for i, c := range q.Candidates {
		if c.IsDecided() {
			continue
		}
		snapshot, err := l.tab.Playwright.AriaSnapshotOfMatch(ctx, q.Target, i, page.Grace)
		if act.IsRefusal(err) {
			return engine.ErrChanged
		} else if err != nil {
			return err
		}
		c.Match.Value = &snapshot
	}
	if q.Not || l.rereading || len(q.Candidates) == 0 {
		return nil
	}
	return l.examineTemplateParts(ctx, q)
}

// templateLine finds, in a line of an ARIA template, the role, the name in quotes or between slashes, and the text after the colon.
var templateLine = regexp.MustCompile(`(?m)^\s*- '?(\w+)(?: ("(?:[^"\\\n]|\\.)*"|/.*/))?(?: \[[^\]\n]*\])*'?(?:: +(.+?))?:?\s*$`)

var (
	// shapedRoles are seen even with no name. The text after the colon of valuedRoles is a value, and no text of the page.
	shapedRoles = []string{"button", "link", "img", "checkbox", "radio", "switch", "heading"}
	valuedRoles = []string{"textbox", "searchbox", "combobox", "slider", "spinbutton"}
)

// examineTemplateParts has the pictures decide each element and text that a template names, since a snapshot also holds what is not seen.
func (l *Look) examineTemplateParts(ctx context.Context, q *query) error {
	for _, line := range templateLine.FindAllStringSubmatch(q.Snapshot, maxSides) {
		role, name, text := line[1], line[2], line[3]
		var parts []schema.Assertion
		// The options of a select that is shut are rightly not seen.
		if role != "option" && role != "text" && (name != "" || slices.Contains(shapedRoles, role) || slices.Contains(valuedRoles, role)) {
			parts = append(parts, schema.Assertion{Type: "visible", Target: act.RoleWithin(q.Target, role, name)})
		}
		if text != "" && !slices.Contains(valuedRoles, role) {
			parts = append(parts, schema.Assertion{Type: "text", Target: q.Target, Comparison: templateText(text)})
		}
		for _, a := range parts {
			part := newQuery(a)
			observe := l.observeElements
			if part.OfText {
				observe = l.observeText
			}
			if err := observe(ctx, part); err != nil {
				return err
			}
			q.sides = append(q.sides, side{Search: &part.Search, ifUnseen: func(why string) {
				for _, c := range q.Candidates {
					c.Match.Flaw = &schema.Flaw{Kind: "unseen-part", Message: fmt.Sprintf("its line %q is in the page but not seen: %s", strings.TrimSpace(line[0]), why)}
				}
			}})
		}
	}
	return nil
}

func templateText(written string) schema.Comparison {
	if unquoted, err := strconv.Unquote(written); err == nil {
		written = unquoted
	}
	if len(written) > 2 && written[0] == '/' && strings.HasSuffix(written, "/") {
		return schema.Comparison{Matches: new(written[1 : len(written)-1])}
	}
	return schema.Comparison{Contains: &written}
}
