package read

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"browserproof/internal/leaf/limits"
)

// A sizeLimit counts a spec's values as they are read, so that reading stops once
// there are too many, or they are nested too deeply.
type sizeLimit struct{ nodes int }

func (b *sizeLimit) count(line, depth int) *Problem {
	b.nodes++
	switch {
	case depth > limits.SpecDepth:
		return tooDeep(line)
	case b.nodes > limits.SpecNodes:
		return &Problem{Line: line, Cause: fmt.Sprintf("the spec has more than %d values", limits.SpecNodes), Hint: SplitHint}
	}
	return nil
}

// CheckSize holds a tree that was put together from several files to the caps on one, so
// that it can be read again from evidence.
func CheckSize(root *Node) *Problem { return new(sizeLimit).countAll(root, 1) }

func (b *sizeLimit) countAll(n *Node, depth int) *Problem {
	problem := b.count(n.Line, depth)
	for i := 0; problem == nil && i < len(n.Children); i++ {
		problem = b.countAll(n.Children[i], depth+1)
	}
	return problem
}

// SplitHint is the hint for a spec that is past a limit.
const SplitHint = "split it into several specs"

func tooDeep(line int) *Problem {
	return &Problem{Line: line, Cause: fmt.Sprintf("the spec is nested more than %d levels deep", limits.SpecDepth)}
}

type jsonReader struct {
	sizeLimit
	text    string
	decoder *json.Decoder
	// line is the line of offset.
	offset, line int
}

func readJSON(text string) (*Node, *Problem) {
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return nil, explainJSON(text, syntax)
	}
	r := &jsonReader{text: text, decoder: json.NewDecoder(strings.NewReader(text)), line: 1}
	r.decoder.UseNumber()
	return r.read(1)
}

func (r *jsonReader) next() json.Token {
	token, _ := r.decoder.Token() // The text is known to be valid.
	end := int(r.decoder.InputOffset())
	r.line += strings.Count(r.text[r.offset:end], "\n")
	r.offset = end
	return token
}

func (r *jsonReader) read(depth int) (*Node, *Problem) {
	token := r.next()
	n := &Node{Line: r.line}
	if problem := r.count(n.Line, depth); problem != nil {
		return nil, problem
	}
	switch token := token.(type) {
	case bool:
		n.Kind, n.Text = Bool, fmt.Sprint(token)
	case json.Number:
		n.Kind, n.Text = Number, token.String()
	case string:
		n.Kind, n.Text = String, token
	case json.Delim:
		n.Kind = List
		if token == '{' {
			n.Kind = Object
		}
		return n, r.readChildren(n, depth)
	}
	return n, nil
}

func (r *jsonReader) readChildren(n *Node, depth int) *Problem {
	for r.decoder.More() {
		key := ""
		if n.Kind == Object {
			key, _ = r.next().(string)
		}
		line := r.line
		child, problem := r.read(depth + 1)
		if problem != nil {
			return problem
		}
		if n.Kind == Object {
			child.Key, child.Line = key, line
		}
		n.Children = append(n.Children, child)
	}
	r.next()
	return nil
}

const curlyQuotes = "“”„‘’‚«»"

// explainJSON turns a syntax error into a message that names the likely mistake.
func explainJSON(text string, err *json.SyntaxError) *Problem {
	at := max(0, int(err.Offset)-1)
	before, rest := strings.TrimRight(text[:at], " \t\n"), text[at:]
	char, _ := utf8.DecodeRuneInString(rest)
	line := 1 + strings.Count(text[:at], "\n")
	lineBefore := 1 + strings.Count(before, "\n")
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	problem := func(line int, cause, hint string) *Problem { return &Problem{Line: line, Cause: cause, Hint: hint} }
	switch {
	case says("max depth"):
		return tooDeep(line)
	case says("unexpected end"):
		return problem(line, "the JSON ends too early", "look for a missing }, ] or closing quote")
	case says("escape"):
		return problem(line, "a backslash in this text starts no JSON escape", `write each backslash twice, as in "\\d+"`)
	case strings.ContainsRune(curlyQuotes, char),
		says("in string") && strings.ContainsAny(before[strings.LastIndexByte(before, '"')+1:], curlyQuotes):
		return problem(line, "curly quotes are not JSON quotes", `retype them as straight quotes (")`)
	case says("in string"):
		return problem(line, "a text is not closed, or holds a line break or a tab", `close it with ", and write \n or \t inside it`)
	case strings.HasSuffix(before, ",") && (char == '}' || char == ']'):
		return problem(lineBefore, "JSON allows no trailing comma", fmt.Sprintf("remove the comma before %c", char))
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), char == '#':
		return problem(line, "JSON allows no comments", `use "description", or write the spec in YAML`)
	case char == '\'':
		return problem(line, "JSON allows no single quotes", `use double quotes (")`)
	case char > unicode.MaxASCII && !unicode.IsLetter(char):
		return problem(line, fmt.Sprintf("the character %#U cannot stand here", char), "retype this line; it may have been pasted from a document")
	case regexp.MustCompile(`^(---|[$\w]+:\s)`).MatchString(strings.TrimSpace(text)):
		return problem(line, "this looks like YAML, and is read as JSON", "give the file a name that ends in .yaml")
	case says("top-level"):
		return problem(line, "there is more text after the end of the spec", "a file holds one spec; look for an extra }")
	case says("object key string") && unicode.IsLetter(char):
		return problem(line, "a key has no quotes", `put it in double quotes (")`)
	case (says("after object key:value") || says("after array element")) && strings.ContainsRune(`"{[`, char):
		return problem(lineBefore, "a comma is missing", "put a comma between any two entries")
	}
	return problem(line, "this is not valid JSON: "+err.Error(), "")
}
