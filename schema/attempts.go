package schema

// An EarlierAttempt is an attempt that did not pass, as the report of a later one tells of it.
type EarlierAttempt struct {
	// Folder is the name of its proof's folder, which in a suite lies beside that of the later one. It is "" if that is not known.
	Folder  string  `json:"folder,omitempty"`
	Verdict Verdict `json:"verdict"`
	// BrowserLost, Reasons and MoreReasons are as in [Attempt].
	BrowserLost bool     `json:"browserLost,omitempty"`
	Reasons     []Reason `json:"reasons,omitempty"`
	MoreReasons int      `json:"moreReasons,omitempty"`
}
