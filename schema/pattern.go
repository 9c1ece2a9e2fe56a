package schema

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"

	"golang.org/x/text/unicode/norm"

	"browserproof/internal/leaf/limits"
)

// checkPattern refuses a regular expression that is invalid, too large, or unable to fail.
func (l *loader) checkPattern(n *node, onPage bool) {
	if l.patternBytes += len(n.expanded); l.patternBytes > limits.PatternBytes {
		l.fail(n, fmt.Sprintf("the spec's regular expressions are longer than %d bytes in all", limits.PatternBytes), splitHint)
		return
	}
	tree, err := syntax.Parse(n.expanded, syntax.Perl)
	// Text is matched with the pattern in NFC, where an accent may have joined an escape's letter.
	if composed := norm.NFC.String(n.expanded); err == nil && composed != n.expanded {
		tree, err = syntax.Parse(composed, syntax.Perl)
	}
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		l.fail(n, quote(n.text)+" is not a regular expression: "+invalid.Code.String(), `the syntax is RE2, without look-around or back-references; for plain text use "contains"`)
		return
	}
	if l.patternTerms += terms(tree); l.patternTerms > limits.PatternTerms {
		l.fail(n, fmt.Sprintf("the spec's regular expressions have more than %d terms once every {n} is written out", limits.PatternTerms), "use smaller counts, or + and *")
		return
	}
	if tree = tree.Simplify(); matchesAll(tree) {
		l.fail(n, quote(n.text)+" matches every text, so this checks nothing", "make it need at least one character")
	} else if onPage && matchesEmpty(tree) {
		l.fail(n, quote(n.text)+" matches the empty text, so this checks nothing", "make it need at least one character")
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
	return matchesNothing(re, syntax.OpBeginText, syntax.OpBeginLine, syntax.OpEndText, syntax.OpEndLine, syntax.OpNoWordBoundary)
}

// matchesAll reports whether a search for re succeeds in any line of text.
func matchesAll(re *syntax.Regexp) bool {
	return matchesAtStart(re) || matchesAtEnd(re) || swallowsAll(re)
}

func matchesAtStart(re *syntax.Regexp) bool {
	return matchesNothing(re, syntax.OpBeginText, syntax.OpBeginLine)
}

func matchesAtEnd(re *syntax.Regexp) bool {
	return matchesNothing(re, syntax.OpEndText, syntax.OpEndLine)
}

// matchesNothing reports whether re can match no characters where the anchors hold.
func matchesNothing(re *syntax.Regexp, anchors ...syntax.Op) bool {
	inner := func(sub *syntax.Regexp) bool { return matchesNothing(sub, anchors...) }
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

// swallowsAll reports whether re can match any line from end to end, as ^.*$ does.
func swallowsAll(re *syntax.Regexp) bool {
	if re.Op == syntax.OpStar && isAnyCharacter(re.Sub[0]) {
		return true
	}
	i := slices.IndexFunc(re.Sub, swallowsAll)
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
