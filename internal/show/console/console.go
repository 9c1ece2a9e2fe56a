// Package console shows a report, and the progress towards one, as lines of text.
package console

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// commandLength keeps an agent's command, which may hold a whole prompt, to about a line.
const commandLength = 100

// Print writes r for a person: the verdict and address first, and last the
// path of the HTML report in dir, unless dir is "".
func Print(w io.Writer, r *schema.Report, dir string) {
	p := printer{report: r, sheet: sheet{colour: wantsColour(w)}}
	p.print(dir)
	_, _ = io.WriteString(w, p.String()) // A closed pipe must not change the verdict.
}

// Failures returns the lines of [Print] that say why r did not pass, without
// colour or a final newline. It is "" for a pass.
func Failures(r *schema.Report) string {
	p := printer{report: r, onlyFailures: true}
	p.body()
	return strings.TrimSuffix(p.String(), "\n")
}

type printer struct {
	sheet
	report       *schema.Report
	onlyFailures bool
}

func (p *printer) print(dir string) {
	address := phrase.WithVariant(phrase.Address(p.report), p.report.Variant)
	switch p.report.Verdict {
	case schema.VerdictPassed:
		p.entry("", mark{"PASS", bold + green}, address, "")
	case schema.VerdictFailed:
		p.entry("", mark{"FAIL", bold + red}, address, "")
	default:
		p.entry("", mark{"ERROR", bold + yellow}, address, "")
	}
	p.body()
	p.serverOutput()
	if dir != "" {
		p.entry("", mark{sign: "proof:"}, filepath.Join(dir, "report.html"), "")
	}
}

func (p *printer) body() {
	r := p.report
	if r.Error != "" {
		cause, hint, _ := strings.Cut(r.Error, "\n")
		p.entry(indent, marks[schema.StatusFailed], cause, "")
		p.quote(indent, hint)
	}
	p.steps()
	p.results(indent, r.Assertions, r.Moments)
	p.warnings()
	p.teardown()
	if !p.onlyFailures {
		p.setting()
		p.provenance()
		for _, note := range r.Notes {
			p.entry(indent, mark{"note:", dim}, note, "")
		}
	}
}

// teardown shows the steps of the teardown that failed, since they may have left data behind.
func (p *printer) teardown() {
	for i := range p.report.Teardown {
		if s := &p.report.Teardown[i]; s.Status == schema.StatusFailed {
			p.entry(indent, mark{"!", yellow}, fmt.Sprintf("teardown step %d: %s", i+1, described(s.Summary, s.Description)), phrase.StepSource(p.report, s))
			if !p.warnsOf(s) {
				p.detail(indent, s.Error)
			}
		}
	}
}

// warnsOf reports whether a warning that is shown already gives the error of s.
func (p *printer) warnsOf(s *schema.StepResult) bool {
	shown := !p.onlyFailures || phrase.FailedByWarnings(p.report)
	cause, _, _ := strings.Cut(s.Error, "\n")
	return shown && slices.ContainsFunc(p.report.Warnings, func(w schema.Warning) bool { return strings.Contains(w.Message, cause) })
}

// setting says what the page was given, and what the steps remembered, where there is any.
func (p *printer) setting() {
	if browser := phrase.UnusualBrowser(p.report); browser != "" {
		p.entry(indent, mark{"browser:", dim}, browser, "")
	}
	for _, fact := range phrase.Setting(p.report) {
		p.entry(indent, mark{strings.ToLower(fact.Name) + ":", dim}, fact.Value, "")
	}
	for i := range p.report.Steps {
		if remembered := phrase.Remembered(&p.report.Steps[i]); remembered != "" {
			p.entry(indent, mark{"remembered:", dim}, phrase.Shorten(remembered, commandLength), "")
		}
	}
	if certificate := phrase.Certificate(p.report.Browser); certificate != "" {
		p.entry(indent, mark{"certificate:", yellow}, certificate, "")
	}
}

// serverOutput shows the end of what the project's server wrote. The report has more of it.
func (p *printer) serverOutput() {
	const shown = 10
	output := strings.TrimRight(p.report.ServerOutput, " \r\n")
	if output == "" {
		return
	}
	lines := strings.Split(output, "\n")
	p.entry(indent, mark{"server:", dim}, "its last output", "")
	for _, line := range lines[max(0, len(lines)-shown):] {
		p.quote(indent, phrase.Shorten(line, 300))
	}
}

