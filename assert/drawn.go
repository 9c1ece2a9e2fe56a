package assert

import (
	"fmt"
	"regexp"
	"slices"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// Text that was read from pixels may have been misread. It counts only from a measured confidence
// on, and never as a part of a longer number. Below that confidence it is neither seen nor absent.

func isUnsure(m schema.Match) bool { return m.Drawn && m.Confidence < limits.DrawnConfidence }

// These find, in a match whose ends are marked with zero bytes, the parts of a number that are easily
// left out of a spec: a sign before a currency, a leading point, and thousands that a space sets off.
var restOfNumber = regexp.MustCompile(`(^|[\s(])-\x00\p{Sc}\d|-\p{Sc}\x00\d|(^|\s)[.,]\x00\d|\d \x00\d{3}(\D|$)|\d\x00 \d{3}(\D|$)`)

// cutsNumber reports whether a drawn match is only a part of a number. The author of a pattern chose its bounds.
func cutsNumber(a schema.Assertion, m schema.Match) bool {
	if !m.Drawn || m.Value == nil || a.Contains == nil || a.Not {
		return false
	}
	return textmatch.InsideNumber(m.Before, *m.Value, m.After) || textmatch.MisreadsSign(m.Before, *m.Value) ||
		restOfNumber.MatchString(m.Before+"\x00"+*m.Value+"\x00"+m.After)
}

// withSureReadings leaves out the drawn matches that no verdict may rest on.
func withSureReadings(a schema.Assertion, o schema.Observation) schema.Observation {
	if a.Drawn {
		o.Matches = filter(o.Matches, func(m schema.Match) bool { return !isUnsure(m) && !cutsNumber(a, m) })
	}
	return o
}

// withReadings adds to a finding what the matches say that [withSureReadings] has left out.
func withReadings(a schema.Assertion, o schema.Observation, f finding) finding {
	read := filter(o.Matches, func(m schema.Match) bool { return m.Drawn && m.Value != nil })
	// A match that is not rendered is only the nearest text, and surely another one. Where an unsure one ends is itself a guess.
	unsure := slices.IndexFunc(read, func(m schema.Match) bool { return m.Rendered && isUnsure(m) })
	switch {
	case !a.Drawn, f.cannotTell != "":
	case unsure >= 0 && (!f.holds || a.EveryMatch && !a.Not):
		f.actual = readingWords(read[unsure])
		f.cannotTell = "could not tell: " + f.actual + ", and a verdict needs " + fmt.Sprint(limits.DrawnConfidence)
	case f.holds, f.failure == notSeen, f.failure == ambiguous:
	case len(read) > 0 && cutsNumber(a, read[0]):
		f.actual, f.failure = readingWords(read[0]), different
		f.reason = "it is only part of a longer number: " + f.actual
	case len(read) > 0 && !read[0].Rendered:
		f.actual, f.failure = readingWords(read[0]), missing
		f.reason = "it was not read there; the nearest: " + f.actual
	case o.Reader != "" && len(o.Matches) == 0 && !a.Target.IsSet():
		f.actual = "not in the page, nor read in its pictures"
		f.reason = withNearest("it is "+f.actual, o)
	case o.Reader != "" && len(o.Matches) == 0:
		f.actual, f.failure = "not there, nor read in its pictures", missing
		f.reason = withNearest("it is "+f.actual, o)
	}
	return f
}

func readingWords(m schema.Match) string {
	return fmt.Sprintf("%s was read from the pixels of %s, with confidence %.3g", quote(m.Before+*m.Value+m.After), m.Element, m.Confidence)
}
