package textmatch

import (
	"regexp"
	"slices"
)

// A Whole is the kind of longer thing that a match is only a part of.
type Whole string

// The wholes. They are also the words for them in warnings.
const (
	Number Whole = "number"
	Word   Whole = "word"
)

const spacedThousands = `(\d{1,3}(?: \d{3})+(?:[.,]\d+)?)`

// In each of these, the first group is something that says another thing once it is cut.
var (
	numbersInParts = []*regexp.Regexp{
		// Without a currency, "100 200" is as likely to be two numbers.
		regexp.MustCompile(`\p{Sc} ?` + spacedThousands + `\b`),
		regexp.MustCompile(`\b` + spacedThousands + ` ?(?:\p{Sc}|zł|Kč|(?:kr|CHF|EUR|USD)\b)`),
		regexp.MustCompile(`\b(\d{1,3}(?:['’]\d{3})+)\b`),
		regexp.MustCompile(`(?:^|[\s(])([` + minusSigns + `]\p{Sc}\d|\.\d)`),
		regexp.MustCompile(`(\d(?:[kKMB]|bn))\b`),
	}
	negatedWord      = regexp.MustCompile(`(?i)\b((?:non|not|no|un|anti|ex|semi)[-‐_]\pL|\pL+n['’]t\b)`)
	mailAddress      = regexp.MustCompile(`([\w.+-]+@[\w-]+(?:\.[\w-]+)+)`)
	lettersAndDigits = regexp.MustCompile(`([[:alnum:]]+)`)
)

// code matches a text that is one name of letters and digits, such as INV-12 or a commit's hash.
var code = regexp.MustCompile(`^#?[\w-]*(?:[[:alpha:]]-?\d|\d-?[[:alpha:]])[\w-]*$`)

// PartOf returns what text is only a part of where it stands between before and after, or "" if it stands whole.
func PartOf(before, text, after string) Whole {
	line, start, end := before+text+after, len(before), len(before)+len(text)
	cuts := func(re *regexp.Regexp) bool {
		return slices.ContainsFunc(re.FindAllStringSubmatchIndex(line, -1), func(at []int) bool {
			return at[2] < start && start < at[3] || at[2] < end && end < at[3]
		})
	}
	switch {
	case InsideNumber(before, text, after), MisreadsSign(before, text), slices.ContainsFunc(numbersInParts, cuts):
		return Number
	case InsideWord(before, text, after), cuts(negatedWord):
		return Word
	// A user's name without its domain, or a number without its unit, is meant as a part.
	case mailAddress.MatchString(text) && cuts(mailAddress), code.MatchString(text) && cuts(lettersAndDigits):
		return Word
	}
	return ""
}
