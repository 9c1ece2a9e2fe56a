package phrase

import (
	"fmt"
	"regexp"
	"strings"

	"browserproof/schema"
)

// Holder says who held the browser. It is "" if the report does not tell.
func Holder(b schema.Browser) string {
	switch b.Reached {
	case "":
		return ""
	case "launched":
		return "started and held by browserproof"
	case "remote":
		return "run by a remote Playwright server, and used by browserproof"
	case "attached":
		return "held by someone else; browserproof attached to the live tab"
	case "lent":
		return "started by browserproof, and lent to an agent"
	case "driven":
		return "driven by an agent through browserproof's MCP tools"
	default:
		return fmt.Sprintf("reached as %q", b.Reached)
	}
}

// Claim says who chose the checks. It is "" if the report does not tell.
func Claim(r *schema.Report) string {
	switch {
	case r.ClaimFrom == "agent":
		return "made by the agent itself, which chose what to check"
	case r.SpecFile != "":
		return "from the file " + r.SpecFile
	case r.ClaimFrom == "file":
		return "from a file"
	default:
		return ""
	}
}

// Shared reports whether anyone but browserproof controlled the browser or wrote the
// claim.
func Shared(r *schema.Report) bool {
	return r.ClaimFrom == "agent" || r.Browser.Reached != "" && r.Browser.Reached != "launched"
}

var bareWord = regexp.MustCompile(`^[\pL\pN_@%+=:,./{}-]+$`)

// Command returns an agent's command, quoted so that its arguments can be told apart.
func Command(a *schema.Agent) string {
	words := make([]string, len(a.Command))
	for i, word := range a.Command {
		if words[i] = word; !bareWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Ending says how an agent's command ended, and that the verdict does not rest on that.
func Ending(a *schema.Agent) string {
	if a.ExitCode != nil {
		return fmt.Sprintf("exited with code %d after %s; its exit code decides nothing", *a.ExitCode, Duration(a.DurationMs))
	}
	return fmt.Sprintf("no exit code after %s: %s; how it ended decides nothing", Duration(a.DurationMs), a.Stopped)
}

// Powers says what an agent did with the browser. It is "" if the report does not tell.
func Powers(a *schema.Agent) string {
	var deeds []string
	for _, power := range a.Powers {
		deeds = append(deeds, power.Deed())
	}
	return strings.Join(deeds, ", ")
}
