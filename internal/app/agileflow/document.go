package agileflow

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

const jsonSpace = " \t\r\n"

// A document is valid JSON in which a value can be set with every other byte kept.
type document struct {
	text []byte
	// newline and indent are those of its first key, and empty if it is on one line.
	newline, indent string
}

// A member is where one key and its value are. lead is the space before the key.
type member struct {
	key, lead  string
	start, end int
}

func newDocument(text []byte) *document {
	d := &document{text: text}
	if top, _ := d.members(len(text) - len(bytes.TrimLeft(text, jsonSpace))); len(top) > 0 {
		d.newline, d.indent = lineOf(top[0].lead)
	}
	return d
}

// lineOf splits space into its last line end and what follows that.
func lineOf(space string) (newline, indent string) {
	at := strings.LastIndexByte(space, '\n')
	switch {
	case at < 0:
		return "", ""
	case strings.HasSuffix(space[:at], "\r"):
		return "\r\n", space[at+1:]
	}
	return "\n", space[at+1:]
}

// members lists the object that starts at an offset, or reports that it is no object.
func (d *document) members(at int) (list []member, isObject bool) {
	if d.text[at] != '{' {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(d.text[at:]))
	_, _ = decoder.Token() // The text is valid, so nothing fails.
	for end := at + 1; decoder.More(); {
		before := d.text[end : end+bytes.IndexByte(d.text[end:], '"')]
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		_ = decoder.Decode(&value)
		end = at + int(decoder.InputOffset())
		list = append(list, member{key, string(before[bytes.IndexByte(before, ',')+1:]), end - len(value), end})
	}
	return list, true
}

// find takes the last of a repeated key, as JavaScript does.
func find(list []member, key string) (member, bool) {
	for _, m := range slices.Backward(list) {
		if m.key == key {
			return m, true
		}
	}
	return member{}, false
}

// set replaces or adds the last key of path. It reports false if the keys before that lead to no object.
func (d *document) set(value any, path ...string) bool {
	at := len(d.text) - len(bytes.TrimLeft(d.text, jsonSpace))
	list, ok := d.members(at)
	for _, key := range path[:len(path)-1] {
		outer, found := find(list, key)
		if !found {
			return false
		}
		at = outer.start
		list, ok = d.members(at)
	}
	if !ok {
		return false
	}
	key := path[len(path)-1]
	m, found := find(list, key)
	prefix := `"` + key + `":`
	if d.newline != "" {
		prefix += " "
	}
	switch {
	case found:
		prefix = ""
	case len(list) > 0:
		m = list[len(list)-1]
		m.start, prefix = m.end, ","+m.lead+prefix
	default:
		m.start, m.end = at+1, at+1
	}
	d.text = slices.Concat(d.text[:m.start], []byte(prefix+d.encode(value, m.lead)), d.text[m.end:])
	return true
}

// encode lays a value out like the key that has this space before it.
func (d *document) encode(value any, lead string) string {
	data, _ := json.Marshal(value) // Our own values can all be encoded.
	newline, margin := lineOf(lead)
	if newline == "" {
		return string(data)
	}
	var laidOut bytes.Buffer
	_ = json.Indent(&laidOut, data, margin, d.indent)
	return strings.ReplaceAll(laidOut.String(), "\n", newline)
}
