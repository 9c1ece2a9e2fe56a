package schema

// An EarlierAttempt is an attempt that did not pass, as the report of a later one tells of it.
type EarlierAttempt struct {
	// Folder is the name of its proof's folder, which in a suite lies beside that of the later one. It is "" if that is not known.
	Folder string `json:"folder,omitempty"`
	// Verdict is "" for an earlier run of a Playwright test, whose outcome only the reporter learns.
	Verdict Verdict `json:"verdict,omitempty"`
	// BrowserLost, Reasons and MoreReasons are as in [Attempt].
	BrowserLost bool     `json:"browserLost,omitempty"`
	Reasons     []Reason `json:"reasons,omitempty"`
	MoreReasons int      `json:"moreReasons,omitempty"`
}

// FirstFailure returns the attempt that makes a pass flaky: the first that did not pass and counts as a try. It is zero if there is none.
func (e Entry) FirstFailure() Attempt {
	for _, a := range e.Attempts {
		if a.Verdict != VerdictPassed && !a.BrowserLost {
			return a
		}
	}
	return Attempt{}
}
