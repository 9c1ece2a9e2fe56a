package act

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"browserproof/assert"
	"browserproof/schema"
)

// Playwright says why it could not act only in the log of its call.
var (
	ambiguity   = regexp.MustCompile(`strict mode violation.*resolved to (\d+) elements`)
	listedMatch = regexp.MustCompile(`(?m)^\s+\d+\) (.*?)( aka .*)?$`)
	obstacle    = regexp.MustCompile(`(?m)- (element is not \w+|element is outside of the viewport|did not find some options|.* intercepts pointer events)`)
)

// Explain says whether the target of a step that was refused is ambiguous, missing or blocked.
// nearest names the thing in the page that a missing target most likely meant, or returns "".
func (t *Tab) Explain(ctx context.Context, step schema.Step, refusal *Refusal, nearest func() string) (string, error) {
	words := assert.TargetWords(step.Target)
	if count := ambiguity.FindStringSubmatch(refusal.log); count != nil {
		reason := fmt.Sprintf("%s is ambiguous: it has %s matches; narrow it, or pick one with nth", words, count[1])
		for i, match := range listedMatch.FindAllStringSubmatch(refusal.log, 10) {
			reason += fmt.Sprintf("\nnth %d: %s", i, match[1])
		}
		return reason, nil
	}
	if !refusal.TimedOut {
		return refusal.Error(), nil
	}
	if !step.IsSet() {
		return fmt.Sprintf("the step did not end in %d ms", step.TimeoutMs), nil
	}
	count, err := t.Count(ctx, step.Target)
	switch obstacles := obstacle.FindAllStringSubmatch(refusal.log, -1); {
	case err != nil && !IsRefusal(err):
		return "", err
	case count == 0:
		if name := nearest(); name != "" {
			words += "; the nearest is " + name
		}
		return "nothing matches " + words, nil
	case len(obstacles) > 0:
		return words + " is in the page, but " + obstacleWords(obstacles[len(obstacles)-1][1]), nil
	case step.State == "detached":
		return words + " is still in the page", nil
	}
	return fmt.Sprintf("%s is in the page, but the step did not end in %d ms", words, step.TimeoutMs), nil
}

// obstacleWords puts a line of Playwright's log in the words of our other messages.
func obstacleWords(line string) string {
	if cover, ok := strings.CutSuffix(line, " intercepts pointer events"); ok {
		return "it is covered by " + strings.TrimSuffix(cover, " subtree")
	}
	return strings.NewReplacer("element is not stable", "it keeps moving", "element is", "it is", "did not find some options", "it has no such option").Replace(line)
}
