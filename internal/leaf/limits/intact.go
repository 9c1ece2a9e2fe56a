package limits

import "time"

// The search of an intact assertion.
const (
	// DefectsOfAKind is how many defects of one kind are recorded, each with a close-up.
	DefectsOfAKind = 10
	// InspectionBudget is the time for searching a page and its frames.
	InspectionBudget = 20 * time.Second
)
