package read

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"browserproof/internal/leaf/limits"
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
	// Kind is set for the problems that a program may want to tell from the rest.
	Kind ProblemKind
}

// A ProblemKind names a kind of problem.
type ProblemKind string

// The kinds of problem that have a name.
const (
	UnsetVariable ProblemKind = "unset-variable"
	BadBaseline   ProblemKind = "bad-baseline"
)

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

// Quote quotes a text of the spec for a message, cut to a readable length.
func Quote(s string) string {
	if short := fmt.Sprintf("%.80s", s); short != s {
		s = short + "…"
	}
	return strconv.Quote(s)
}

// Problems collects what is wrong with one spec, so that its author can be told all at once.
type Problems struct {
	List []Problem
	// File is the spec's. A problem is in that file unless it names another.
	File string
	// SecretsWithheld is true if secrets stay as their placeholders, as they do in evidence.
	SecretsWithheld bool
	// added counts the bytes by which the spec has grown since it was read.
	added int
}

// Fail records a problem with n.
func (p *Problems) Fail(n *Node, cause, hint string) { p.FailAs("", n, cause, hint) }

// FailAs is [Problems.Fail] for a problem whose kind has a name.
func (p *Problems) FailAs(kind ProblemKind, n *Node, cause, hint string) {
	// Evidence holds only a secret's placeholder, which need not be a valid value.
	// The same goes for a value that the run has yet to supply.
	if n.Silenced || n.Pending || p.SecretsWithheld && n.Secret {
		return
	}
	n.Faulty = true
	if p.IsFull() {
		return
	}
	problem := Problem{Line: n.OwnLine(), Cause: cause, Hint: hint, Kind: kind}
	if len(n.Flow) > 0 {
		problem.File = n.Flow[len(n.Flow)-1].File
		problem.Cause += p.callers(n)
	}
	p.List = append(p.List, problem)
	if p.IsFull() {
		p.List = append(p.List, Problem{Cause: fmt.Sprintf("only the first %d problems are listed", limits.SpecProblems)})
	}
}

// callers names the lines that brought n into the spec, from the innermost outward.
func (p *Problems) callers(n *Node) string {
	var places []string
	for _, at := range slices.Backward(slices.Concat([]Location{{p.File, n.Line}}, n.Flow[:len(n.Flow)-1])) {
		if at.File == "" && at.Line > 0 {
			places = append(places, fmt.Sprintf("line %d", at.Line))
		} else if at.Line > 0 {
			places = append(places, fmt.Sprintf("%s:%d", at.File, at.Line))
		}
	}
	if len(places) == 0 {
		return ""
	}
	return " (used at " + strings.Join(places, ", from ") + ")"
}

// FailOnce records a problem with n, and silences those that would follow from it.
func (p *Problems) FailOnce(n *Node, cause, hint string) {
	p.Fail(n, cause, hint)
	n.Silenced = true
}

// IsFull reports whether as many problems are recorded as will be shown.
func (p *Problems) IsFull() bool { return len(p.List) >= limits.SpecProblems }

// MayAdd reports whether the spec may grow by size bytes that are not in its file,
// such as a variable's value. If not, it records the problem.
func (p *Problems) MayAdd(n *Node, size int) bool {
	if p.added += size; p.added > limits.SpecBytes {
		p.FailOnce(n, fmt.Sprintf("the spec grows by more than %d bytes once it is filled in", limits.SpecBytes), SplitHint)
		return false
	}
	return true
}

// Sorted returns the problems in the order of their lines, each once, with those of the spec's own file first.
func (p *Problems) Sorted() []Problem {
	for i := range p.List {
		p.List[i].File = cmp.Or(p.List[i].File, p.File)
	}
	other := func(problem Problem) string {
		if problem.File == p.File {
			return ""
		}
		return problem.File
	}
	slices.SortFunc(p.List, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(other(a), other(b)), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Cause, b.Cause))
	})
	return slices.Compact(p.List)
}
