package textmatch

import (
	"regexp"
	"regexp/syntax"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Mode is a kind of comparison.
type Mode int

// The modes. Any holds for every text.
const (
	Any Mode = iota
	Equals
	Contains
	Matches
)

// A Pattern is a comparison and the text or regular expression that it is with.
type Pattern struct {
	Mode       Mode
	Text       string
	IgnoreCase bool
}

// New returns the pattern of whichever of the three is not nil.
func New(equals, contains, matches *string, ignoreCase bool) Pattern {
	switch {
	case equals != nil:
		return Pattern{Equals, *equals, ignoreCase}
	case contains != nil:
		return Pattern{Contains, *contains, ignoreCase}
	case matches != nil:
		return Pattern{Matches, *matches, ignoreCase}
	}
	return Pattern{}
}

// Folded returns p for comparing with folded text.
func (p Pattern) Folded() Pattern {
	if p.Mode == Matches {
		p.Text = norm.NFC.String(p.Text)
	} else {
		p.Text = Fold(p.Text)
	}
	return p
}

// Holds reports whether text meets p once both are folded.
func (p Pattern) Holds(text string) bool {
	return p.Folded().HoldsExactly(Fold(text))
}

// HoldsExactly reports whether text, as it is, meets p.
func (p Pattern) HoldsExactly(text string) bool {
	return p.Mode == Any || len(p.Places(text)) > 0
}

// Places returns the start and end of each place where text, as it is, meets p.
func (p Pattern) Places(text string) [][]int {
	re, err := regexp.Compile(p.expression())
	if err != nil {
		return nil
	}
	return re.FindAllStringIndex(text, 100)
}

func (p Pattern) expression() string {
	expr := p.Text
	if p.Mode != Matches {
		expr = regexp.QuoteMeta(strings.ToValidUTF8(expr, "\uFFFD"))
	}
	if p.Mode == Equals {
		expr = "^" + expr + "$"
	}
	if p.IgnoreCase {
		expr = "(?i)" + expr
	}
	return expr
}

// compileForPage compiles p for a text that has a line break between blocks: a
// space in p also matches one, and ^ and $ are the ends of a block. Punctuation
// matches as in [Pattern.AsRead].
func (p Pattern) compileForPage() (*regexp.Regexp, error) {
	tree, err := syntax.Parse("(?m)"+p.expression(), syntax.Perl)
	if err != nil {
		return nil, err
	}
	widenPunctuation(tree)
	widenSpaces(tree)
	return regexp.Compile(tree.String())
}

func widenSpaces(re *syntax.Regexp) {
	for _, sub := range re.Sub {
		widenSpaces(sub)
	}
	if re.Op != syntax.OpLiteral {
		return
	}
	parts := make([]*syntax.Regexp, len(re.Rune))
	for i, r := range re.Rune {
		parts[i] = &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune{r}}
		if r == ' ' {
			parts[i] = &syntax.Regexp{Op: syntax.OpCharClass, Rune: []rune{'\n', '\n', ' ', ' '}}
		}
	}
	*re = syntax.Regexp{Op: syntax.OpConcat, Sub: parts}
}
