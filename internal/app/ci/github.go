package ci

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// OnGitHub reports whether this process runs in GitHub Actions.
func OnGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation writes one workflow command. level is "error", "warning" or "notice"; file may be "" and line 0.
func Annotation(w io.Writer, level, file string, line int, message string) {
	properties := "title=browserproof"
	if line > 0 {
		properties = fmt.Sprintf("line=%d,%s", line, properties)
	}
	if file != "" {
		properties = "file=" + escapeProperty.Replace(plain.Line(inWorkspace(file))) + "," + properties
	}
	fmt.Fprintf(w, "::%s %s::%s\n", level, properties, escapeData.Replace(plain.Lines(message, "")))
}

// inWorkspace spells a path from the repository's top, as annotations need it.
func inWorkspace(file string) string {
	absolute, err := filepath.Abs(file)
	if relative, relErr := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && relErr == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return filepath.ToSlash(file)
}

// Annotate marks the lines of the specs that failed or warned, and the specs that were skipped.
func Annotate(w io.Writer, s *schema.Summary) {
	if s.Error != "" {
		Annotation(w, "error", "", 0, s.Error)
	}
	for _, signIn := range phrase.FailedSignIns(s) {
		Annotation(w, "error", "", 0, signIn.Cause+"\n"+signIn.HeldUp())
	}
	for _, entry := range s.Specs {
		if entry.Deciding().FailedSignIn == "" {
			annotateEntry(w, entry)
		}
	}
}

func annotateEntry(w io.Writer, entry schema.Entry) {
	// The variants of a matrix share their lines, so each message names its own.
	mark := func(level, file string, line int, message string) {
		if entry.Variant != "" {
			message = "[" + entry.Variant + "] " + message
		}
		Annotation(w, level, file, line, message)
	}
	if entry.Verdict == schema.VerdictSkipped {
		mark("notice", entry.File, 0, "skipped: "+entry.Skip)
	}
	if len(entry.Attempts) == 0 {
		return
	}
	for _, reason := range reasonsOf(entry.Deciding()) {
		if flow := reason.Flow; flow.File != "" {
			mark("error", flow.File, flow.Line, fmt.Sprintf("%s\nused at %s:%d", reason.Message, entry.File, reason.Line))
			reason.Message += fmt.Sprintf("\nin the flow %s:%d", flow.File, flow.Line)
		}
		mark("error", entry.File, reason.Line, reason.Message)
	}
	for _, warning := range entry.Deciding().Warnings {
		if entry.Verdict == schema.VerdictPassed {
			mark("warning", entry.File, warning.Line, warning.Code+": "+warning.Message)
		}
	}
	if entry.Flaky {
		mark("warning", entry.File, 0, fmt.Sprintf("flaky: it passed only on attempt %d", len(entry.Attempts)))
	}
}

// reasonsOf has at least one reason for an attempt that did not pass.
func reasonsOf(attempt schema.Attempt) []schema.Reason {
	if attempt.Verdict != schema.VerdictPassed && len(attempt.Reasons) == 0 {
		return []schema.Reason{{Message: "it did not pass; its report says why"}}
	}
	return phrase.Reasons(attempt)
}
