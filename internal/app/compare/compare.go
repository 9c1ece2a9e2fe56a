// Package compare works out what changed between two verified suites, and
// writes that for a terminal or as Markdown.
package compare

import (
	"cmp"
	"fmt"
	"slices"

	"browserproof/internal/run/fault"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A Kind says what became of a spec.
type Kind string

// Each spec has one of these kinds. A spec that is skipped counts as absent.
const (
	// Broke is for a spec that passed, and now fails or could not be checked.
	Broke Kind = "broke"
	// Unknown is for a spec that may have broken, but that an incomplete suite did not run.
	Unknown      Kind = "unknown"
	Mended       Kind = "mended"
	Came         Kind = "came"
	Went         Kind = "went"
	BecameFlaky  Kind = "becameFlaky"
	StillFailing Kind = "stillFailing"
	// Unchanged is for a spec that passes in both suites, or that neither ran.
	Unchanged Kind = "unchanged"
)

// A Comparison is what compare --json prints. A spec is in at most one of the lists
// that are named after a [Kind], and may be in ClaimChanged as well.
type Comparison struct {
	// Verdict is "failed" if something broke, or else "error" if there is a Doubt.
	Verdict schema.Verdict `json:"verdict"`
	Old     *Suite         `json:"old"`
	New     *Suite         `json:"new"`
	// Doubts say why something may have broken unseen. Notes say what else a reader should know.
	Doubts []string `json:"doubts"`
	Notes  []string `json:"notes"`

	Broke        []Change `json:"broke"`
	Unknown      []Change `json:"unknown"`
	Mended       []Change `json:"mended"`
	Came         []Change `json:"came"`
	Went         []Change `json:"went"`
	ClaimChanged []Change `json:"claimChanged"`
	BecameFlaky  []Change `json:"becameFlaky"`
	StillFailing []Change `json:"stillFailing"`
	// Unchanged counts the specs that are in no list.
	Unchanged int `json:"unchanged"`
}

// A Change is one spec in both suites. It is named as the new suite names it, if that has it.
type Change struct {
	Label   string `json:"label"`
	File    string `json:"file"`
	Variant string `json:"variant,omitempty"`
	Name    string `json:"name,omitempty"`
	Story   string `json:"story,omitempty"`
	// OldLabel is set if the old suite has the spec under another path or variant.
	OldLabel string `json:"oldLabel,omitempty"`
	// Old or New is nil if that suite does not have the spec.
	Old   *State       `json:"old"`
	New   *State       `json:"new"`
	Claim []Difference `json:"claim,omitempty"`
}

// Compare sets each spec of after against the same spec in before. With strict, it is
// also a failure if a spec went, became flaky, had its claim changed, or came and does not pass.
func Compare(before, after *Suite, strict bool) *Comparison {
	c := &Comparison{Old: before, New: after, Doubts: []string{}, Notes: notes(before, after)}
	lists := map[Kind]*[]Change{
		Broke: &c.Broke, Unknown: &c.Unknown, Mended: &c.Mended, Came: &c.Came, Went: &c.Went, BecameFlaky: &c.BecameFlaky, StillFailing: &c.StillFailing,
	}
	for _, list := range lists {
		*list = []Change{}
	}
	c.ClaimChanged = []Change{}
	inBoth := 0
	for _, p := range pairs(before.specs, after.specs) {
		change, kind := p.change(), c.kindOf(p)
		if kind != Unchanged {
			*lists[kind] = append(*lists[kind], change)
		}
		if len(change.Claim) > 0 {
			c.ClaimChanged = append(c.ClaimChanged, change)
		} else if kind == Unchanged {
			c.Unchanged++
		}
		if change.Old.ran() && change.New.ran() {
			inBoth++
		}
	}
	c.addDoubts(inBoth)
	c.conclude(strict)
	return c
}

func (c *Comparison) kindOf(p pair) Kind {
	before, after := p.before.state(), p.after.state()
	switch {
	case before.ran() && after.ran():
		return kindOfBoth(before, after)
	case before.ran() && c.New.leftOut(after):
		if before.passed() {
			return Unknown
		}
		return StillFailing
	case before.ran():
		return Went
	case after.ran() && !after.passed() && c.Old.leftOut(before):
		return Unknown
	case after.ran(), before == nil:
		return Came
	case after == nil && !c.New.leftOut(after):
		return Went
	}
	return Unchanged
}

func kindOfBoth(before, after *State) Kind {
	switch {
	case before.passed() && !after.passed():
		return Broke
	case !after.passed():
		return StillFailing
	case !before.passed():
		return Mended
	case after.Flaky && !before.Flaky:
		return BecameFlaky
	}
	return Unchanged
}

func (c *Comparison) addDoubts(inBoth int) {
	if n := len(c.Unknown); n > 0 {
		c.Doubts = append(c.Doubts, fmt.Sprintf("%s may have broken, but only one of the suites has a result", phrase.Count(n, "spec")))
	}
	if inBoth == 0 {
		c.Doubts = append(c.Doubts, "no spec was run in both suites, so there is nothing to compare")
	}
	if c.New.Error != "" {
		c.Doubts = append(c.Doubts, "the new suite has an error of its own: "+c.New.Error)
	}
}

func notes(before, after *Suite) []string {
	list := []string{}
	if after.FinishedAt.Before(before.FinishedAt) {
		list = append(list, "the new suite finished before the old one; the order is: compare OLD NEW")
	}
	if before.Strict != after.Strict {
		list = append(list, "only one of the suites was run with --strict, so a warning alone may be what differs")
	}
	if slices.ContainsFunc(before.Browsers, phrase.IsFirefox) != slices.ContainsFunc(after.Browsers, phrase.IsFirefox) {
		list = append(list, "only one of the suites was run in Firefox, so the browser alone may be what differs")
	}
	if before.Part != "" {
		list = append(list, "the old suite is "+before.Part)
	}
	if after.Part != "" {
		list = append(list, "the new suite is "+after.Part)
	}
	if before.Error != "" {
		list = append(list, "the old suite has an error of its own: "+before.Error)
	}
	return list
}

func (c *Comparison) conclude(strict bool) {
	weakened := slices.ContainsFunc(slices.Concat(c.Went, c.ClaimChanged, c.BecameFlaky), func(change Change) bool { return change.Old.ran() }) ||
		slices.ContainsFunc(c.Came, func(change Change) bool { return change.New.ran() && !change.New.passed() })
	switch {
	case len(c.Broke) > 0 || strict && weakened:
		c.Verdict = schema.VerdictFailed
	case len(c.Doubts) > 0:
		c.Verdict = schema.VerdictError
	default:
		c.Verdict = schema.VerdictPassed
	}
}

// Exit returns the kind of error that the command ends with, or nil.
func (c *Comparison) Exit() error {
	return map[schema.Verdict]error{schema.VerdictFailed: fault.NotProved, schema.VerdictError: fault.CannotCheck}[c.Verdict]
}

func (p pair) change() Change {
	named := cmp.Or(p.after, p.before)
	change := Change{
		Label: named.Label(), File: named.File, Variant: named.Variant, Name: named.Name, Story: named.Story, Old: p.before.state(), New: p.after.state(),
	}
	if p.before != nil && p.after != nil {
		change.Claim = differences(p.before.claims, p.after.claims)
		if label := p.before.Label(); label != change.Label {
			change.OldLabel = label
		}
	}
	return change
}
