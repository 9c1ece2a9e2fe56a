package schema

import (
	"fmt"
	"strconv"
	"strings"

	"browserproof/internal/leaf/plain"
)

// A Problem is one fault in a spec. It never holds the value of a variable.
type Problem struct {
	// File is "" for a spec that came from no file.
	File string
	// Line counts from 1, and is 0 for a problem with the whole file.
	Line  int
	Cause string
	// Hint says how to mend it, and may be empty.
	Hint string
}

// String returns "file:line: cause", with the hint on a line of its own.
func (p Problem) String() string {
	s := p.Cause
	switch {
	case p.File != "" && p.Line > 0:
		s = fmt.Sprintf("%s:%d: %s", p.File, p.Line, s)
	case p.File != "":
		s = p.File + ": " + s
	case p.Line > 0:
		s = fmt.Sprintf("line %d: %s", p.Line, s)
	}
	if p.Hint == "" {
		return plain.Line(s)
	}
	return plain.Line(s) + "\n  " + plain.Line(p.Hint)
}

// A SpecError lists all that is wrong with a spec, in the order of its lines.
type SpecError struct {
	Problems []Problem
}

func (e *SpecError) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// quote quotes a text of the spec for a message, cut to a readable length.
func quote(s string) string {
	if short := fmt.Sprintf("%.80s", s); short != s {
		s = short + "…"
	}
	return strconv.Quote(s)
}

// nearest returns the valid word that the typed one is a likely slip for, or "".
func nearest(typed string, valid []string) string {
	typed = strings.ToLower(fmt.Sprintf("%.40s", typed))
	best, least := "", 1+max(1, len(typed)/3)
	for _, word := range valid {
		lower := strings.ToLower(word)
		cost := distance(typed, lower)
		if len(typed) >= 4 && strings.HasPrefix(lower, typed) {
			cost = min(cost, 1)
		}
		if cost < least {
			best, least = word, cost
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(row[j], last[j], last[j+1])
			if a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}

// suggest is the hint for a word that is not one of the valid ones.
func suggest(typed string, valid []string) string {
	if word := nearest(typed, valid); word != "" {
		return fmt.Sprintf("did you mean %q?", word)
	}
	return "valid here: " + strings.Join(valid, ", ")
}
