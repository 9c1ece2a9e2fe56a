package ticket

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/proof"
	"browserproof/schema"
)

func describeSuite(v *proof.Verification) (headline string, facts lines) {
	s := v.Summary
	gap := missingFrom(s)
	facts.add("incomplete", gap)
	facts.addOutcome(s)
	// The plain passes are only counted.
	facts.addSpecs(slices.DeleteFunc(slices.Clone(s.Specs), func(e schema.Entry) bool { return e.Verdict == schema.VerdictPassed && !e.Flaky }), nil)
	facts.list("warning", messagesOf(v.Judgement.Warnings))
	facts.addOrigin(s.FinishedAt, s.Commit, v.Signer)
	return suiteHeadline(s, v.Passed, gap), facts
}

// missingFrom says why s does not speak for all the specs that were chosen, or returns "".
func missingFrom(s *schema.Summary) string {
	switch {
	case s.Whole():
		return ""
	case s.Shard != nil:
		return fmt.Sprintf("this is only shard %d of %d", s.Shard.Index, s.Shard.Total)
	case s.LastFailed:
		return "this is " + phrase.LastFailed(s)
	}
	return "not every spec that was chosen is here"
}

// suiteHeadline calls nothing a pass that has a gap, or that did not pass when it was verified.
func suiteHeadline(s *schema.Summary, verifiedPass bool, gap string) string {
	word := "PASS"
	switch {
	case s.Verdict == schema.VerdictFailed:
		word = "FAIL"
	case !s.Passed:
		word = "ERROR"
	case !verifiedPass:
		return "browserproof: " + notAPass
	case gap != "":
		word = "INCOMPLETE"
	}
	return "browserproof: " + word + ", " + phrase.Totals(s.Totals)
}

func (l *lines) addOutcome(s *schema.Summary) {
	l.add("site", strings.Join(phrase.Sites(s), ", "))
	l.add("environment", strings.Join(phrase.Environments(s), ", "))
	l.add("browser", phrase.UnusualBrowsers(s))
	if s.Error != "" {
		l.list("error", strings.Split(s.Error, "\n"))
	}
	if s.Score != nil {
		l.add("score", phrase.PassRate(s.Score))
	}
}

// addSpecs lists the entries, the worst first. evidence has the names of each one's proofs, by its label.
func (l *lines) addSpecs(entries []schema.Entry, evidence map[string][]string) {
	order := []string{"failed", "error", "flaky", "skipped", "passed"}
	entries = slices.SortedStableFunc(slices.Values(entries), func(a, b schema.Entry) int {
		return cmp.Compare(slices.Index(order, outcomeOf(a)), slices.Index(order, outcomeOf(b)))
	})
	for _, entry := range entries[:min(len(entries), commentSpecs)] {
		label := entry.Label()
		if entry.Name != "" && entry.Test == nil {
			label += ", " + entry.Name
		}
		l.add(outcomeOf(entry), label)
		l.add("  why", reasonFor(entry))
		l.add("  proof", strings.Join(evidence[entry.Label()], ", "))
	}
	if more := len(entries) - commentSpecs; more > 0 {
		l.add("and", fmt.Sprintf("%d more", more))
	}
}

func outcomeOf(entry schema.Entry) string {
	if entry.Flaky {
		return "flaky"
	}
	return string(entry.Verdict)
}

// reasonFor says why an entry did not pass, or did not at first.
func reasonFor(entry schema.Entry) string {
	attempt := entry.Deciding()
	switch {
	case entry.Skip != "":
		return entry.Skip
	case len(entry.Attempts) == 0:
		return "it was never begun"
	case entry.Flaky:
		attempt = entry.Attempts[0]
	}
	reasons := attempt.Reasons
	if len(reasons) == 0 {
		return ""
	}
	first := phrase.AtLine(reasons[0]) + strings.Join(strings.Fields(reasons[0].Message), " ")
	if more := len(reasons) - 1 + attempt.MoreReasons; more > 0 {
		return fmt.Sprintf("%s (and %d more)", phrase.Shorten(first, commentWidth-20), more)
	}
	return first
}
