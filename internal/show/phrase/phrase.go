// Package phrase words the parts of a report that the terminal, the HTML
// report and the card must tell alike. What it returns may hold a page's text,
// so each caller escapes it for its own medium.
package phrase

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"browserproof/schema"
)

// Count returns "1 step" or "3 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Duration returns "340 ms", "1.2 s" or "2 min 5 s".
func Duration(ms int) string {
	switch seconds := (ms + 500) / 1000; {
	case ms < 1000:
		return fmt.Sprintf("%d ms", ms)
	case ms < 10_000:
		return strconv.FormatFloat(float64((ms+50)/100)/10, 'f', -1, 64) + " s"
	case seconds < 120:
		return fmt.Sprintf("%d s", seconds)
	default:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	}
}

// Address is where the browser ended, or else where it was sent.
func Address(r *schema.Report) string {
	if r.FinalURL == "" || (r.Verdict == schema.VerdictError && r.URL != "") {
		return r.URL
	}
	return FinalAddress(r)
}

// Source returns "checkout.json:12", or "" if the file or the line is unknown.
func Source(r *schema.Report, line int) string {
	if r.SpecFile == "" || line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", r.SpecFile, line)
}

// StepSource is [Source] for a step. One from a flow has its own line first, and then each
// caller's: "sign-in.yaml:4, used at checkout.json:12".
func StepSource(r *schema.Report, s *schema.StepResult) string { return FlowSource(r, s.Line, s.Flow) }

// FlowSource is [StepSource] for the line and the flow of a step or an assertion.
func FlowSource(r *schema.Report, line int, flow []schema.Location) string {
	var places []string
	for _, at := range slices.Backward(flow) {
		places = append(places, fmt.Sprintf("%s:%d", at.File, at.Line))
	}
	if caller := Source(r, line); caller != "" {
		places = append(places, caller)
	}
	return strings.Join(places, ", used at ")
}

// StepNumber counts r.Steps[i] from 1 within its own list, setup or steps.
func StepNumber(r *schema.Report, i int) int {
	n := 0
	for _, s := range r.Steps[:i+1] {
		if s.Setup == r.Steps[i].Setup {
			n++
		}
	}
	return n
}

// StepName returns "step 2" or "setup step 1" for r.Steps[i].
func StepName(r *schema.Report, i int) string {
	name := "step " + strconv.Itoa(StepNumber(r, i))
	if r.Steps[i].Setup {
		return "setup " + name
	}
	return name
}

// FailedByWarnings reports whether r's warnings count against it.
func FailedByWarnings(r *schema.Report) bool {
	return r.Strict && r.Verdict == schema.VerdictFailed && len(r.Warnings) > 0
}
