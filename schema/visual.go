package schema

import (
	"slices"

	"browserproof/internal/leaf/visual"
)

// A Visual is a comparison of a picture with its baseline.
type Visual struct {
	Actual Viewport `json:"actual"`
	// Baseline is the baseline's size, or nil if there is no such file.
	Baseline *Viewport `json:"baseline,omitempty"`
	// DiffPixels counts the pixels that differ, if the sizes are the same. AllMasked is true if none was compared.
	DiffPixels int  `json:"diffPixels"`
	AllMasked  bool `json:"allMasked,omitempty"`
	// Written is true if this run replaced the baseline, or made it.
	Written bool `json:"written,omitempty"`

	ActualPicture   string `json:"actualPicture,omitempty"`
	BaselinePicture string `json:"baselinePicture,omitempty"`
	DiffPicture     string `json:"diffPicture,omitempty"`
	// Regions are the changed parts of the actual picture. MoreRegions counts those left out.
	Regions     []Place `json:"regions,omitempty"`
	MoreRegions int     `json:"moreRegions,omitempty"`
}

// A Scan is what axe-core found, the gravest first. The More fields count what was left out.
type Scan struct {
	Engine         string    `json:"engine"`
	Violations     []Finding `json:"violations,omitempty"`
	MoreViolations int       `json:"moreViolations,omitempty"`
	// Undecided are the findings that need a person.
	Undecided     []Finding `json:"undecided,omitempty"`
	MoreUndecided int       `json:"moreUndecided,omitempty"`
}

// A Finding is one rule about one element.
type Finding struct {
	Rule string `json:"rule"`
	// Impact is "minor", "moderate", "serious" or "critical".
	Impact  string `json:"impact"`
	Help    string `json:"help"`
	HelpURL string `json:"helpUrl"`
	// Element is the start of its markup.
	Element  string `json:"element"`
	Selector string `json:"selector"`
	Summary  string `json:"summary,omitempty"`
	Place    *Place `json:"place,omitempty"`
}

// Gravity orders impacts from 0 up. One that is unknown is the gravest.
func Gravity(impact string) int {
	impacts := []string{"minor", "moderate", "serious", "critical"}
	if at := slices.Index(impacts, impact); at >= 0 {
		return at
	}
	return len(impacts)
}

// Counts reports whether a finding of this impact counts for an accessibility assertion.
func (a Assertion) Counts(impact string) bool {
	return a.MinImpact == "" || Gravity(impact) >= Gravity(a.MinImpact)
}

// Tolerance is a screenshot assertion's threshold, or the default.
func (a Assertion) Tolerance() float64 {
	if a.Threshold == nil {
		return visual.DefaultThreshold
	}
	return *a.Threshold
}
