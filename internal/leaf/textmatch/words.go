package textmatch

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	numberGoesOn    = regexp.MustCompile(`^[.,]?\p{Nd}`)
	numberBeganThen = regexp.MustCompile(`(\p{Nd}[.,]?|(^|\s)[-−])$`)
)

// InsideNumber reports whether text begins or ends in the middle of a number, its minus sign included.
func InsideNumber(before, text, after string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.IsDigit(first) && numberBeganThen.MatchString(before) || unicode.IsDigit(last) && numberGoesOn.MatchString(after)
}

var (
	signBefore    = regexp.MustCompile(`(^|[\s(\p{Sc}])[` + minusSigns + `]$`)
	signedNumber  = regexp.MustCompile(`^[` + minusSigns + `]\p{Nd}`)
	endsWithDigit = regexp.MustCompile(`\p{Nd}$`)
)

// MisreadsSign reports whether text leaves out a dash that is its number's minus sign, as
// 5 does in –5, or takes the dash of a range for one, as -5 does in 3–5.
func MisreadsSign(before, text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(first) && signBefore.MatchString(before) || signedNumber.MatchString(text) && endsWithDigit.MatchString(before)
}

// InsideWord reports whether text begins or ends in the middle of a word.
func InsideWord(before, text, after string) bool {
	return runsOn(before, text) || runsOn(text, after)
}

func runsOn(left, right string) bool {
	a, _ := utf8.DecodeLastRuneInString(left)
	b, _ := utf8.DecodeRuneInString(right)
	return isWordLetter(a) && isWordLetter(b)
}

// isWordLetter leaves out the scripts in which no space marks where a word ends.
func isWordLetter(r rune) bool {
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Lm, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// Nearest returns the line of text that is most like want, or "" if none is much like it.
func Nearest(text, want string) string {
	wanted, width := pairs(want), len(strings.Fields(want))+3
	best, bestScore := "", 0.35
	for line := range strings.SplitSeq(text, "\n") {
		words := strings.Fields(line)
		// A long window moves in long strides, or the time would grow with the product of the two lengths.
		for i := 0; i < len(words); i += max(2, width/8) {
			window := strings.Join(words[i:min(i+width, len(words))], " ")
			if score := similarity(wanted, window); score > bestScore {
				best, bestScore = window, score
			}
		}
	}
	return best
}

type pair [2]rune

func pairs(s string) map[pair]int {
	set, last := map[pair]int{}, ' '
	for _, r := range strings.ToLower(s) {
		if _, ok := set[pair{last, r}]; !ok {
			set[pair{last, r}] = len(set)
		}
		last = r
	}
	return set
}

// similarity is the share of the wanted letter pairs that s has. It is a little lower
// for a longer s.
func similarity(wanted map[pair]int, s string) float64 {
	found := make([]bool, len(wanted))
	hits, length, last := 0, 0, ' '
	for _, r := range s {
		r = unicode.ToLower(r)
		if i, ok := wanted[pair{last, r}]; ok && !found[i] {
			found[i] = true
			hits++
		}
		last = r
		length++
	}
	return float64(hits) / (float64(len(wanted)) + 0.15*float64(length-hits) + 1)
}
