package schema

import (
	"slices"

	"browserproof/internal/leaf/passrate"
)

// Scoring says how an agent was run over the tasks of a suite. Shards must agree on all of it.
type Scoring struct {
	// Command is the agent's, with its placeholders and without secrets.
	Command         []string `json:"command"`
	AttemptsPerTask int      `json:"attemptsPerTask"`
	// TimeoutMs is the agent's time limit for one attempt.
	TimeoutMs int  `json:"timeoutMs"`
	Strict    bool `json:"strict"`
}

// An Outcome says what came of one attempt of an agent.
type Outcome string

// A pass counts however the agent ended. The other outcomes tell apart the attempts that did not pass.
const (
	OutcomePassed Outcome = "passed"
	// OutcomeWrong is for an agent that exited with 0, and left an assertion that does not hold.
	OutcomeWrong Outcome = "wrong"
	// OutcomeWarned is for assertions that all hold, with a warning about how they came to.
	OutcomeWarned   Outcome = "warned"
	OutcomeCrashed  Outcome = "crashed"
	OutcomeTimedOut Outcome = "timedOut"
	// OutcomeUnchecked says nothing about the agent: it never began, or its work could not be judged.
	OutcomeUnchecked Outcome = "unchecked"
)

// A Score sums up an agent's attempts at the tasks of a summary. Skipped tasks do not count.
type Score struct {
	Tasks int `json:"tasks"`
	// Attempts counts those of all tasks, and also those that an interrupted run never began.
	Attempts int `json:"attempts"`
	// PassRate is Passed over Attempts, from 0 to 1. Interval has the low and the high
	// end of its 95% confidence interval, for which the tasks are the sample.
	PassRate float64    `json:"passRate"`
	Interval [2]float64 `json:"interval"`
	// PassedEveryAttempt counts tasks.
	PassedEveryAttempt int `json:"passedEveryAttempt"`

	// These count attempts by their [Outcome]. AgentErrors is Crashed and TimedOut together.
	Passed      int `json:"passed"`
	Wrong       int `json:"wrong"`
	Warned      int `json:"warned"`
	AgentErrors int `json:"agentErrors"`
	Crashed     int `json:"crashed"`
	TimedOut    int `json:"timedOut"`
	Unchecked   int `json:"unchecked"`
}

// A TaskScore sums up an agent's attempts at one task.
type TaskScore struct {
	Attempts int `json:"attempts"`
	Passed   int `json:"passed"`
	// MedianAgentMs is of the attempts in which the agent ran, whatever came of them. It is 0 if there was none.
	MedianAgentMs int `json:"medianAgentMs"`
}

// Scored returns a with the outcome and the agent's time that its report r shows.
func (a Attempt) Scored(r *Report) Attempt {
	a.Outcome, a.AgentMs = r.Outcome(), 0
	if agent := r.Browser.Agent; agent != nil {
		a.AgentMs = agent.DurationMs
	}
	return a
}

// Outcome says what came of the attempt that r is the report of.
func (r *Report) Outcome() Outcome {
	agent := r.Browser.Agent
	held := !slices.ContainsFunc(r.Assertions, func(result Result) bool { return !result.Passed })
	// These two warnings are about the state of the site, which the task's author has to reset.
	wasDone := slices.ContainsFunc(r.Warnings, func(w Warning) bool { return w.Code == "true-before-steps" })
	warned := slices.ContainsFunc(r.Warnings, func(w Warning) bool { return w.Code != "teardown-failed" })
	switch {
	case r.Verdict == VerdictPassed:
		return OutcomePassed
	case agent == nil, r.Error == "interrupted", r.Error == "" && held && (wasDone || !warned):
		return OutcomeUnchecked
	case agent.TimedOut:
		return OutcomeTimedOut
	case agent.ExitCode == nil || *agent.ExitCode != 0:
		return OutcomeCrashed
	case r.Verdict == VerdictError:
		return OutcomeUnchecked
	case held:
		return OutcomeWarned
	}
	return OutcomeWrong
}

// concludeTask is for an entry whose attempts all count. It passes only if each that was planned did.
func (e *Entry) concludeTask(planned int) {
	e.Score = &TaskScore{Attempts: planned}
	var times []int
	for _, attempt := range e.Attempts {
		if attempt.Verdict == VerdictPassed {
			e.Score.Passed++
		}
		if attempt.AgentMs > 0 {
			times = append(times, attempt.AgentMs)
		}
	}
	if slices.Sort(times); len(times) > 0 {
		e.Score.MedianAgentMs = (times[(len(times)-1)/2] + times[len(times)/2]) / 2
	}
	if e.Verdict, e.Flaky = e.Deciding().Verdict, false; e.Verdict != VerdictFailed && e.Score.Passed != planned {
		e.Verdict = VerdictError
	}
}

// scoreOf sums up concluded entries. It returns nil if there is no task among them.
func scoreOf(entries []Entry, planned int) *Score {
	score, outcomes, passes := &Score{}, map[Outcome]int{}, []int{}
	for _, entry := range entries {
		if entry.Score == nil {
			continue
		}
		passes, score.Passed = append(passes, entry.Score.Passed), score.Passed+entry.Score.Passed
		if entry.Verdict == VerdictPassed {
			score.PassedEveryAttempt++
		}
		for _, attempt := range entry.Attempts {
			outcomes[attempt.Outcome]++
		}
	}
	if len(passes) == 0 || planned < 1 {
		return nil
	}
	score.Tasks, score.Attempts = len(passes), len(passes)*planned
	score.PassRate, score.Interval = passrate.Estimate(passes, planned)
	score.Wrong, score.Warned, score.Crashed, score.TimedOut = outcomes[OutcomeWrong], outcomes[OutcomeWarned], outcomes[OutcomeCrashed], outcomes[OutcomeTimedOut]
	score.AgentErrors = score.Crashed + score.TimedOut
	score.Unchecked = score.Attempts - score.Passed - score.Wrong - score.Warned - score.AgentErrors
	return score
}

// attemptsFit reports whether a scored summary has no more attempts than were planned, and
// an outcome for each that agrees with its verdict. In any other summary, none has an outcome.
func (s *Summary) attemptsFit() bool {
	for _, entry := range s.Specs {
		if s.Scoring != nil && (s.Scoring.AttemptsPerTask < 1 || len(entry.Attempts) > s.Scoring.AttemptsPerTask || entry.Skip != "" && len(entry.Attempts) > 0) {
			return false
		}
		for _, a := range entry.Attempts {
			if (a.Outcome != "") != (s.Scoring != nil) || a.Outcome != "" && (a.Outcome == OutcomePassed) != (a.Verdict == VerdictPassed) {
				return false
			}
		}
	}
	return true
}
