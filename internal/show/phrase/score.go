package phrase

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"browserproof/schema"
)

// Outcome returns the words for what came of an attempt.
func Outcome(o schema.Outcome) string {
	switch o {
	case schema.OutcomeTimedOut:
		return "timed out"
	case schema.OutcomeUnchecked:
		return "not checked"
	case schema.OutcomeWarned:
		return "failed by a warning"
	default:
		return string(o)
	}
}

// Percent returns "66.7%". It says 0% and 100% only of exactly those.
func Percent(rate float64) string {
	tenths := math.Round(rate * 1000)
	if rate > 0 && rate < 1 {
		tenths = min(max(tenths, 1), 999)
	}
	return strconv.FormatFloat(tenths/10, 'f', -1, 64) + "%"
}

// Interval returns "95% interval 39.7% to 89.2%".
func Interval(s *schema.Score) string {
	return fmt.Sprintf("95%% interval %s to %s", Percent(s.Interval[0]), Percent(s.Interval[1]))
}

// PassRate returns "pass rate 70% (95% interval 39.7% to 89.2%)".
func PassRate(s *schema.Score) string {
	return fmt.Sprintf("pass rate %s (%s)", Percent(s.PassRate), Interval(s))
}

// ScoreDetails returns the lines that go under a summary's pass rate.
func ScoreDetails(summary *schema.Summary) []string {
	s := summary.Score
	counts := []string{fmt.Sprintf("%d passed", s.Passed)}
	add := func(n int, o schema.Outcome) {
		if n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, Outcome(o)))
		}
	}
	add(s.Wrong, schema.OutcomeWrong)
	add(s.Warned, schema.OutcomeWarned)
	add(s.Crashed, schema.OutcomeCrashed)
	add(s.TimedOut, schema.OutcomeTimedOut)
	add(s.Unchecked, schema.OutcomeUnchecked)
	lines := []string{
		Count(s.Attempts, "attempt") + ": " + strings.Join(counts, ", "),
		fmt.Sprintf("%d of %s passed every attempt", s.PassedEveryAttempt, Count(s.Tasks, "task")),
	}
	if s.Unchecked > 0 {
		lines = append(lines, "what was not checked counts as not passed, so the rate may be too low")
	}
	if len(summary.Specs) < summary.Plan.Specs {
		lines = append(lines, fmt.Sprintf("this covers only %d of the %s chosen", len(summary.Specs), Count(summary.Plan.Specs, "task")))
	}
	if !summary.Scoring.Strict {
		lines = append(lines, "warnings failed no attempt (--strict=false)")
	}
	return lines
}

// TaskScore returns "2 of 3 passed, median 4.1 s".
func TaskScore(s *schema.TaskScore) string {
	words := fmt.Sprintf("%d of %d passed", s.Passed, s.Attempts)
	switch {
	case s.MedianAgentMs == 0:
		return words
	case s.Attempts == 1:
		return words + ", " + Duration(s.MedianAgentMs)
	}
	return words + ", median " + Duration(s.MedianAgentMs)
}

// ScoredAgent returns the command of a scored agent, and what it was given.
func ScoredAgent(s *schema.Scoring) string {
	return fmt.Sprintf("%s (%s at each task, of at most %s)", Shorten(Command(&schema.Agent{Command: s.Command}), 300), Count(s.AttemptsPerTask, "attempt"), strings.TrimSuffix(Duration(s.TimeoutMs), " 0 s"))
}
