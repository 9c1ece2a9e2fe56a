package schema

import (
	"browserproof/internal/leaf/defects"
	"browserproof/schema/internal/read"
)

// An Inspection is what a search for things that look broken found. More counts the defects that were left out.
type Inspection struct {
	Defects []Defect `json:"defects,omitempty"`
	More    int      `json:"more,omitempty"`
}

// A Defect is one thing that looks broken.
type Defect struct {
	// Kind is the name by which "ignore" leaves out all of its sort, such as "broken-image".
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Selector leads to its element, with an arrow after each frame on the way.
	Selector string `json:"selector"`
	// Place is where a picture of the page shows it, if one does. CloseUp is where a picture of its own does.
	Place   *Place `json:"place,omitempty"`
	CloseUp *Place `json:"closeUp,omitempty"`
}

// refuseIgnoringAllKinds refuses an intact assertion that has nothing left to look for.
func (l *loader) refuseIgnoringAllKinds(n *read.Node, a Assertion) {
	if len(defects.Wanted(a.Ignore)) == 0 {
		l.Fail(n, `"ignore" names every kind of defect, so this checks nothing`, "ignore only the kinds or the elements that are meant to look as they do")
	}
}
