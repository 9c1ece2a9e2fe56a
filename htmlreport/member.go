package htmlreport

import (
	"slices"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// This file has what a report says of its suite, and of the attempts before it.

// An earlierAttempt is one entry in the list of those that a proof retries.
type earlierAttempt struct {
	schema.EarlierAttempt
	Number int
	// Why has each reason with its line.
	Why []string
}

// Earlier returns the attempts that this one retries.
func (p *page) Earlier() (list []earlierAttempt) {
	for i, a := range p.EarlierAttempts {
		earlier := earlierAttempt{EarlierAttempt: a, Number: i + 1}
		for _, reason := range phrase.Reasons(schema.Attempt{Reasons: a.Reasons, MoreReasons: a.MoreReasons}) {
			earlier.Why = append(earlier.Why, phrase.AtLine(reason)+reason.Message)
		}
		list = append(list, earlier)
	}
	return list
}

// AttemptNumber counts from 1.
func (p *page) AttemptNumber() int { return len(p.EarlierAttempts) + 1 }

// Flaky reports whether this is a pass after an attempt that is known not to have passed, as a summary counts it.
func (p *page) Flaky() bool {
	return p.Passed && slices.ContainsFunc(p.EarlierAttempts, func(a schema.EarlierAttempt) bool { return a.Verdict != "" && !a.BrowserLost })
}
