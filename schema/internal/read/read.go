// Package read parses a spec from JSON or YAML into a tree whose nodes know their
// lines, and collects the problems that are found in that tree.
package read

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
)

// Parse reads YAML if the file's name ends in .yaml or .yml, and JSON otherwise.
func Parse(data []byte, file string) (*Node, *Problem) {
	text, ok := Decode(data)
	if !ok {
		return nil, &Problem{Cause: "the spec's encoding is neither UTF-8 nor UTF-16 with a byte order mark", Hint: "save the file as UTF-8"}
	}
	if strings.TrimSpace(text) == "" {
		return nil, emptySpec()
	}
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		return nil, &Problem{Cause: "the spec is inside a Markdown code fence", Hint: "remove the lines with ```"}
	}
	if isYAML(file) {
		return readYAML(text)
	}
	return readJSON(text)
}

// Decode returns a file's text with a line feed at the end of each line, and whether its encoding is one that we read.
func Decode(data []byte) (text string, ok bool) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), err == nil && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}

func isYAML(file string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return extension == ".yaml" || extension == ".yml"
}

// ParseAs is [Parse] for a file that is not a spec. noun names it in messages, as in "the flow".
func ParseAs(noun string, data []byte, file string) (*Node, *Problem) {
	if len(data) > limits.SpecBytes {
		return nil, &Problem{File: file, Cause: fmt.Sprintf("%s is larger than %d bytes", noun, limits.SpecBytes)}
	}
	root, problem := Parse(data, file)
	if problem == nil {
		root.Noun = noun
		return root, nil
	}
	problem.File = file
	if rest, ok := strings.CutPrefix(problem.Cause, "the spec"); ok {
		problem.Cause = noun + rest
	}
	if problem.Hint == SplitHint || problem.Hint == emptySpec().Hint {
		problem.Hint = ""
	}
	return nil, problem
}

func emptySpec() *Problem {
	return &Problem{Cause: "the spec is empty", Hint: `it needs "url" and "assertions"`}
}
