package suite

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// ScoreOptions say how an agent is run over a plan. Those of the runner are for each attempt, but Out is the suite's folder.
type ScoreOptions struct {
	runner.Options
	Scoring schema.Scoring
	Jobs    int
	// Attempt makes one attempt, in a browser of its own.
	Attempt func(context.Context, *schema.Spec, runner.Options) runner.Outcome
	// Done is told of each attempt as it ends, one at a time. number counts the attempts of its task from 1.
	Done func(outcome runner.Outcome, number int)
}

// Score makes every attempt at each of the plan's tasks, and signs a summary. No attempt is
// made again, whatever became of it. An error means that there is no summary.
func Score(ctx context.Context, plan *Plan, o ScoreOptions) (*schema.Summary, error) {
	return summarise(ctx, plan, o.Options, func(summary *schema.Summary) {
		summary.Scoring = &o.Scoring
		made := make([][]schema.Attempt, len(plan.items))
		for i := range made {
			made[i] = make([]schema.Attempt, o.Scoring.AttemptsPerTask)
		}
		var jobs errgroup.Group
		var telling sync.Mutex
		jobs.SetLimit(o.Jobs)
		for _, queue := range plan.queues(o.Scoring.AttemptsPerTask) {
			jobs.Go(func() error {
				for _, turn := range queue {
					if ctx.Err() == nil {
						made[turn.item][turn.number-1] = o.attempt(ctx, plan.items[turn.item], turn.number, &telling)
					}
				}
				return nil
			})
		}
		_ = jobs.Wait()
		for i, it := range plan.items {
			summary.Specs[i] = NewEntry(it.spec)
			summary.Specs[i].Attempts = slices.DeleteFunc(made[i], func(a schema.Attempt) bool { return a.Verdict == "" })
		}
	})
}

func (o ScoreOptions) attempt(ctx context.Context, it item, number int, telling *sync.Mutex) schema.Attempt {
	dir, options := it.folder(number), o.Options
	options.Out, options.InSuite = filepath.Join(o.Out, dir), true
	outcome := o.Attempt(ctx, it.spec, options)
	telling.Lock()
	defer telling.Unlock()
	o.Done(outcome, number)
	return NewAttempt(outcome, dir).Scored(outcome.Report)
}

// A turn is one attempt, counted from 1, at the plan's item of an index.
type turn struct{ item, number int }

// queues returns the plan's attempts in lists. Those in one list must not overlap: all the attempts at
// one file work on the same data, so one's work would pass for another's, or one's reset would undo it.
func (p *Plan) queues(attempts int) (queues [][]turn) {
	ofFile := map[string]int{}
	for i, it := range p.items {
		if it.spec.Skip != "" {
			continue
		}
		ownData := hasOwnData(it.spec)
		for number := 1; number <= attempts; number++ {
			at, found := ofFile[it.path]
			if !found || ownData {
				at, queues = len(queues), append(queues, nil)
				ofFile[it.path] = at
			}
			queues[at] = append(queues[at], turn{i, number})
		}
	}
	return queues
}

// hasOwnData reports whether each attempt starts from data that is named after its run.
func hasOwnData(spec *schema.Spec) bool {
	var start struct{ URL, Setup json.RawMessage }
	return json.Unmarshal(spec.Written, &start) == nil && bytes.Contains(slices.Concat(start.URL, start.Setup), []byte("${run:id}"))
}
