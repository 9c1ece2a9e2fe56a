// Package agileflow runs AgileFlow's browser-qa scenarios, and leaves the files that AgileFlow reads.
package agileflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"browserproof/internal/app/suite"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// Options say how scenarios run. Those of the runner are for each proof, and their Out is not used.
type Options struct {
	runner.Options
	Jobs int
	// Retries, if set, takes the place of each scenario's max_retries.
	Retries *int
	// Done is told of each scenario as it ends, one at a time, with its last report.
	Done func(Result, *schema.Report)
}

// A Summary is the content of a run folder's summary.json, which is AgileFlow's and not a suite's.
type Summary struct {
	Timestamp time.Time `json:"timestamp"`
	Total     int       `json:"total_scenarios"`
	Validated int       `json:"validated"`
	Warnings  int       `json:"warnings"`
	Failed    int       `json:"failed"`
	NotRun    int       `json:"not_run"`
	Scenarios []Result  `json:"scenarios"`
	Generator string    `json:"generator"`

	// Dir is the run folder.
	Dir string `json:"-"`
	// entries are the scenarios as a suite would list them.
	entries []schema.Entry
}

// AsSuite presents the run as a suite, which is the form that CI systems are given.
func (s *Summary) AsSuite() *schema.Summary {
	summary := &schema.Summary{StartedAt: s.Timestamp, FinishedAt: time.Now(), Plan: schema.Plan{Specs: s.Total}, Specs: s.entries}
	summary.Conclude()
	return summary
}

// Run proves each scenario into a folder of its own, in a new run folder.
func Run(ctx context.Context, specs []*schema.Spec, browsers *runner.Browsers, o Options) (*Summary, error) {
	now := time.Now()
	dir, err := newRunFolder(now)
	if err != nil {
		return nil, fmt.Errorf("cannot make the run folder: %w", err)
	}
	s := &Summary{
		Timestamp: now.UTC().Truncate(time.Millisecond), Total: len(specs), Generator: generator, Dir: dir,
		Scenarios: make([]Result, len(specs)), entries: make([]schema.Entry, len(specs)),
	}
	var jobs errgroup.Group
	var mu sync.Mutex
	jobs.SetLimit(o.Jobs)
	for i, name := range folderNames(specs) {
		jobs.Go(func() error {
			folder := filepath.Join(dir, name)
			report, entry, err := prove(ctx, specs[i], browsers, o, folder)
			result := newResult(specs[i], report, entry.Attempts)
			result.EvidencePath = filepath.ToSlash(folder) + "/"
			err = errors.Join(err, writeJSON(filepath.Join(folder, resultsFile), result))
			mu.Lock()
			defer mu.Unlock()
			o.Done(result, report)
			result.Steps, result.Generator = nil, ""
			s.Scenarios[i], s.entries[i] = result, entry
			*map[string]*int{validated: &s.Validated, warning: &s.Warnings, failed: &s.Failed, notRun: &s.NotRun}[result.Status]++
			return err
		})
	}
	err = jobs.Wait()
	return s, errors.Join(err, writeJSON(filepath.Join(dir, summaryFile), s))
}

// prove leaves the last attempt in folder, and the earlier ones beside it.
func prove(ctx context.Context, spec *schema.Spec, browsers *runner.Browsers, o Options, folder string) (last *schema.Report, _ schema.Entry, err error) {
	o.Out = folder
	next := func(entry *schema.Entry, _ bool) (runner.Outcome, string) {
		if n := len(entry.Attempts); n > 0 {
			earlier := fmt.Sprintf("%s.attempt-%d", folder, n)
			entry.Attempts[n-1].Dir, err = filepath.Base(earlier), errors.Join(err, os.Rename(folder, earlier))
		}
		o.EarlierAttempts = suite.Earlier(entry)
		outcome := runner.Run(ctx, spec, browsers, o.Options)
		last = outcome.Report
		return outcome, filepath.Base(folder)
	}
	entry := suite.Attempts{Retries: *cmp.Or(o.Retries, &spec.Scenario.Retries), Run: next, WorthRetrying: worthRetrying}.Prove(ctx, spec)
	return last, entry, err
}

func worthRetrying(r *schema.Report) bool { return !allCheckedHeld(r) }
