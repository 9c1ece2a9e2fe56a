package challenge

import "encoding/json"

// A Kind is a kind of fault.
type Kind string

// The kinds of fault.
const (
	WriteError  Kind = "write-error"
	WriteLost   Kind = "write-lost"
	StepLeftOut Kind = "step-left-out"
	DataError   Kind = "data-error"
)

// An Outcome says what became of a fault.
type Outcome string

// The outcomes. A fault is unchecked if it could not be put in, or if its run shows nothing about the spec.
const (
	Caught    Outcome = "caught"
	Missed    Outcome = "missed"
	Unchecked Outcome = "unchecked"
)

// A Finding is what became of one fault.
type Finding struct {
	Kind Kind `json:"kind"`
	// Fault is the fault in words.
	Fault string `json:"fault"`
	// Line is that of the step that was left out, or that sent the write.
	Line    int     `json:"line,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Reason is what caught the fault, or why it is unchecked.
	Reason string `json:"reason,omitempty"`
	// Suggestion is an assertion that failed in a run with the fault, and passed in one without.
	Suggestion json.RawMessage `json:"suggestion,omitempty"`
	// Hints say what else to do about a missed fault.
	Hints []string `json:"hints,omitempty"`

	// paste is Suggestion as a line of the spec's own format.
	paste string
}

// A Result is the challenge of one spec. It holds no secret.
type Result struct {
	File    string `json:"file"`
	Name    string `json:"name,omitempty"`
	Variant string `json:"variant,omitempty"`
	// Error is why no fault was tried.
	Error  string    `json:"error,omitempty"`
	Faults []Finding `json:"faults"`
	Notes  []string  `json:"notes,omitempty"`
	// Runs is how often the spec was run.
	Runs int `json:"runs"`
}

// A Summary is the challenge of all specs. It is no report, and proves nothing.
type Summary struct {
	Caught    int `json:"caught"`
	Missed    int `json:"missed"`
	Unchecked int `json:"unchecked"`
	// Errors counts the specs that could not be challenged.
	Errors int      `json:"errors"`
	Specs  []Result `json:"specs"`
}

// Add counts a result in.
func (s *Summary) Add(r Result) {
	s.Specs = append(s.Specs, r)
	s.Caught, s.Missed, s.Unchecked = s.Caught+r.count(Caught), s.Missed+r.count(Missed), s.Unchecked+r.count(Unchecked)
	if r.Error != "" {
		s.Errors++
	}
}

func (r Result) count(outcome Outcome) (n int) {
	for _, f := range r.Faults {
		if f.Outcome == outcome {
			n++
		}
	}
	return n
}
