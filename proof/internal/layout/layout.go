// Package layout says which files a proof or a suite has, and reads them safely.
// The packages that write, check and pack evidence share it, so that they agree.
package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"

	"browserproof/schema"
)

// The names in the folder of a proof.
const (
	ReportFile  = "report.json"
	HTMLFile    = "report.html"
	BundleFile  = "proof.sigstore.json"
	PicturesDir = "pictures"
	// OutputFile holds what an agent printed.
	OutputFile = "agent-output.txt"
)

// TopFiles are the files that a proof may have beside its pictures folder, in
// the order of their removal: first what could be taken for a verdict.
var TopFiles = []string{BundleFile, HTMLFile, ReportFile, IndexFile, SummaryFile, "replay.json", OutputFile, "card.png", "final.png"}

// PictureName matches the names that a proof may have in its pictures folder.
var PictureName = regexp.MustCompile(`^` + PicturesDir + `/[\w-][\w.-]*\.png$`)

// IsEvidenceName reports whether a proof may have a file of this name. No
// other file is ever written or removed, whatever a report or a bundle says.
func IsEvidenceName(name string) bool {
	return slices.Contains(TopFiles, name) || PictureName.MatchString(name)
}

// Digests maps the names of files to their SHA-256, in hexadecimal.
type Digests map[string]string

// DigestOf returns the SHA-256 of data, in hexadecimal.
func DigestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// A RequiredFile is a file without which a proof is incomplete. Digest is "" where the
// report gives none.
type RequiredFile struct{ Name, Digest string }

// RequiredFiles returns every file that a report refers to. A name may occur more than
// once.
func RequiredFiles(report *schema.Report) []RequiredFile {
	all := []RequiredFile{{Name: ReportFile}, {Name: HTMLFile}}
	if report.ScreenshotPath != "" {
		all = append(all, RequiredFile{report.ScreenshotPath, report.ScreenshotSHA256})
	}
	if agent := report.Browser.Agent; agent != nil && agent.OutputPath != "" {
		all = append(all, RequiredFile{agent.OutputPath, agent.OutputSHA256})
	}
	for _, picture := range report.Pictures {
		all = append(all, RequiredFile{picture.Path, picture.SHA256})
	}
	for _, step := range report.Steps {
		if step.Picture != "" {
			all = append(all, RequiredFile{Name: step.Picture})
		}
		all = append(all, picturesOf(step.Assertions)...)
	}
	return append(all, picturesOf(report.Assertions)...)
}

// picturesOf returns the pictures in which the results place their matches.
func picturesOf(results []schema.Result) []RequiredFile {
	var all []RequiredFile
	for _, result := range results {
		for _, o := range result.Observation.Parts() {
			for _, match := range o.Matches {
				if match.Place != nil {
					all = append(all, RequiredFile{Name: match.Place.Picture})
				}
			}
		}
	}
	return all
}

// CheckComplete returns a problem for each file that the report requires and that is
// absent from files, or has another digest there.
func CheckComplete(report *schema.Report, files Digests) []Problem {
	var problems []Problem
	for _, file := range RequiredFiles(report) {
		switch digest, ok := files[file.Name]; {
		case slices.ContainsFunc(problems, func(p Problem) bool { return p.File == file.Name }):
		case !ok:
			problems = append(problems, Problem{Code: "incomplete", File: file.Name, Message: file.Name + " belongs to the proof, but is not among the signed files"})
		case file.Digest != "" && file.Digest != digest:
			problems = append(problems, Problem{Code: "inconsistent", File: file.Name, Message: file.Name + " is not the " + kindOf(file.Name) + " that the report describes"})
		}
	}
	return problems
}

func kindOf(name string) string {
	if name == OutputFile {
		return "output"
	}
	return "picture"
}

// A Problem is one reason why evidence is not authentic.
type Problem struct {
	// Code is "unsigned", "untrusted", "signature", "missing", "changed",
	// "unreadable", "incomplete", "inconsistent" or "zip"; or, for a sound proof
	// that is not the one required, "wrong-" and then "spec", "origin", "nonce",
	// "commit" or "age". Later releases may add others.
	Code string `json:"code"`
	File string `json:"file,omitempty"`
	// Message gives the cause, and may give a hint on a second line.
	Message string `json:"message"`
}

// ResultOf returns a report's verdict as the signed statement spells it.
func ResultOf(report *schema.Report) string {
	switch {
	case !report.Passed || report.Verdict != schema.VerdictPassed:
		return "FAILED"
	case len(report.Warnings) > 0:
		return "WARNED"
	}
	return "PASSED"
}
