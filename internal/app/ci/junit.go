package ci

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	// Flaky holds the earlier attempts of a spec that then passed, as Maven's reports do.
	Flaky []junitFlake `xml:"flakyFailure"`
	Out   string       `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitFlake struct {
	Message string `xml:"message,attr"`
	Text    string `xml:"stackTrace"`
}

// JUnit writes a summary whose evidence is in dir, with one test case for each spec.
func JUnit(w io.Writer, s *schema.Summary, dir string) error {
	counts := junitCounts{"browserproof", len(s.Specs), s.Totals.Failed, s.Totals.Errors, seconds(int(s.FinishedAt.Sub(s.StartedAt).Milliseconds()))}
	var cases []junitCase
	for _, entry := range s.Specs {
		cases = append(cases, caseOf(entry, dir))
	}
	if s.Error != "" {
		counts.Tests, counts.Errors = counts.Tests+1, counts.Errors+1
		cases = append(cases, junitCase{Name: "the suite is whole", Class: "browserproof", Time: seconds(0), Error: problemOf([]schema.Reason{{Message: s.Error}})})
	}
	type testsuite struct {
		junitCounts
		Skipped   int         `xml:"skipped,attr,omitempty"`
		Timestamp string      `xml:"timestamp,attr"`
		Cases     []junitCase `xml:"testcase"`
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite testsuite `xml:"testsuite"`
	}{junitCounts: counts, Suite: testsuite{counts, s.Totals.Skipped, strings.TrimSuffix(s.StartedAt.UTC().Format(time.RFC3339), "Z"), cases}}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func seconds(ms int) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

func caseOf(entry schema.Entry, dir string) junitCase {
	file := junitText(entry.File)
	c := junitCase{Name: junitText(phrase.WithVariant(cmp.Or(entry.Name, entry.File), entry.Variant)), Class: file, File: file}
	problem, ms := problemOf([]schema.Reason{{Message: "it was never begun"}}), 0
	for _, attempt := range entry.Attempts {
		problem, ms = problemOf(reasonsOf(attempt)), ms+attempt.DurationMs
		if entry.Flaky && problem != nil {
			c.Flaky = append(c.Flaky, junitFlake(*problem))
		}
		// The last attempt's picture leads, for readers that show only one.
		c.Out = attachments(attempt.Shown(), dir) + c.Out
	}
	if entry.Score != nil {
		problem = problemOf(append([]schema.Reason{{Message: phrase.TaskScore(entry.Score)}}, phrase.Reasons(entry.Deciding())...))
	}
	switch c.Time = seconds(ms); entry.Verdict {
	case schema.VerdictFailed:
		c.Failure = problem
	case schema.VerdictError:
		c.Error = problem
	case schema.VerdictSkipped:
		c.Skipped = problemOf([]schema.Reason{{Message: entry.Skip}})
	}
	return c
}

func attachments(attempt schema.Attempt, dir string) (lines string) {
	for _, name := range []string{attempt.Picture, "report.html"} {
		if dir != "" && attempt.Dir != "" && name != "" {
			lines += "[[ATTACHMENT|" + filepath.ToSlash(filepath.Join(dir, attempt.Dir, name)) + "]]\n"
		}
	}
	return lines
}

// junitText escapes a page's text, so that it cannot make a CI system attach a file.
func junitText(text string) string {
	return strings.ReplaceAll(plain.Text(text), "[[ATTACHMENT|", `[[ATTACHMENT\|`)
}

func problemOf(reasons []schema.Reason) *junitProblem {
	if len(reasons) == 0 {
		return nil
	}
	first, _, _ := strings.Cut(reasons[0].Message, "\n")
	p := &junitProblem{Message: junitText(first)}
	for _, reason := range reasons {
		p.Text += strings.ReplaceAll(junitText(phrase.AtLine(reason)+reason.Message), "\n", "\n  ") + "\n"
	}
	return p
}
