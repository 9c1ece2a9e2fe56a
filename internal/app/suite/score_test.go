package suite

import (
	"context"
	"reflect"
	"testing"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

func TestAttemptsOverlapOnlyWithDataOfTheirOwn(t *testing.T) {
	task := func(path, written string) item { return item{&schema.Spec{Written: []byte(written)}, path} }
	plan := &Plan{items: []item{
		task("matrix", `{"url": "/"}`), task("matrix", `{"url": "/"}`),
		task("own", `{"setup": [{"url": "/new/${run:id}"}]}`),
		task("only named", `{"task": "Close ticket 12 with the words ${run:id}"}`),
		{&schema.Spec{Skip: "later"}, "skipped"},
	}}
	want := [][]turn{{{0, 1}, {0, 2}, {1, 1}, {1, 2}}, {{2, 1}}, {{2, 2}}, {{3, 1}, {3, 2}}}
	if got := plan.queues(2); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnInterruptedScoreCountsWhatWasNeverBegun(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	plan := &Plan{Plan: schema.Plan{Specs: 2}, items: []item{{&schema.Spec{}, "a"}, {&schema.Spec{}, "b"}}}
	summary := must(Score(ctx, plan, ScoreOptions{
		Options: runner.Options{Out: t.TempDir()}, Scoring: schema.Scoring{AttemptsPerTask: 2}, Jobs: 1,
		Attempt: func(context.Context, *schema.Spec, runner.Options) runner.Outcome {
			return runner.Outcome{Report: &schema.Report{Verdict: schema.VerdictPassed}}
		},
		Done: func(runner.Outcome, int) { interrupt() },
	}))
	if s := summary.Score; summary.Error != "interrupted" || s.PassRate != 0.25 || s.Unchecked != 3 || s.PassedEveryAttempt != 0 || !summary.Consistent() {
		t.Errorf("the error is %q, and the score %+v", summary.Error, s)
	}
}
