package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"browserproof/internal/leaf/limits"
)

// A node is an element's role with its name, or a run of text, with the role "text".
type node struct {
	role, text string
	// main is true inside the main landmark.
	main bool
}

var (
	// outlineLine splits a line into its indent, its key (perhaps in single quotes) and its value.
	outlineLine = regexp.MustCompile(`^( *)- ('(?:[^']|'')*'|(?:[^:]|:\S)*)(?:: ?(.*))?$`)
	outlineKey  = regexp.MustCompile(`^(\w+)(?: ("(?:[^"\\]|\\.)*"))?`)

	sectionNumber = regexp.MustCompile(`^(\d+\.)+ `)

	fieldRoles = []string{"textbox", "searchbox", "combobox", "spinbutton", "slider"}
	// liveRoles hold what comes and goes.
	liveRoles = []string{"timer", "marquee", "log", "progressbar", "time"}
)

// parseOutline reads the start of an ARIA snapshot. It leaves out whatever repeats a field's value.
func parseOutline(snapshot string) (nodes []node) {
	var values, path []string
	lines := strings.SplitN(snapshot, "\n", limits.DraftLines+1)
	for _, line := range lines[:min(len(lines), limits.DraftLines)] {
		parts := outlineLine.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		key := outlineKey.FindStringSubmatch(unquote(parts[2]))
		if key == nil {
			continue
		}
		role, name, value := key[1], unquote(key[2]), unquote(parts[3])
		path = append(path[:min(len(path), len(parts[1])/2)], role)
		within := func(roles ...string) bool {
			return slices.ContainsFunc(path, func(r string) bool { return slices.Contains(roles, r) })
		}
		if within(liveRoles...) {
			continue
		}
		if role == "heading" {
			name = sectionNumber.ReplaceAllString(name, "")
		}
		nodes = append(nodes, node{role, name, within("main")})
		if within(fieldRoles...) {
			values = append(values, value)
		} else {
			nodes = append(nodes, node{"text", value, within("main")})
		}
	}
	return slices.DeleteFunc(nodes, func(n node) bool { return n.text == "" || repeats(n.text, values) })
}

// unquote reads a YAML scalar; one that cannot be read is empty.
func unquote(scalar string) (s string) {
	if !strings.HasPrefix(scalar, `"`) && !strings.HasPrefix(scalar, "'") {
		return scalar
	}
	_ = yaml.Unmarshal([]byte(scalar), &s)
	return s
}
