package read

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Kind is the type of a node's value.
type Kind int

// The kinds of node are those of JSON.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// A Node is one value of a spec, read from JSON or from YAML.
type Node struct {
	Kind Kind
	// Key is the node's key in its object, or that of the list that it is in.
	Key  string
	Line int
	// IsMember marks the value of an object's key, as against an item of a list.
	IsMember bool
	// Noun is set on the root of a file that is not a spec, as in "the flow".
	Noun string
	// Flow is set for a node that came from another file: a flow, or the project's defaults. It has the
	// line in each file that led here, the innermost last. Line is then that of the spec's "use" step, or 0.
	Flow []Location
	// Text is a scalar as typed, and Expanded is a string with its variables filled in.
	Text     string
	Expanded string
	Children []*Node

	// Unquoted marks a YAML scalar without quotes, whose kind the schema decides.
	Unquoted bool
	// Secret marks a text that uses a ${secret:…} variable.
	Secret bool
	// Pending marks a text with a variable whose value is known only in the run.
	Pending bool
	// Faulty marks a node that has a problem.
	Faulty bool
	// Silenced marks a node whose further problems are not reported, because they
	// would only follow from the first.
	Silenced bool
}

// A Location is a line of a file, counted from 1.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// OwnLine returns the line of n in the file where it is written.
func (n *Node) OwnLine() int {
	if len(n.Flow) > 0 {
		return n.Flow[len(n.Flow)-1].Line
	}
	return n.Line
}

// Clone returns a copy of n and of all inside it.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Children = nil
	for _, child := range n.Children {
		clone.Children = append(clone.Children, child.Clone())
	}
	return &clone
}

// Walk visits n, and then all inside it.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

// Members returns the values of an object's keys.
func (n *Node) Members() []*Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	return n.Children
}

// Remove takes a key out of an object.
func (n *Node) Remove(key string) {
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return child.Key == key })
}

// IsOff reports whether n is null or false, by which a file turns off what it would inherit.
func (n *Node) IsOff() bool {
	word := strings.ToLower(n.Text)
	return n.Kind == Null || (n.Kind == Bool || n.Unquoted) && (word == "false" || word == "null")
}

// Get returns the value of an object's key, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Object {
		return nil
	}
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// TextOf returns the expanded text of an object's key, or "".
func (n *Node) TextOf(key string) string {
	if child := n.Get(key); child != nil {
		return child.Expanded
	}
	return ""
}

// Items returns the items of a list. A single string counts as a list of one.
func (n *Node) Items() []*Node {
	switch {
	case n != nil && n.Kind == List:
		return n.Children
	case n != nil && n.Kind == String:
		return []*Node{n}
	}
	return nil
}

// has reports whether n or anything inside it passes the test.
func (n *Node) has(test func(*Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Children, func(child *Node) bool { return child.has(test) })
}

// HasFault reports whether n or anything inside it has a problem.
func (n *Node) HasFault() bool { return n.has(func(n *Node) bool { return n.Faulty }) }

// HasSecret reports whether n or anything inside it uses a secret.
func (n *Node) HasSecret() bool { return n.has(func(n *Node) bool { return n.Secret }) }

// Value returns n as encoding/json would decode it, with variables expanded.
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return n.Text == "true"
	case Number:
		// A number out of range is held to one that the schema refuses.
		number, _ := strconv.ParseFloat(n.Text, 64)
		return max(-1e18, min(number, 1e18))
	case String:
		return n.Expanded
	case List:
		list := make([]any, len(n.Children))
		for i, child := range n.Children {
			list[i] = child.Value()
		}
		return list
	case Object:
		object := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			object[child.Key] = child.Value()
		}
		return object
	}
	return nil
}

// AppendWritten appends n as JSON, in the author's key order and unexpanded.
func (n *Node) AppendWritten(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool, Number:
		return append(out, n.Text...)
	case String:
		return appendString(out, n.Text)
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Object {
			out = append(appendString(out, child.Key), ':')
		}
		out = child.AppendWritten(out)
	}
	return append(out, brackets[1])
}

func appendString(out []byte, s string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // Any string can be encoded.
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// At follows a JSON pointer as far as it leads.
func (n *Node) At(pointer string) *Node {
	for _, part := range strings.Split(pointer, "/")[1:] {
		if decoded, err := url.PathUnescape(part); err == nil {
			part = strings.NewReplacer("~1", "/", "~0", "~").Replace(decoded)
		}
		if i, err := strconv.Atoi(part); err == nil && n.Kind == List {
			n = n.Children[i]
		} else if child := n.Get(part); child != nil {
			n = child
		}
	}
	return n
}

// Subject names n in a message.
func (n *Node) Subject() string {
	noun, tag := "step", n.Get("action")
	switch {
	case n.Key == "":
		return cmp.Or(n.Noun, "the spec")
	case n.Kind != Object:
		return Quote(n.Key)
	case n.Key == "assertions":
		noun, tag = "assertion", n.Get("type")
	case n.Key != "steps" && n.Key != "setup" && n.Key != "teardown":
		return Quote(n.Key)
	}
	if tag == nil {
		return "the " + noun
	}
	return fmt.Sprintf("the %s %s", Quote(tag.Text), noun)
}

// With adds a copy of value to the object n, unless value is nil.
func (n *Node) With(key string, value *Node) *Node {
	if value != nil {
		member := *value
		member.Key = key
		n.Children = append(n.Children, &member)
	}
	return n
}

// IsBlank reports whether a text has no character that can be seen.
func IsBlank(text string) bool { return strings.TrimFunc(text, isInvisible) == "" }

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
