package assert

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/textmatch"
)

// matchAria reports whether an ARIA snapshot holds the template at any depth,
// as Playwright's toMatchAriaSnapshot does. If not, difference names the first
// line of the template that the closest match lacks.
//
// It departs from Playwright in four ways. Typographic and typed punctuation
// match each other. Every property is compared, not
// only /url. [active] is refused, since a snapshot does not record it. And a
// snapshot prints no false state, so [expanded=false] also matches an element
// that cannot be expanded.
func matchAria(template, snapshot string) (ok bool, difference string, err error) {
	return today.matchAria(template, snapshot)
}

func (v rules) matchAria(template, snapshot string) (ok bool, difference string, err error) {
	want, err := ariaParser{template: true}.parse(template)
	if err != nil {
		return false, "", fmt.Errorf("the ARIA template cannot be read: %w", err)
	}
	if len(want.children) == 0 || len(want.properties) > 0 {
		return false, "", errors.New("the ARIA template must be a list of elements\nfor example: - heading \"Welcome\"")
	}
	got, err := ariaParser{}.parse(snapshot)
	if err != nil {
		return false, "", fmt.Errorf("the page's ARIA snapshot cannot be read: %w", err)
	}
	if v != firstRules {
		want.widenPunctuation()
	}
	miss := want.search(got)
	if miss == nil {
		return true, "", nil
	}
	lines := strings.Split(template, "\n")
	line := strings.TrimSpace(lines[min(miss.line, len(lines))-1])
	return false, fmt.Sprintf("line %d of the template %s: %s", miss.line, cmp.Or(miss.why, "was not found"), line), nil
}

// An ariaNode is an element or a text, of a template or of a snapshot.
type ariaNode struct {
	// role is "text" for a text, whose content is then in name.
	role       string
	name       ariaText
	attributes map[string]string
	properties []*ariaNode
	children   []*ariaNode
	// mode is the value of /children.
	mode string
	line int
}

// An ariaText is a literal, a pattern or both. The zero value matches anything.
type ariaText struct {
	literal string
	pattern *regexp.Regexp
	// asRead matches both with any look-alikes of their punctuation. It is nil if they have none.
	asRead *regexp.Regexp
}

func (t ariaText) matches(text string) bool {
	for _, re := range []*regexp.Regexp{t.pattern, t.asRead} {
		if re != nil && text != "" && re.MatchString(text) {
			return true
		}
	}
	return t.literal == text && text != "" || t == ariaText{}
}

// fieldRoles are those whose text in a snapshot is a field's value.
var fieldRoles = []string{"textbox", "searchbox", "combobox", "spinbutton", "slider"}

// widenPunctuation lets the names and texts of a template match as people read them.
// Addresses and the values of fields are data, and stay exact.
func (n *ariaNode) widenPunctuation() {
	expression := "^" + regexp.QuoteMeta(n.name.literal) + "$"
	if n.name.pattern != nil {
		expression += "|" + n.name.pattern.String()
	}
	written := textmatch.Pattern{Mode: textmatch.Matches, Text: expression}
	if read := written.AsRead(); read != written && n.role != "/url" {
		n.name.asRead, _ = regexp.Compile(read.Text) // One that grew too large is matched as written.
	}
	for _, child := range slices.Concat(n.properties, n.children) {
		if child.role != "text" || !slices.Contains(fieldRoles, n.role) {
			child.widenPunctuation()
		}
	}
}

// An ariaMiss is where a match failed. Of two, the one that reached the later
// line of the template is the closer.
type ariaMiss struct {
	line, reached int
	why           string
}

func (n *ariaNode) miss() *ariaMiss { return &ariaMiss{line: n.line, reached: n.line} }

func (m *ariaMiss) closer(other *ariaMiss) *ariaMiss {
	if other.reached > m.reached {
		return other
	}
	return m
}

// search matches the root of a template against the children of got, or of any node below it.
func (n *ariaNode) search(got *ariaNode) *ariaMiss {
	best := n.matchChildren(got, false)
	for _, child := range got.children {
		if best == nil {
			break
		}
		if child.role == "text" {
			continue
		}
		miss := n.search(child)
		if miss == nil {
			return nil
		}
		best = best.closer(miss)
	}
	return best
}

func (n *ariaNode) match(got *ariaNode, deep bool) *ariaMiss {
	if n.role != got.role || !n.name.matches(got.name.literal) {
		return n.miss()
	}
	for key, value := range n.attributes {
		if got.attribute(key) != value {
			return n.miss()
		}
	}
	for _, want := range n.properties {
		if !slices.ContainsFunc(got.properties, func(p *ariaNode) bool { return want.match(p, false) == nil }) {
			return want.miss()
		}
	}
	return n.matchChildren(got, deep)
}

// ariaStateRoles gives the only roles for which a state can be false.
var ariaStateRoles = map[string][]string{
	"checked":  {"checkbox", "menuitemcheckbox", "menuitemradio", "option", "radio", "switch", "treeitem"},
	"pressed":  {"button"},
	"selected": {"columnheader", "gridcell", "option", "row", "rowheader", "tab", "treeitem"},
}

func (n *ariaNode) attribute(key string) string {
	if roles, limited := ariaStateRoles[key]; limited && !slices.Contains(roles, n.role) {
		return n.attributes[key]
	}
	return cmp.Or(n.attributes[key], "false")
}

func (n *ariaNode) matchChildren(got *ariaNode, deep bool) *ariaMiss {
	deep = n.mode == "deep-equal" || n.mode == "" && deep
	if deep || n.mode == "equal" {
		return n.equalChildren(got, deep)
	}
	rest := got.children
	for _, want := range n.children {
		best := want.miss()
		i := slices.IndexFunc(rest, func(child *ariaNode) bool {
			miss := want.match(child, false)
			if miss != nil {
				best = best.closer(miss)
			}
			return miss == nil
		})
		if i < 0 {
			return best
		}
		rest = rest[i+1:]
	}
	return nil
}

func (n *ariaNode) equalChildren(got *ariaNode, deep bool) *ariaMiss {
	for i, want := range n.children {
		if i == len(got.children) {
			return want.miss()
		}
		if miss := want.match(got.children[i], deep); miss != nil {
			return miss
		}
	}
	if len(got.children) == len(n.children) {
		return nil
	}
	last, extra := n, got.children[len(n.children)]
	for len(last.children) > 0 {
		last = last.children[len(last.children)-1]
	}
	why := "allows no more children, but there is " + strings.TrimSuffix(fmt.Sprintf("%s %q", extra.role, extra.name.literal), ` ""`)
	return &ariaMiss{line: n.line, reached: last.line + 1, why: why}
}
