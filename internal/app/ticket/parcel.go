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

	"browserproof/internal/show/phrase"
	"browserproof/proof"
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

// A Parcel is what goes on one ticket: the files and the comment for a proof, a suite or a story.
type Parcel struct {
	// files has the zips first, and zips is their number.
	files []File
	zips  int
	// headline and facts begin the comment.
	headline string
	facts    lines
	// mark is the line by which the comment is found again, and check says how to verify what it tells.
	mark, check string
	// link is set for a ticket that takes no files.
	link *Link
}

// zipParcel begins a parcel with one zip, which is named after its digest.
func zipParcel(kind string, packed []byte) *Parcel {
	digest := fmt.Sprintf("%x", sha256.Sum256(packed))
	name := kind + "-" + digest[:12] + ".zip"
	return &Parcel{files: []File{{name, "application/zip", packed}}, zips: 1, mark: "zip sha256: " + digest, check: verifyAdvice(name)}
}

func verifyAdvice(name string) string {
	return "browserproof verify " + name + ", naming the signer that you trust"
}

// proofParcel makes the parcel for a packed proof that v has verified. Every
// attachment comes out of those same bytes, and is named after their digest.
func proofParcel(packed []byte, v *proof.Verification) (*Parcel, error) {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	p := zipParcel("proof", packed)
	p.headline, p.facts = describeProof(v)
	stem := strings.TrimSuffix(p.files[0].Name, ".zip")
	picture := v.Report.ScreenshotPath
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

func (p *Parcel) comment(attached []string) Comment {
	text := slices.Clone(p.facts)
	text.add("attached", strings.Join(attached, ", "))
	text = append(text, p.mark)
	text.add("to check", p.check)
	return Comment{Headline: p.headline, Lines: text, Link: p.link}
}

func describeProof(v *proof.Verification) (headline string, facts lines) {
	r := v.Report
	facts.add("claim", r.Name)
	facts.add("address", phrase.Address(r))
	facts.add("browser", phrase.UnusualBrowser(r))
	facts.add("error", firstLine(r.Error))
	facts.list("not proved", failures(r))
	facts.list("warning", messagesOf(r.Warnings))
	facts.addOrigin(r.FinishedAt, r.Commit, v.Signer)
	return proofHeadline(r, v.Passed), facts
}

func messagesOf(warnings []schema.Warning) (messages []string) {
	for _, warning := range warnings {
		messages = append(messages, firstLine(warning.Message))
	}
	return messages
}

const notAPass = "NOT A PASS, though the run recorded one; verify says why"

func proofHeadline(r *schema.Report, passed bool) string {
	if r.Verdict == schema.VerdictError {
		return "browserproof: ERROR, the page could not be checked"
	}
	held := len(slices.DeleteFunc(slices.Clone(r.Assertions), func(res schema.Result) bool { return !res.Passed }))
	count := fmt.Sprintf("%d of %s held", held, phrase.Count(len(r.Assertions), "assertion"))
	switch {
	case passed:
		return "browserproof: PASS, " + count
	case r.Passed:
		return "browserproof: " + notAPass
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
