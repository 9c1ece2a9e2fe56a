package schema

import (
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
)

// addSource keeps the text of the spec's file or of a flow, unless the texts would then pass their limit.
func (s *Spec) addSource(file string, data []byte) {
	size := len(data)
	for _, kept := range s.Sources {
		for _, line := range kept.Lines {
			size += len(line) + 1
		}
	}
	if text, ok := read.Decode(data); ok && file != "" && size <= limits.SourceBytes {
		s.Sources = append(s.Sources, SourceFile{File: file, Lines: strings.Split(strings.TrimRight(text, "\n"), "\n")})
	}
}

// Rewritten returns the file with its values and comments changed, and each line where it was. value is
// given the keys that lead to a value. ok is false if some value is spelled in a way that cannot be changed in place.
func (f SourceFile) Rewritten(value func(keys []string, text string) string, comment func(text string) string) (changed SourceFile, ok bool) {
	lines, ok := read.Rewrite(f.Lines, f.File, value, comment)
	return SourceFile{File: f.File, Lines: lines}, ok
}
