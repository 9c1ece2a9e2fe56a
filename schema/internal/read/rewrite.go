package read

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// Rewrite changes the values and the comments in the lines of a file, and leaves the rest as it was typed.
// The tree knows only the line of a value, so the value is looked for there in its usual spellings. The result
// is then read again, and ok is true only if nothing in it is left to change.
func Rewrite(lines []string, file string, value func(keys []string, text string) string, comment func(text string) string) (changed []string, ok bool) {
	changed = slices.Clone(lines)
	if isYAML(file) && !rewriteComments(changed, comment) {
		return nil, false
	}
	for range 2 {
		root, problem := Parse([]byte(strings.Join(changed, "\n")+"\n"), file)
		if problem != nil {
			break
		}
		clean := true
		root.eachScalar(nil, func(keys []string, n *Node) {
			if wanted := value(keys, n.Text); wanted != n.Text {
				clean = false
				replaceScalar(changed[min(max(n.Line-1, 0), len(changed)-1):], n.Text, wanted)
			}
		})
		if clean {
			return changed, true
		}
	}
	return nil, false
}

func (n *Node) eachScalar(keys []string, visit func(keys []string, n *Node)) {
	if n.Kind == String || n.Kind == Number {
		visit(keys, n)
	}
	for _, child := range n.Children {
		if n.Kind == Object {
			child.eachScalar(append(slices.Clip(keys), child.Key), visit)
		} else {
			child.eachScalar(keys, visit)
		}
	}
}

// rewriteComments reports whether it found each comment that had to change.
func rewriteComments(lines []string, change func(string) string) bool {
	text := strings.Join(lines, "\n")
	if !strings.Contains(text, "#") {
		return true
	}
	tokens, problem := tokenize(text)
	for _, t := range tokens {
		if t.Type != token.CommentType || change(t.Value) == t.Value {
			continue
		}
		at := min(max(t.Position.Line-1, 0), len(lines)-1)
		code, found := strings.CutSuffix(lines[at], "#"+t.Value)
		if !found {
			return false
		}
		lines[at] = code + "#" + change(t.Value)
	}
	return problem == nil
}

var beginsBlock = regexp.MustCompile(`\s[|>][-+0-9]*\s*(#.*)?$`)

// replaceScalar replaces a value that begins on the first of lines or on the next.
func replaceScalar(lines []string, old, wanted string) {
	if beginsBlock.MatchString(lines[0]) {
		replaceBlock(lines[1:], old, wanted)
		return
	}
	spellings := []string{string(appendString(nil, old)), "'" + strings.ReplaceAll(old, "'", "''") + "'", old}
	for i, spelling := range spellings {
		spellings[i] = regexp.QuoteMeta(spelling)
	}
	whole, err := regexp.Compile(`((?:^|[:,\[]|-\s|&\S+\s)\s*)(?:` + strings.Join(spellings, "|") + `)(\s*(?:[,}\]]|$)|\s+#)`)
	for i := 0; err == nil && i < min(2, len(lines)); i++ {
		if whole.MatchString(lines[i]) {
			lines[i] = whole.ReplaceAllString(lines[i], "${1}"+strings.ReplaceAll(string(appendString(nil, wanted)), "$", "$$")+"${2}")
			return
		}
	}
}

// replaceBlock puts wanted on the first line of a YAML block whose value is old, and empties the others.
func replaceBlock(lines []string, old, wanted string) {
	wanted = strings.Join(strings.Fields(wanted), " ")
	for i, line := range lines {
		words := strings.TrimSpace(line)
		rest, isPart := strings.CutPrefix(strings.TrimSpace(old), words)
		if !isPart {
			return
		} else if words != "" {
			lines[i], old, wanted = strings.TrimRight(line[:strings.Index(line, words)]+wanted, " "), rest, ""
		}
	}
}
