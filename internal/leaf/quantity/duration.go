package quantity

import (
	"math/big"
	"strings"
)

var (
	// durationPart matches a clock's reading, or a number with its unit and perhaps the other end of a range.
	durationPart = pattern(`(?i)(\d+):([0-5]\d)(?::([0-5]\d))?|(\d+(?: ?[-–] ?| (?:or|to) ))?(\d+(?:[.,]\d+)*) ?(\pL+)`)
	partsJoin    = pattern(`^,? ?(?:and )?$`)
	unitSeconds  = map[string]int64{
		"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "m": 60, "min": 60, "mins": 60, "minute": 60, "minutes": 60,
		"h": 3600, "hr": 3600, "hrs": 3600, "hour": 3600, "hours": 3600, "d": 86400, "day": 86400, "days": 86400, "week": 604800, "weeks": 604800,
	}
)

// durations joins the parts of "1 h 35 min", whose units fall. 1:35 is hours and minutes.
func (n Notation) durations(text string) (all []Found) {
	var lastUnit int64
	for _, at := range durationPart().FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return text[max(0, at[2*i]):max(0, at[2*i+1])] }
		f, unit := Found{Start: at[0], End: at[1]}, unitSeconds[strings.ToLower(group(6))]
		switch amount := Plain(n.withPoint(group(5))); {
		case group(1) != "" && len(group(1)) < 9:
			f.Value = big.NewRat(int64(integer(group(1)))*3600+int64(integer(group(2))*60+integer(group(3))), 1)
		case unit == 0:
			continue
		case amount != nil && group(4) == "":
			f.Value = amount.Mul(amount, big.NewRat(unit, 1))
		}
		if last := len(all) - 1; 0 < unit && unit < lastUnit && f.Value != nil && all[last].Value != nil && partsJoin().MatchString(text[all[last].End:f.Start]) {
			all[last].End = f.End
			all[last].Value.Add(all[last].Value, f.Value)
		} else {
			all = append(all, f)
		}
		lastUnit = unit
	}
	return all
}
