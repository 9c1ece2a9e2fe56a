package engine

import (
	"cmp"
	"fmt"
	"strings"
)

// A StackTrace is a list of calls, in the form that both browsers' protocols give it.
type StackTrace struct {
	CallFrames []struct {
		FunctionName, URL        string
		LineNumber, ColumnNumber int
	}
}

// String writes the calls as an Error's stack has them. The protocols count lines and columns from 0.
func (s StackTrace) String() string {
	var lines []string
	for _, f := range s.CallFrames {
		place := fmt.Sprintf("%s:%d:%d", cmp.Or(f.URL, "<anonymous>"), f.LineNumber+1, f.ColumnNumber+1)
		if f.FunctionName != "" {
			place = fmt.Sprintf("%s (%s)", f.FunctionName, place)
		}
		lines = append(lines, "at "+place)
	}
	return strings.Join(lines, "\n")
}
