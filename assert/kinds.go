package assert

import "browserproof/schema"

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

// kinds has a row for each type in schema's table, and one for "unchecked", the
// type that the loader gives to a claim in prose.
var kinds = map[string]kind{
	"url":           {judge: judgeURL, words: urlWords, warn: warnURL},
	"title":         {judge: judgeTitle, words: titleWords, warn: warnTitle},
	"status":        {judge: judgeStatus, words: statusWords, expectsAnswer: statusExpects},
	"text":          {judge: judgeText, words: textWords, warn: warnText},
	"visible":       {judge: judgeVisible, words: visibleWords, warn: warnBehindModal},
	"count":         {judge: judgeCount, words: countWords, warn: warnBehindModal},
	"value":         {judge: judgeValue, words: valueWords, warn: warnDisagreement(hasExactValue)},
	"state":         {judge: judgeState, words: stateWords, warn: warnDisagreement(hasState)},
	"attribute":     {judge: judgeAttribute, words: attributeWords, warn: warnDisagreement(hasExactValue)},
	"style":         {judge: judgeStyle, words: styleWords, warn: warnDisagreement(hasStyle)},
	"aria":          {judge: judgeAria, words: ariaWords, warn: warnBehindModal},
	"screenshot":    {judge: judgeScreenshot, words: screenshotWords},
	"accessibility": {judge: judgeAccessibility, words: accessibilityWords, warn: warnUndecided},
	"request":       {judge: judgeRequest, words: requestWords, expectsAnswer: requestExpects},
	"noErrors":      {judge: judgeNoErrors, words: noErrorsWords},
	"download":      {judge: judgeDownload, words: downloadWords},
	"cookie":        {judge: judgeEntry, words: entryWords},
	"storage":       {judge: judgeEntry, words: entryWords},
	"unchecked":     {judge: judgeProse, words: proseWords, unobserved: true},
}
