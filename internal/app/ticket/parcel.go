package ticket

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A File is one attachment.
type File struct {
	Name, MediaType string
	Data            []byte
}

// Size returns the file's size in words.
func (f File) Size() string { return size(int64(len(f.Data))) }

func size(n int64) string {
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KiB", float64(n)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}

// A Parcel is what goes on a ticket for one proof.
type Parcel struct {
	// files has the zip first.
	files  []File
	digest string
	report *schema.Report
	passed bool
	signer string
}

// NewParcel makes the parcel for a packed proof that has been verified, with
// the report, verdict and signer that were established. Every attachment comes
// out of those same bytes, and is named after their digest.
func NewParcel(packed []byte, report *schema.Report, passed bool, signer string) (*Parcel, error) {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	p := &Parcel{digest: fmt.Sprintf("%x", sha256.Sum256(packed)), report: report, passed: passed, signer: signer}
	stem := "proof-" + p.digest[:12]
	p.files = []File{{stem + ".zip", "application/zip", packed}}
	picture := report.ScreenshotPath
	if _, err := fs.Stat(archive, "card.png"); err == nil {
		picture = "card.png"
	}
	for _, member := range []struct{ name, mediaType string }{{"report.html", "text/html"}, {picture, "image/png"}} {
		if member.name == "" {
			continue
		}
		data, err := fs.ReadFile(archive, member.name)
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, File{stem + "-" + strings.ReplaceAll(member.name, "/", "-"), member.mediaType, data})
	}
	return p, nil
}

// mark is the text by which this proof's comment is found again.
func (p *Parcel) mark() string { return "zip sha256: " + p.digest }

// A Comment is a headline in our own words above a block of literal text.
type Comment struct {
	Headline string
	// Lines may hold a page's text. Each is one line that starts with our own words.
	Lines []string
}

const (
	// commentItems is how many failures, and how many warnings, a comment lists.
	commentItems = 5
	// commentWidth keeps a comment far below the 32,767 characters that Jira takes.
	commentWidth = 240
)

func (p *Parcel) comment(attached []string) Comment {
	r := p.report
	var c Comment
	add := func(label, text string) {
		if text != "" {
			c.Lines = append(c.Lines, label+": "+plain.Line(phrase.Shorten(text, commentWidth)))
		}
	}
	list := func(label string, items []string) {
		for _, item := range items[:min(len(items), commentItems)] {
			add(label, item)
		}
		if more := len(items) - commentItems; more > 0 {
			add(label, fmt.Sprintf("%d more, in the report", more))
		}
	}
	c.Headline = p.headline()
	add("claim", r.Name)
	add("address", phrase.Address(r))
	add("error", firstLine(r.Error))
	list("not proved", failures(r))
	var warnings []string
	for _, warning := range r.Warnings {
		warnings = append(warnings, firstLine(warning.Message))
	}
	list("warning", warnings)
	add("finished", r.FinishedAt.UTC().Format(time.DateTime)+" UTC, by the signer's clock")
	add("commit", r.Commit)
	add("signer", p.signer)
	add("attached", strings.Join(attached, ", "))
	c.Lines = append(c.Lines, p.mark())
	add("to check", "browserproof verify "+p.files[0].Name+", naming the signer that you trust")
	return c
}

func (p *Parcel) headline() string {
	r := p.report
	if r.Verdict == schema.VerdictError {
		return "browserproof: ERROR, the page could not be checked"
	}
	held := len(slices.DeleteFunc(slices.Clone(r.Assertions), func(res schema.Result) bool { return !res.Passed }))
	count := fmt.Sprintf("%d of %s held", held, phrase.Count(len(r.Assertions), "assertion"))
	switch {
	case p.passed:
		return "browserproof: PASS, " + count
	case r.Passed:
		return "browserproof: NOT A PASS, though the run recorded one; verify says why"
	}
	return "browserproof: FAIL, " + count
}

func failures(r *schema.Report) []string {
	var all []string
	for i, step := range r.Steps {
		if step.Status == schema.StatusFailed || step.Status == schema.StatusUnchecked {
			all = append(all, fmt.Sprintf("%s, %s: %s", phrase.StepName(r, i), step.Summary, cmp.Or(firstLine(step.Error), string(step.Status))))
		}
	}
	for _, res := range r.Assertions {
		if !res.Passed {
			all = append(all, res.Expected+": "+cmp.Or(firstLine(res.Error), string(res.Status)))
		}
	}
	return all
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
