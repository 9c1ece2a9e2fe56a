package clients

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"browserproof/schema"
)

// A Hook is a call of "browserproof hook" that works from any folder.
type Hook struct {
	// Program, Spec and Dir are absolute paths.
	Program, Spec, Dir string
	Flags              []string
	// Timeout is when the client gives the hook up, and lets the agent stop.
	Timeout time.Duration
}

// Command is the hook's line for a shell.
func (h Hook) Command() string {
	return ShellLine(slices.Concat([]string{h.Program, "hook", h.Spec, "--dir", h.Dir}, h.Flags)...)
}

// replaces reports whether a command was installed for the same spec.
func (h Hook) replaces(command string) bool {
	return strings.Contains(command, " "+ShellLine("hook", h.Spec, "--dir")+" ")
}

var plainWord = regexp.MustCompile(`^[\w@+=:,./-]+$`)

// ShellLine joins words, and quotes those that a shell would not take as they are.
func ShellLine(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
		case runtime.GOOS == "windows":
			quoted[i] = `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// untimedWork allows for what no timeout of a spec covers, such as starting the browser, pictures and signing.
const untimedWork = 10 * time.Minute

// TimeFor returns a time that the proofs of specs stay within, even if each of their timeouts is used up.
func TimeFor(project *schema.Project, specs []*schema.Spec) time.Duration {
	ms := 0
	if project != nil && project.Server != nil {
		ms = project.Server.TimeoutMs
	}
	for _, spec := range specs {
		ms += sumOfTimeouts(spec)
		for _, signIn := range spec.Sessions {
			ms += sumOfTimeouts(signIn)
		}
	}
	return untimedWork + time.Duration(ms)*time.Millisecond
}

func sumOfTimeouts(spec *schema.Spec) int {
	// The page is loaded once, and judged once.
	ms := 2 * spec.TimeoutMs
	for _, step := range slices.Concat(spec.Setup, spec.Steps, spec.Teardown) {
		ms += step.TimeoutMs
	}
	return ms
}
