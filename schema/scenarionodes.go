package schema

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"browserproof/internal/leaf/limits"
)

func objectAt(line int) *node            { return &node{kind: objectNode, line: line} }
func textAt(line int, text string) *node { return &node{kind: stringNode, line: line, text: text} }
func listOf(line int, items ...*node) *node {
	return &node{kind: listNode, line: line, children: items}
}

// with adds a copy of value to the object n, unless value is nil.
func (n *node) with(key string, value *node) *node {
	if value != nil {
		member := *value
		member.key = key
		n.children = append(n.children, &member)
	}
	return n
}

// given returns the value of a key, or nil if it is absent or left empty.
func given(owner *node, key string) *node {
	if n := owner.get(key); n != nil && n.kind != nullNode {
		return n
	}
	return nil
}

// literal returns a text in which nothing is a variable.
func literal(n *node) *node { return textAt(n.line, strings.ReplaceAll(n.text, "${", "$${")) }

func (t *translator) allowKeys(n *node, keys []string) {
	names := &jsonschema.Schema{}
	for _, key := range keys {
		names.Enum = append(names.Enum, key)
	}
	if n.kind == objectNode {
		t.checkKeys(n, []*jsonschema.Schema{{PropertyNames: names}})
	}
}

// text returns the text of a key, or nil. Our variables work in it; any other ${ is plain text, as it is to AgileFlow.
func (t *translator) text(owner *node, key string) *node {
	n := given(owner, key)
	if n == nil {
		return nil
	}
	if n.kind == listNode || n.kind == objectNode {
		t.wrongKind(n, "string")
		return nil
	}
	return textAt(n.line, variable().ReplaceAllStringFunc(n.text, func(found string) string {
		if found == "${" {
			return "$${"
		}
		return found
	}))
}

func (t *translator) needText(owner *node, key string) *node {
	n, text := owner.get(key), t.text(owner, key)
	switch {
	case owner.kind != objectNode:
		t.wrongKind(owner, "object")
	case n == nil:
		t.fail(owner, fmt.Sprintf("%s needs %q", owner.subject(), key), "")
	case text == nil:
		t.wrongKind(n, "string")
	case strings.TrimFunc(text.text, isInvisible) == "":
		t.fail(n, quote(key)+" is blank", "")
	default:
		return text
	}
	return nil
}

// timeout reads "timeout" as milliseconds. A number needs its unit, since AgileFlow gives none a meaning.
func (t *translator) timeout(owner *node) *node {
	n := given(owner, "timeout")
	if n == nil {
		return nil
	}
	d, err := time.ParseDuration(strings.ReplaceAll(n.text, " ", ""))
	if err != nil || d < time.Millisecond || d > limits.Timeout {
		t.fail(n, `"timeout" cannot be `+quote(cmp.Or(n.text, "…")), "write a time of at most an hour with its unit, such as 500ms, 30s or 2m")
	}
	return &node{kind: numberNode, line: n.line, text: strconv.FormatInt(d.Milliseconds(), 10)}
}
