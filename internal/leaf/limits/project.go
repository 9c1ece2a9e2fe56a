package limits

// Projects, flows and matrices.
const (
	// FlowDepth is how many flows may be inside one another.
	FlowDepth = 10
	// Combinations is how many specs one matrix may give.
	Combinations = 100
)
