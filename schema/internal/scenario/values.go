package scenario

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
	"browserproof/schema/internal/variables"
)

func objectAt(line int) *read.Node { return &read.Node{Kind: read.Object, Line: line} }
func textAt(line int, text string) *read.Node {
	return &read.Node{Kind: read.String, Line: line, Text: text}
}
func listOf(line int, items ...*read.Node) *read.Node {
	return &read.Node{Kind: read.List, Line: line, Children: items}
}

// nonEmpty returns the value of a key, or nil if the key is absent or has no value.
func nonEmpty(owner *read.Node, key string) *read.Node {
	if n := owner.Get(key); n != nil && n.Kind != read.Null {
		return n
	}
	return nil
}

// literal returns a text in which nothing is a variable.
func literal(n *read.Node) *read.Node { return textAt(n.Line, strings.ReplaceAll(n.Text, "${", "$${")) }

func (t *translator) allowKeys(n *read.Node, keys []string) {
	if n.Kind == read.Object {
		validate.CheckKeys(t.Problems, n, keys)
	}
}

// text returns the text of a key, or nil. Our variables work in it; any other ${ is plain text, as it is to AgileFlow.
func (t *translator) text(owner *read.Node, key string) *read.Node {
	n := nonEmpty(owner, key)
	if n == nil {
		return nil
	}
	if n.Kind == read.List || n.Kind == read.Object {
		validate.WrongKind(t.Problems, n, "string")
		return nil
	}
	return textAt(n.Line, variables.Escape(n.Text))
}

func (t *translator) needText(owner *read.Node, key string) *read.Node {
	n, text := owner.Get(key), t.text(owner, key)
	switch {
	case owner.Kind != read.Object:
		validate.WrongKind(t.Problems, owner, "object")
	case n == nil:
		t.Fail(owner, fmt.Sprintf("%s needs %q", owner.Subject(), key), "")
	case text == nil:
		validate.WrongKind(t.Problems, n, "string")
	case read.IsBlank(text.Text):
		t.Fail(n, read.Quote(key)+" is blank", "")
	default:
		return text
	}
	return nil
}

// timeout reads "timeout" as milliseconds. A number needs its unit, since AgileFlow gives none a meaning.
func (t *translator) timeout(owner *read.Node) *read.Node {
	n := nonEmpty(owner, "timeout")
	if n == nil {
		return nil
	}
	d, err := time.ParseDuration(strings.ReplaceAll(n.Text, " ", ""))
	if err != nil || d < time.Millisecond || d > limits.Timeout {
		t.Fail(n, `"timeout" cannot be `+read.Quote(cmp.Or(n.Text, "…")), "write a time of at most an hour with its unit, such as 500ms, 30s or 2m")
	}
	return &read.Node{Kind: read.Number, Line: n.Line, Text: strconv.FormatInt(d.Milliseconds(), 10)}
}
