package textmatch

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// The marks that a reader takes for one another. The pattern is widened and the text is
// left alone, so that what is recorded, and searched for secrets, is what the page has.
const (
	singleQuotes = "'‘’‚‛ʼ′"
	doubleQuotes = `"“”„‟″`
	// minusSigns are the dashes that are short enough to be a number's sign.
	minusSigns = "-\u2010\u2011‒–−"
	dashes     = minusSigns + "—―"
)

// AsRead returns p for folded text that people read, in which typographic and
// typed quotes, dashes and ellipses match each other.
func (p Pattern) AsRead() Pattern {
	tree, err := syntax.Parse(p.Folded().expression(), syntax.Perl)
	if p.Mode == Any || err != nil || !widenPunctuation(tree) {
		return p
	}
	return Pattern{Mode: Matches, Text: tree.String()}
}

// widenPunctuation lets each mark in re match its look-alikes, and reports whether there was one.
func widenPunctuation(re *syntax.Regexp) (widened bool) {
	for _, sub := range re.Sub {
		widened = widenPunctuation(sub) || widened
	}
	switch {
	case re.Op == syntax.OpLiteral:
		return widenLiteral(re)
	case re.Op == syntax.OpCharClass:
		return widenClass(re)
	case repeatsToThreeDots(re):
		dots := *re
		dots.Sub = slices.Clone(re.Sub) // The parser keeps a short list inside re itself.
		*re = syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{{Op: syntax.OpLiteral, Rune: []rune("…")}, &dots}}
		return true
	}
	return widened
}

func repeatsToThreeDots(re *syntax.Regexp) bool {
	allowsThree := re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat && re.Min <= 3 && (re.Max < 0 || re.Max >= 3)
	return allowsThree && re.Sub[0].Op == syntax.OpLiteral && string(re.Sub[0].Rune) == "."
}

var mark = regexp.MustCompile(`\.\.\.|--|[…` + singleQuotes + doubleQuotes + `]|[` + dashes + `]`)

func widenLiteral(re *syntax.Regexp) bool {
	text, done := string(re.Rune), 0
	var parts []*syntax.Regexp
	keep := func(s string) {
		if s != "" {
			parts = append(parts, &syntax.Regexp{Op: syntax.OpLiteral, Flags: re.Flags, Rune: []rune(s)})
		}
	}
	for _, at := range mark.FindAllStringIndex(text, -1) {
		keep(text[done:at[0]])
		alike, _ := syntax.Parse(lookAlikes(text[:at[0]], text[at[0]:at[1]], text[at[1]:]), syntax.Perl) // It is one of our own.
		parts, done = append(parts, alike), at[1]
	}
	if done == 0 {
		return false
	}
	keep(text[done:])
	*re = syntax.Regexp{Op: syntax.OpConcat, Sub: parts}
	return true
}

var amountBegins = regexp.MustCompile(`^\p{Sc}?\p{Nd}`)

// lookAlikes returns an expression for all that may stand for a mark between two texts.
func lookAlikes(before, mark, after string) string {
	switch {
	case mark == "..." || mark == "…":
		return `\.\.\.|…`
	case mark == "--":
		return "[" + dashes + "]{2}|[–—―]"
	case mark == `"`:
		// Guillemets are also used as arrows, so one in a pattern matches only itself.
		return "[" + doubleQuotes + "«»]"
	case strings.Contains(doubleQuotes, mark):
		return "[" + doubleQuotes + "]"
	case strings.Contains(singleQuotes, mark):
		return "[" + singleQuotes + "]"
	case mark == "−", strings.Contains(minusSigns, mark) && (before == "" || strings.HasSuffix(before, " ")) && amountBegins.MatchString(after):
		// A long dash before a number does not make it negative.
		return "[" + minusSigns + "]"
	case strings.Contains("–—―", mark):
		return "--|[" + dashes + "]"
	}
	return "[" + dashes + "]"
}

// widenClass widens a class that names a mark, as [-+] does. The parser also makes such a
// class of (-|\+). A negated class is left alone, and so is a mark within a long range.
func widenClass(re *syntax.Regexp) (widened bool) {
	const shortRange = 16
	if slices.Contains(re.Rune, unicode.MaxRune) {
		return false
	}
	ranges := slices.Collect(slices.Chunk(re.Rune, 2))
	for _, family := range []string{singleQuotes, doubleQuotes, dashes} {
		named := slices.ContainsFunc(ranges, func(r []rune) bool {
			return r[1]-r[0] < shortRange && strings.ContainsFunc(family, func(c rune) bool { return r[0] <= c && c <= r[1] })
		})
		if named {
			for _, c := range family {
				re.Rune = append(re.Rune, c, c)
			}
			widened = true
		}
	}
	return widened
}

// A Mark is a quote, a dash or an ellipsis in a text, with all the spellings that a reader takes for it.
type Mark struct {
	Start, End int
	Spellings  []string
}

// Marks returns the marks of a text, for a matcher other than this package's.
func Marks(text string) (marks []Mark) {
	all := append(strings.Split(singleQuotes+doubleQuotes+dashes+"…", ""), "...", "--")
	for _, at := range mark.FindAllStringIndex(text, -1) {
		same := Pattern{Mode: Equals, Text: text[at[0]:at[1]]}.AsRead()
		marks = append(marks, Mark{at[0], at[1], slices.DeleteFunc(slices.Clone(all), func(s string) bool { return !same.HoldsExactly(s) })})
	}
	return marks
}
