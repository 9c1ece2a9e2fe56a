package quantity

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

// months has each month's names in English, German, French, Spanish, Italian, Portuguese and Dutch.
var months = [12]string{
	"january januar jänner janvier enero gennaio janeiro januari",
	"february februar février febrero febbraio fevereiro februari",
	"march märz mrz mars marzo março maart mrt",
	"april avril abril aprile",
	"may mai mayo maggio maio mei",
	"june juni juin junio giugno junho",
	"july juli juillet julio luglio julho",
	"august août agosto augustus",
	"september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro",
	"december dezember décembre diciembre dicembre dezembro",
}

const (
	ordinal = `(?:st|nd|rd|th|er|º|\.)?`
	// otherDay matches the other end of "3-5 March", or the other guess of "3 or 4 March".
	otherDay = `(\d\d?` + ordinal + `(?: ?[-–/] ?| (?:or|and|to) ))?`
)

var (
	dateInDigits = pattern(`\d+(?:[-/.]\d+){2,}|\d\d?\. \d\d?\. \d{4}\b|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]`)
	dayThenMonth = pattern(`(?i)\b` + otherDay + `(\d\d?)` + ordinal + `(?: of | de |[ -])(\pL{3,10})\.?(?:,? | de |-)(\d{4})\b`)
	monthThenDay = pattern(`(?i)(\pL{3,10})\.? ` + otherDay + `(\d\d?)` + ordinal + `(?:, ?| )(\d{4})\b`)
	onlyDigits   = pattern(`\d+`)
)

func (n Notation) dates(text string) (all []Found) {
	for _, at := range dateInDigits().FindAllStringIndex(text, -1) {
		// A version, a telephone number or a network address is no date.
		if p := onlyDigits().FindAllString(text[at[0]:at[1]], -1); len(p) == 3 && len(p[1]) <= 2 && (len(p[0]) == 4 || len(p[0]) <= 2 && len(p[2])%2 == 0) {
			all = append(all, Found{at[0], at[1], n.dateOf(p[0], p[1], p[2])})
		}
	}
	named := func(at []int, other, day, month int) {
		group := func(i int) string { return text[at[2*i]:at[2*i+1]] }
		if m := monthOf(group(month)); m > 0 && at[2*other] >= 0 {
			all = append(all, Found{Start: at[0], End: at[1]})
		} else if m > 0 {
			all = append(all, Found{at[0], at[1], days(group(4), m, integer(group(day)))})
		}
	}
	for _, at := range dayThenMonth().FindAllStringSubmatchIndex(text, -1) {
		named(at, 1, 2, 3)
	}
	for _, at := range monthThenDay().FindAllStringSubmatchIndex(text, -1) {
		named(at, 2, 3, 1)
	}
	slices.SortFunc(all, func(a, b Found) int { return cmp.Compare(a.Start, b.Start) })
	return all
}

// dateOf asks the notation only where both orders give a date.
func (n Notation) dateOf(first, second, third string) *big.Rat {
	if len(first) == 4 || n.YearFirst && len(third) <= 2 {
		return days(first, integer(second), integer(third))
	}
	month, day := integer(first), integer(second)
	if month > 12 || n.DayFirst && day <= 12 {
		month, day = day, month
	}
	return days(third, month, day)
}

// monthOf returns the number of the one month whose name begins with word, or 0.
func monthOf(word string) (month int) {
	for i, names := range months {
		if strings.Contains(" "+names, " "+strings.ToLower(word)) {
			if month != 0 {
				return 0
			}
			month = i + 1
		}
	}
	return month
}

// days returns nil for a day that the calendar does not have. A year of two digits is from 1969 to 2068, as in POSIX.
func days(year string, month, day int) *big.Rat {
	y := integer(year)
	if len(year) <= 2 {
		y = 1969 + (y+31)%100
	}
	date := time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if len(year) > 4 || int(date.Month()) != month || date.Day() != day {
		return nil
	}
	return big.NewRat(date.Unix(), 24*60*60)
}

func integer(digits string) int {
	n, _ := strconv.Atoi(digits) // Too many digits give a number that is no day.
	return n
}
