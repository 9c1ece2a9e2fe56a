package assert

import (
	"slices"

	"browserproof/schema"
)

// A kind holds the rules for one type of assertion. Every type needs judge and
// words; the other fields are optional.
type kind struct {
	// judge compares the observation with the assertion, ignoring "not".
	judge func(schema.Assertion, schema.Observation) finding
	// words says what is expected, as in `title contains "Checkout"`.
	words func(schema.Assertion) string
	// warn says why a pass may prove less than it seems to.
	warn warningRule
	// expectsAnswer reports whether the assertion expects the answer that a request
	// got. A failure that the spec expects is no reason for a warning.
	expectsAnswer func(schema.Assertion, schema.Request) bool
	// unobserved is true if nothing in the page can decide it, so that judge is
	// asked even when nothing was observed.
	unobserved bool
}

// A warningRule looks at an assertion that passed and has no "not". It returns
// the code and the message of a warning, or "" for none.
type warningRule func(schema.Assertion, schema.Observation) (code, message string)

var (
	kindsUnder = map[rules]map[string]kind{firstRules: firstRules.kinds(), today: today.kinds()}
	kinds      = kindsUnder[today]
)

// kinds has a row for each type in schema's table but anyOf, which is made of the others,
// and one for "unchecked", the type that the loader gives to a claim in prose.
func (v rules) kinds() map[string]kind {
	return map[string]kind{
		"url":           {judge: v.judgeURL, words: urlWords, warn: v.warnURL},
		"title":         {judge: v.judgeTitle, words: titleWords, warn: v.warnTitle},
		"status":        {judge: judgeStatus, words: statusWords, expectsAnswer: statusExpects},
		"text":          {judge: v.judgeText, words: textWords, warn: v.warnText},
		"visible":       {judge: judgeVisible, words: visibleWords, warn: warnBehindModal},
		"count":         {judge: judgeCount, words: countWords, warn: warnBehindModal},
		"value":         {judge: judgeValue, words: valueWords, warn: v.warnValue},
		"state":         {judge: judgeState, words: stateWords, warn: warnDisagreement(hasState)},
		"attribute":     {judge: judgeAttribute, words: attributeWords, warn: v.warnValue},
		"style":         {judge: judgeStyle, words: styleWords, warn: warnDisagreement(hasStyle)},
		"aria":          {judge: v.judgeAria, words: ariaWords, warn: warnBehindModal},
		"screenshot":    {judge: judgeScreenshot, words: screenshotWords},
		"accessibility": {judge: judgeAccessibility, words: accessibilityWords, warn: warnUndecided},
		"intact":        {judge: judgeIntact, words: intactWords},
		"request":       {judge: v.judgeRequest, words: requestWords, warn: v.warnRequest, expectsAnswer: v.requestExpects},
		"noErrors":      {judge: judgeNoErrors, words: noErrorsWords},
		"download":      {judge: judgeDownload, words: downloadWords},
		"api":           {judge: judgeAPI, words: apiWords, warn: warnAPI},
		"answer":        {judge: judgeAnswer, words: answerWords, warn: v.warnAnswer},
		"cookie":        {judge: judgeEntry, words: entryWords},
		"storage":       {judge: judgeEntry, words: entryWords},
		"unchecked":     {judge: judgeProse, words: proseWords, unobserved: true},
	}
}

func (v rules) judgeText(a schema.Assertion, o schema.Observation) finding {
	return judgeText(a, v.withOwnMatches(a, o))
}

// withOwnMatches leaves out, for the first rules, the matches that need punctuation to match its look-alikes.
func (v rules) withOwnMatches(a schema.Assertion, o schema.Observation) schema.Observation {
	if p := asWritten(a); v == firstRules && p != pattern(a) {
		o.Matches = filter(o.Matches, func(m schema.Match) bool {
			return m.Value != nil && (p.Holds(*m.Value) || a.Matches != nil && p.Folded().HoldsExactly(m.Before+*m.Value+m.After))
		})
	}
	return o
}

func (v rules) judgeAria(a schema.Assertion, o schema.Observation) finding {
	f := judgeAria(a, o)
	if v != firstRules || !f.holds {
		return f
	}
	f.failure, f.reason = different, "its punctuation is not that of the template"
	f.holds = slices.ContainsFunc(filter(filter(o.Matches, isSeen), hasValue), func(m schema.Match) bool {
		ok, _, _ := v.matchAria(a.Snapshot, *m.Value)
		return ok
	})
	return f
}
