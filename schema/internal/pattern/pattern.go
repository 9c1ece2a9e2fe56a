// Package pattern refuses regular expressions that are invalid, too large, or
// unable to fail.
package pattern

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

	"golang.org/x/text/unicode/norm"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
)

// A Checker checks the patterns of one spec. The limits apply to all of them together.
type Checker struct{ bytes, terms int }

// Check records what is wrong with the pattern in n. One that searches the page's
// text must not match the empty text, which every page contains.
func (c *Checker) Check(problems *read.Problems, n *read.Node, onPage bool) {
	if c.bytes += len(n.Expanded); c.bytes > limits.PatternBytes {
		problems.Fail(n, fmt.Sprintf("the spec's regular expressions are longer than %d bytes in all", limits.PatternBytes), read.SplitHint)
		return
	}
	tree, err := syntax.Parse(n.Expanded, syntax.Perl)
	// Text is matched with the pattern in NFC, where an accent may have joined an escape's letter.
	if composed := norm.NFC.String(n.Expanded); err == nil && composed != n.Expanded {
		tree, err = syntax.Parse(composed, syntax.Perl)
	}
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		problems.Fail(n, read.Quote(n.Text)+" is not a regular expression: "+invalid.Code.String(), `the syntax is RE2, without look-around or back-references; for plain text use "contains"`)
		return
	}
	if c.terms += terms(tree); c.terms > limits.PatternTerms {
		problems.Fail(n, fmt.Sprintf("the spec's regular expressions have more than %d terms once every {n} is written out", limits.PatternTerms), "use smaller counts, or + and *")
		return
	}
	if tree = tree.Simplify(); matchesAll(tree) {
		problems.Fail(n, read.Quote(n.Text)+" matches every text, so this checks nothing", "make it need at least one character")
	} else if onPage && matchesEmpty(tree) {
		problems.Fail(n, read.Quote(n.Text)+" matches the empty text, so this checks nothing", "make it need at least one character")
	}
}

// terms is about the length of re's program, without compiling it.
func terms(re *syntax.Regexp) int {
	count := 1
	if re.Op == syntax.OpRepeat {
		return terms(re.Sub[0]) * max(1, re.Min, re.Max)
	}
	if re.Op == syntax.OpLiteral {
		count = len(re.Rune)
	}
	for _, sub := range re.Sub {
		count += terms(sub)
	}
	return count
}

func matchesEmpty(re *syntax.Regexp) bool {
	return canBeEmpty(re, syntax.OpBeginText, syntax.OpBeginLine, syntax.OpEndText, syntax.OpEndLine, syntax.OpNoWordBoundary)
}

// matchesAll reports whether a search for re succeeds in any line of text.
func matchesAll(re *syntax.Regexp) bool {
	return matchesAtStart(re) || matchesAtEnd(re) || matchesWholeLines(re)
}

func matchesAtStart(re *syntax.Regexp) bool {
	return canBeEmpty(re, syntax.OpBeginText, syntax.OpBeginLine)
}

func matchesAtEnd(re *syntax.Regexp) bool {
	return canBeEmpty(re, syntax.OpEndText, syntax.OpEndLine)
}

// canBeEmpty reports whether re can match no characters where the anchors hold.
func canBeEmpty(re *syntax.Regexp, anchors ...syntax.Op) bool {
	inner := func(sub *syntax.Regexp) bool { return canBeEmpty(sub, anchors...) }
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpStar, syntax.OpQuest:
		return true
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		return every(re.Sub, inner)
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, inner)
	}
	return slices.Contains(anchors, re.Op)
}

// matchesWholeLines reports whether re can match any line from end to end, as ^.*$ does.
func matchesWholeLines(re *syntax.Regexp) bool {
	if re.Op == syntax.OpStar && isAnyCharacter(re.Sub[0]) {
		return true
	}
	i := slices.IndexFunc(re.Sub, matchesWholeLines)
	if i < 0 || re.Op != syntax.OpConcat {
		return i >= 0
	}
	return every(re.Sub[:i], matchesAtStart) && every(re.Sub[i+1:], matchesAtEnd)
}

func isAnyCharacter(re *syntax.Regexp) bool {
	if re.Op == syntax.OpCapture || re.Op == syntax.OpPlus {
		return isAnyCharacter(re.Sub[0])
	}
	return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL
}

func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !test(item) })
}
