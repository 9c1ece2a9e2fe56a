// Package quantity reads numbers, dates and durations as people write them, so that
// they can be compared by value. Values are exact fractions: 0.1 + 0.2 is 0.3.
package quantity

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A Kind is a type of quantity, under the name that a spec gives it.
type Kind string

// The value of a date counts days from 1970, and that of a duration seconds.
const (
	Number   Kind = "number"
	Date     Kind = "date"
	Duration Kind = "duration"
)

// A Notation decides what a text alone does not: whether 1,240 is more than a
// thousand, and whether 3/2/22 is in March. The zero value is that of en-US.
type Notation struct {
	DecimalComma bool
	// DayFirst and YearFirst are the order of a date in digits. With neither, the month is first.
	DayFirst, YearFirst bool
}

// NotationOf returns the notation of a language tag, and that of en-US for "".
func NotationOf(locale string) Notation {
	tag, err := language.Parse(locale)
	if err != nil {
		return Notation{}
	}
	region, _ := tag.Region()
	base, _ := tag.Base()
	monthFirst := slices.Contains([]string{"US", "PH", "PR", "GU"}, region.String()) || region.String() == "CA" && base.String() == "en"
	yearFirst := slices.Contains([]string{"ja", "zh", "ko", "hu", "lt", "mn"}, base.String())
	return Notation{
		DecimalComma: strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 1.5), ","),
		DayFirst:     !monthFirst && !yearFirst, YearFirst: yearFirst,
	}
}

// A Found is a quantity in a text, from the byte Start up to End. Its Value is nil if
// it only looks like one, as 1.2.3 and 31 February do.
type Found struct {
	Start, End int
	Value      *big.Rat
}

// Find returns the quantities of a kind in a text, in order.
func (n Notation) Find(kind Kind, text string) []Found {
	switch kind {
	case Date:
		return n.dates(text)
	case Duration:
		return n.durations(text)
	default:
		return n.numbers(text)
	}
}

// One returns the quantity that a text states. A text that offers several different ones states none.
func (n Notation) One(kind Kind, text string) (*big.Rat, error) {
	all := n.Find(kind, text)
	if len(all) == 0 {
		return nil, fmt.Errorf("it has no %s", kind)
	}
	first := all[0]
	for _, f := range all {
		switch {
		case f.Value == nil:
			return nil, fmt.Errorf("%.40q cannot be read as a %s", text[f.Start:f.End], kind)
		case f.Value.Cmp(first.Value) != 0:
			return nil, fmt.Errorf("it has more than one %s: %.40q and %.40q", kind, text[first.Start:first.End], text[f.Start:f.End])
		}
	}
	return first.Value, nil
}

// asciiDigits writes the digits of any script as 0 to 9.
func asciiDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 || !unicode.IsDigit(r) {
			return r
		}
		// Unicode keeps each script's digits together and in order.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, text)
}
