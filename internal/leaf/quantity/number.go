package quantity

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	minus    = `[-−–‐‑‒﹣－]`
	currency = `(?:(?:[A-Z]{1,2})?\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|CNY|INR)`
	gap      = `[ \x{a0}\x{202f}\x{2009}]`
	// longestNumber bounds the digits of one number, since exact arithmetic on more is slow.
	longestNumber = 400
)

var (
	digitRun = pattern(`[.,]?\p{Nd}+(?:[.,'’٫٬]\p{Nd}+)*`)
	// spacedGroup goes on with a number whose thousands are set apart by spaces.
	spacedGroup = pattern(`^` + gap + `\p{Nd}{3}(?:[.,]\p{Nd}+)?`)
	firstGroups = pattern(`^\p{Nd}{1,3}(?:` + gap + `\p{Nd}{3})*$`)
	// clockOrDate matches digits that are parts of one thing, and no numbers by themselves.
	clockOrDate = pattern(`^\p{Nd}+(?:(?:[-/]\p{Nd}+){2,}|(?::\p{Nd}{2})+)`)
	// A dash is a minus sign where it follows no word or number: not in 3-5, nor in item-5.
	signBefore     = pattern(`(?:^|[^\pL\p{Nd}])(` + minus + `(?:` + currency + gap + `?)?|` + currency + gap + `?` + minus + `|−` + gap + `)$`)
	currencyBefore = pattern(`(?:^|\PL)` + currency + `$`)
	// Accounts put a loss in brackets. In a sentence, brackets are only brackets.
	bracketBefore = pattern(`(?:^|\n)(\(` + currency + gap + `?)$`)
	bracketAfter  = pattern(`^\)(?:$|\n)`)
	fraction      = pattern(`^` + gap + `?([¼-¾⅐-⅞])`)
	exponent      = pattern(`^[eE][-+]?\d{1,3}\b`)
	magnitude     = pattern(`^(?:(k|K|M|B|bn)|` + gap + `?((?i:thousand|million|billion|trillion)))(?:$|[^\pL\p{Nd}])`)
	grouped       = pattern(`^[1-9]\d{0,2}(?:(?:_\d{3})+|(?:_\d{2})+_\d{3})$`)
	plainNumber   = pattern(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?$`)

	magnitudes = map[string]string{"k": "e3", "thousand": "e3", "m": "e6", "million": "e6", "b": "e9", "bn": "e9", "billion": "e9", "trillion": "e12"}
	separators = strings.NewReplacer("'", "_", "’", "_", "٬", "_", " ", "_", "\u00a0", "_", "\u202f", "_", "\u2009", "_", "٫", ".")
)

// pattern compiles an expression on first use, since most runs compare no quantity.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Plain returns the value of a text that is a number as programs write one and nothing else, or nil.
func Plain(text string) *big.Rat {
	if len(text) > longestNumber || !plainNumber().MatchString(text) {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

func (n Notation) numbers(text string) (all []Found) {
	for from := 0; ; {
		at := digitRun().FindStringIndex(text[from:])
		if at == nil {
			return all
		}
		start, end := from+at[0], from+at[1]
		// A point begins a number in ".5", and ends a word in "No.5".
		if last, _ := utf8.DecodeLastRuneInString(text[:start]); text[start] == ',' || text[start] == '.' && (unicode.IsLetter(last) || last == '.') {
			start++
		}
		if whole := clockOrDate().FindString(text[start:]); whole != "" {
			from = start + len(whole)
			all = append(all, Found{Start: start, End: from})
			continue
		}
		f := n.numberAt(text, start, withSpacedGroups(text, start, end))
		if from = f.End; !endsName(lastBytes(text[:start])) {
			all = append(all, f)
		}
	}
}

// lastBytes returns enough of a text's end to hold a sign and a currency.
func lastBytes(text string) string { return text[max(0, len(text)-24):] }

// endsName reports whether digits that follow before are part of a name, as in A4.
func endsName(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return unicode.In(last, unicode.Latin, unicode.Cyrillic, unicode.Greek) && !currencyBefore().MatchString(before)
}

// withSpacedGroups returns where the number ends whose first digits are at start.
func withSpacedGroups(text string, start, end int) int {
	for end-start < longestNumber && firstGroups().MatchString(text[start:end]) {
		group := spacedGroup().FindString(text[end:])
		if next, _ := utf8.DecodeRuneInString(text[end+len(group):]); group == "" || unicode.IsDigit(next) {
			break
		}
		end += len(group)
	}
	return end
}

// numberAt reads some digits together with the sign before them and the magnitude after them.
func (n Notation) numberAt(text string, start, end int) Found {
	plain, before, after := n.withPoint(text[start:end]), lastBytes(text[:start]), text[end:]
	if power := exponent().FindString(after); power != "" {
		plain, end = plain+power, end+len(power)
	} else if word := magnitude().FindStringSubmatchIndex(after); word != nil {
		from, to := max(word[2], word[4]), max(word[3], word[5])
		plain, end = plain+magnitudes[strings.ToLower(after[from:to])], end+to
	}
	value := Plain(plain)
	if part := fraction().FindStringSubmatch(after); part != nil && value != nil {
		// Unicode spells ½ out as 1⁄2.
		share, _ := new(big.Rat).SetString(strings.Replace(norm.NFKD.String(part[1]), "⁄", "/", 1))
		value, end = value.Add(value, share), end+len(part[0])
	}
	digitsStart := start
	if sign := signBefore().FindStringSubmatch(before); sign != nil {
		start -= len(sign[1])
	} else if bracket := bracketBefore().FindStringSubmatch(before); bracket != nil && bracketAfter().MatchString(text[end:]) {
		start, end = start-len(bracket[1]), end+1
	}
	if isNegative := start < digitsStart; isNegative && value != nil {
		value.Neg(value)
	}
	return Found{start, end, value}
}

// withPoint returns digits with no groups and a decimal point, or "?" if their separators make no number.
func (n Notation) withPoint(digits string) string {
	digits = separators.Replace(asciiDigits(digits))
	whole, fraction := digits, ""
	if last := strings.LastIndexAny(digits, ".,"); last >= 0 && n.isDecimal(digits, last) {
		whole, fraction = digits[:last], "."+digits[last+1:]
	}
	mixed := strings.Contains(whole, ".") && strings.Contains(whole, ",")
	whole = strings.NewReplacer(".", "_", ",", "_").Replace(whole)
	if mixed || strings.Contains(whole, "_") && !grouped().MatchString(whole) {
		return "?"
	}
	return strings.ReplaceAll(whole, "_", "") + fraction
}

// isDecimal reports whether the last point or comma of a number begins its fraction.
func (n Notation) isDecimal(digits string, at int) bool {
	switch before := digits[:at]; {
	case strings.Contains(before, digits[at:at+1]):
		return false
	case strings.ContainsAny(before, ".,_"), !grouped().MatchString(before + "_" + digits[at+1:]):
		return true
	}
	return (digits[at] == ',') == n.DecimalComma
}
