package htmlreport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// An outcome is a report with its checks numbered: what the page and the card share.
type outcome struct {
	*schema.Report
	// Class and Headline are the verdict as a status and as a word.
	Class    schema.Status
	Headline string
	Address  string
	About    about
	// Written counts the baselines that the run wrote, if that is all that kept it from passing.
	Written  int
	Listings []*listing
	// Checks are the spec's own assertions; all has those of the checkpoints before them.
	Checks, all            []*check
	StepRows, TeardownRows []*step
}

// A check is an assertion's result. Those of the checkpoint in step 3 are numbered 3.1, 3.2…
type check struct {
	*schema.Result
	Number string
	Source source
	// Step names its checkpoint, if it belongs to one.
	Step string
	// Accept is the command that makes its picture the baseline, or "".
	Accept  string
	moments []schema.Moment
	// Link leads to its outline, and Remark says what the pictures do not show.
	Link   *link
	Remark string
	// Comparison and Scan are what a screenshot check and an accessibility check have to show.
	Comparison *comparison
	Scan       *scan
	// Inspection has the defects that an intact check found, if there are any.
	Inspection *inspection
}

// Why explains a check that did not pass. Violations and defects are only summed up, since each is listed.
func (c *check) Why() string {
	if c.Status == schema.StatusFailed && c.Scan != nil && c.Scan.Violations.Count > 0 {
		return c.Scan.Violations.sentence()
	}
	if c.Status == schema.StatusFailed && c.Inspection != nil {
		return c.Inspection.sentence()
	}
	return c.Error
}

// WhyTellsObserved reports whether the explanation already contains the observed
// value, so that the report need not repeat it.
func (c *check) WhyTellsObserved() bool {
	words := func(s string) string {
		return " " + strings.Join(strings.Fields(spacePunctuation.Replace(s)), " ") + " "
	}
	return c.Actual != "" && (strings.Contains(c.Error, strconv.Quote(c.Actual)) || strings.Contains(words(c.Error), words(c.Actual)))
}

var spacePunctuation = strings.NewReplacer(",", " , ", ";", " ; ")

type step struct {
	*schema.StepResult
	Number, Name string
	Source       source
	// Value is what it typed.
	Value string
	// Kept is the variable and the value that the step remembered, or "".
	Kept   string
	Checks []*check
	// Figure is its picture, unless that is shown elsewhere, at FigureID.
	Figure   *figure
	FigureID string
}

func newOutcome(r *schema.Report) *outcome {
	o := &outcome{Report: r, Address: phrase.Address(r), Class: schema.StatusUnchecked, Headline: "Could not check"}
	switch r.Verdict {
	case schema.VerdictPassed:
		o.Class, o.Headline = schema.StatusPassed, "Passed"
	case schema.VerdictFailed:
		o.Class, o.Headline = schema.StatusFailed, "Failed"
	case schema.VerdictError:
	}
	o.About, o.Listings, o.Written = aboutOf(r), listingsOf(r), phrase.BaselinesWritten(r)
	if o.Written > 0 {
		o.Class, o.Headline = schema.StatusUnchecked, strings.TrimPrefix(phrase.Count(o.Written, "Baseline"), strconv.Itoa(o.Written)+" ")+" written"
	}
	for i := range r.Steps {
		s := &step{StepResult: &r.Steps[i], Number: strconv.Itoa(phrase.StepNumber(r, i))}
		if s.Setup {
			s.Number = "S" + s.Number
		}
		name := phrase.StepName(r, i)
		s.Name, s.Source, s.Kept = strings.ToUpper(name[:1])+name[1:], o.sourceOfStep(s.StepResult), phrase.Remembered(s.StepResult)
		s.Checks = o.numberChecks(s.Number+".", s.Assertions, s.Moments)
		for _, c := range s.Checks {
			c.Step = s.Name
		}
		o.StepRows = append(o.StepRows, s)
	}
	for i := range r.Teardown {
		s := &r.Teardown[i]
		o.TeardownRows = append(o.TeardownRows, &step{StepResult: s, Number: fmt.Sprint("T", i+1), Source: o.sourceOfStep(s), Kept: phrase.Remembered(s)})
	}
	o.Checks = o.numberChecks("", r.Assertions, r.Moments)
	return o
}

func (o *outcome) sourceOfStep(s *schema.StepResult) source {
	status := s.Status
	if len(s.Assertions) > 0 {
		status = "" // Its checks mark their own lines.
	}
	return o.sourceOf(s.Line, s.Flow, s.Step, status)
}

func (o *outcome) numberChecks(prefix string, results []schema.Result, moments []schema.Moment) []*check {
	checks := make([]*check, len(results))
	for i := range results {
		res := &results[i]
		checks[i] = &check{Result: res, Number: prefix + strconv.Itoa(i+1), moments: moments,
			Source: o.sourceOf(res.Line, res.Flow, res.Assertion, res.Status), Accept: phrase.AcceptCommand(o.Report, res)}
	}
	o.all = append(o.all, checks...)
	return checks
}

// with returns the checks that have the status.
func (o *outcome) with(status schema.Status) []*check {
	return slices.DeleteFunc(slices.Clone(o.all), func(c *check) bool { return c.Status != status })
}

// FailedStep is the step that went wrong, unless its own checks say how.
func (o *outcome) FailedStep() *step {
	for _, s := range o.StepRows {
		explained := slices.ContainsFunc(s.Checks, func(c *check) bool { return c.Status != schema.StatusPassed })
		if !explained && (s.Status == schema.StatusFailed || s.Status == schema.StatusUnchecked) {
			return s
		}
	}
	return nil
}

// Summary is the verdict in a sentence or two.
func (o *outcome) Summary() string {
	if o.Written > 0 {
		return "This run wrote " + phrase.Count(o.Written, "baseline") + ", so it proves nothing yet."
	}
	var sentences []string
	if o.Class == schema.StatusUnchecked {
		sentences = append(sentences, "The run broke off, so it proves nothing.")
	} else if s := o.FailedStep(); s != nil {
		sentences = append(sentences, s.Name+" could not be done.")
	}
	if len(o.all) > 0 {
		sentences = append(sentences, o.tally())
	}
	if warnings := phrase.Count(len(o.Warnings), "warning"); phrase.FailedByWarnings(o.Report) {
		sentences = append(sentences, "In strict mode, "+warnings+" failed the proof.")
	} else if len(o.Warnings) > 0 {
		sentences = append(sentences, "The run raised "+warnings+".")
	}
	return strings.Join(sentences, " ")
}

func (o *outcome) tally() string {
	total, failed := len(o.all), len(o.with(schema.StatusFailed))
	unchecked := total - failed - len(o.with(schema.StatusPassed))
	share := func(n int) string {
		switch {
		case total == 1:
			return "The check"
		case n == total && n == 2:
			return "Both checks"
		case n == total:
			return fmt.Sprintf("All %d checks", n)
		default:
			return fmt.Sprintf("%d of %d checks", n, total)
		}
	}
	switch {
	case failed > 0 && unchecked > 0:
		return fmt.Sprintf("%s failed, and %d could not be made.", share(failed), unchecked)
	case failed > 0:
		return share(failed) + " failed."
	case unchecked > 0:
		return share(unchecked) + " could not be made."
	default:
		return share(total) + " passed."
	}
}

// Took is the length of the run, or "" if it is unknown.
func (o *outcome) Took() string {
	if o.StartedAt.IsZero() || !o.FinishedAt.After(o.StartedAt) {
		return ""
	}
	return phrase.Duration(int(o.FinishedAt.Sub(o.StartedAt).Milliseconds()))
}
