package ci

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/schema"
)

// OnGitHub reports whether this process runs in GitHub Actions.
func OnGitHub() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation writes one workflow command. level is "error" or "warning"; file may be "" and line 0.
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

// Annotate marks the lines of the specs that failed or warned.
func Annotate(w io.Writer, s *schema.Summary) {
	if s.Error != "" {
		Annotation(w, "error", "", 0, s.Error)
	}
	for _, entry := range s.Specs {
		if len(entry.Attempts) == 0 {
			continue
		}
		last := entry.Attempts[len(entry.Attempts)-1]
		for _, reason := range reasonsOf(last) {
			Annotation(w, "error", entry.File, reason.Line, reason.Message)
		}
		for _, warning := range last.Warnings {
			if entry.Verdict == schema.VerdictPassed {
				Annotation(w, "warning", entry.File, warning.Line, warning.Code+": "+warning.Message)
			}
		}
		if entry.Flaky {
			Annotation(w, "warning", entry.File, 0, fmt.Sprintf("flaky: it passed only on attempt %d", len(entry.Attempts)))
		}
	}
}

// reasonsOf has at least one reason for an attempt that did not pass.
func reasonsOf(attempt schema.Attempt) []schema.Reason {
	if attempt.Verdict != schema.VerdictPassed && len(attempt.Reasons) == 0 {
		return []schema.Reason{{Message: "it did not pass; its report says why"}}
	}
	return attempt.Reasons
}