// provenance says who controlled the browser and who wrote the claim. It says nothing
// for an ordinary run of a spec file in our own browser.
func (p *printer) provenance() {
	r := p.report
	if !phrase.Shared(r) {
		return
	}
	if holder := phrase.Holder(r.Browser); holder != "" {
		p.entry(indent, mark{"browser:", dim}, holder, "")
	}
	if agent := r.Browser.Agent; agent != nil {
		p.entry(indent, mark{"agent:", dim}, phrase.Shorten(phrase.Command(agent), commandLength), "")
		p.detail(indent, phrase.Ending(agent))
		if powers := phrase.Powers(agent); powers != "" {
			p.entry(indent, mark{"powers:", dim}, powers, "")
		}
	}
	if claim := phrase.Claim(r); claim != "" {
		p.entry(indent, mark{"claim:", dim}, claim, "")
	}
}

// steps shows checkpoints and the steps that went wrong.
func (p *printer) steps() {
	skipped := 0
	for i, s := range p.report.Steps {
		switch {
		case s.Status == schema.StatusSkipped && len(s.Assertions) == 0:
			skipped++
		case s.Status != schema.StatusPassed, len(s.Assertions) > 0 && !p.onlyFailures:
			p.step(i)
		}
	}
	if skipped > 0 && !p.onlyFailures {
		p.entry(indent, marks[schema.StatusSkipped], phrase.Count(skipped, "step")+" skipped", "")
	}
}

func (p *printer) step(i int) {
	r, s := p.report, &p.report.Steps[i]
	text := phrase.StepName(r, i) + ": " + described(s.Summary, s.Description)
	p.outcome(indent, s.Status, text, phrase.StepSource(r, s))
	explained := slices.ContainsFunc(s.Assertions, func(a schema.Result) bool { return a.Status != schema.StatusPassed })
	if !explained {
		p.detail(indent, s.Error)
	}
	if s.Status == schema.StatusFailed && !explained {
		m := schema.Moment{URL: r.FinalURL}
		if len(r.Moments) > 0 {
			m = r.Moments[0]
			m.WaitedMs = 0 // That wait was the assertions', not the step's.
		}
		p.detail(indent, phrase.Circumstances(r, m))
	}
	p.results(indent+indent, s.Assertions, s.Moments)
}

// results prints each result. The likely causes of failure in a tab are printed once,
// under the last failure that was judged there.
func (p *printer) results(margin string, results []schema.Result, moments []schema.Moment) {
	lastFailure := map[int]int{}
	for i := range results {
		if results[i].Status == schema.StatusFailed {
			lastFailure[phrase.MomentOf(&results[i], moments)] = i
		}
	}
	for i := range results {
		res := &results[i]
		if res.Status == schema.StatusPassed && p.onlyFailures {
			continue
		}
		p.outcome(margin, res.Status, described(res.Expected, res.Description), phrase.FlowSource(p.report, res.Line, res.Flow))
		p.detail(margin, explanation(res))
		// An agent reads the failures, and must not be invited to make its own work the baseline.
		if command := phrase.AcceptCommand(p.report, res); command != "" && !p.onlyFailures && !phrase.Shared(p.report) {
			p.detail(margin, "to accept this picture: "+command)
		}
		for m := range moments {
			if last, ok := lastFailure[m]; ok && last == i {
				p.detail(margin, phrase.Circumstances(p.report, moments[m]))
			}
		}
	}
}

func (p *printer) outcome(margin string, status schema.Status, text, source string) {
	if status == schema.StatusPassed {
		source = ""
	}
	m, ok := marks[status]
	if !ok {
		m = marks[schema.StatusUnchecked]
	}
	p.entry(margin, m, text, source)
}

func (p *printer) warnings() {
	r := p.report
	fatal := phrase.FailedByWarnings(r)
	if p.onlyFailures && !fatal {
		return
	}
	for _, w := range r.Warnings {
		p.entry(indent, mark{"!", yellow}, "warning ["+w.Code+"]", phrase.Source(r, w.Line))
		p.detail(indent, w.Message)
	}
	if fatal {
		p.entry(indent, marks[schema.StatusFailed], "--strict makes "+phrase.Count(len(r.Warnings), "warning")+" fail the proof", "")
	}
}

func explanation(res *schema.Result) string {
	switch {
	case res.Status == schema.StatusPassed:
		return ""
	case res.Status == schema.StatusFailed && res.Error == "":
		return "observed: " + res.Actual
	case res.Status == schema.StatusFailed, strings.HasPrefix(res.Error, "not checked"):
		return res.Error
	case res.Error == "":
		return "not checked"
	default:
		return "not checked: " + res.Error
	}
}

func described(words, description string) string {
	if description == "" {
		return words
	}
	return words + " (" + description + ")"
}
