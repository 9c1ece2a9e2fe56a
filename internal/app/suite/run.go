package suite

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"browserproof/htmlreport"
	"browserproof/internal/leaf/secret"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/proof"
	"browserproof/schema"
)

// Options say how a suite runs. Those of the runner are for each proof, but Out is the suite's folder.
type Options struct {
	runner.Options
	Jobs, Retries int
	// Done is told of each attempt as it ends, one at a time, and of how many specs are finished. Skipped specs do not count.
	Done func(outcome runner.Outcome, finished, total int)
}

type suiteRun struct {
	Options
	browsers *runner.Browsers
	// alone is held for writing by a spec that must not share the browser.
	alone sync.RWMutex

	mu              sync.Mutex
	finished, total int
}

// Run proves the plan's specs in one browser, and signs a summary. An error means that there is no summary.
func Run(ctx context.Context, plan *Plan, browsers *runner.Browsers, o Options) (*schema.Summary, error) {
	r := &suiteRun{Options: o, browsers: browsers, total: plan.Runs()}
	return summarise(ctx, plan, o.Options, func(summary *schema.Summary) { r.proveAll(ctx, plan, summary) })
}

// summarise begins a suite's folder, lets prove fill in an entry for each of the plan's items, and signs the summary.
func summarise(ctx context.Context, plan *Plan, o runner.Options, prove func(*schema.Summary)) (*schema.Summary, error) {
	folder, err := proof.BeginSuite(o.Out)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	summary := &schema.Summary{
		ToolVersion: o.Version, StartedAt: now(), Plan: plan.Plan, Shard: plan.Shard, LastFailed: plan.lastFailed,
		Specs: make([]schema.Entry, len(plan.items)), Commit: o.Commit, CIRun: o.CIRun, Nonce: o.Nonce,
	}
	if prove(summary); ctx.Err() != nil {
		summary.Error = "interrupted"
	}
	return summary, seal(context.WithoutCancel(ctx), folder, summary, o.Signer)
}

func (r *suiteRun) proveAll(ctx context.Context, plan *Plan, summary *schema.Summary) {
	var jobs errgroup.Group
	jobs.SetLimit(r.Jobs)
	for i, it := range plan.items {
		if it.spec.Skip != "" {
			summary.Specs[i] = NewEntry(it.spec)
			continue
		}
		var first func() runner.Outcome
		if ctx.Err() == nil {
			// Opening the next spec's tab now overlaps with the time that the running jobs wait for their pages.
			first = runner.Prepare(ctx, it.spec, r.browsers, r.optionsFor(it.folder(1), nil))
		}
		jobs.Go(func() error {
			summary.Specs[i] = r.prove(ctx, it, first)
			return nil
		})
	}
	_ = jobs.Wait()
}

func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// prove makes a spec's attempts, of which first is ready to run. After the loss of its browser, a spec runs alone.
func (r *suiteRun) prove(ctx context.Context, it item, first func() runner.Outcome) schema.Entry {
	if ctx.Err() != nil {
		return NewEntry(it.spec)
	}
	next := func(entry *schema.Entry, lostBrowser bool) (runner.Outcome, string) {
		dir, run := it.folder(len(entry.Attempts)+1), first
		if len(entry.Attempts) > 0 {
			run = func() runner.Outcome { return runner.Run(ctx, it.spec, r.browsers, r.optionsFor(dir, Earlier(entry))) }
		}
		return r.attempt(run, lostBrowser), dir
	}
	return Attempts{Retries: r.Retries, Run: next, Done: r.tell}.Prove(ctx, it.spec)
}

func (r *suiteRun) tell(outcome runner.Outcome, last bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if last {
		r.finished++
	}
	r.Done(outcome, r.finished, r.total)
}

func (r *suiteRun) optionsFor(dir string, earlier []schema.EarlierAttempt) runner.Options {
	options := r.Options.Options
	options.Out, options.InSuite, options.EarlierAttempts = filepath.Join(r.Out, dir), true, earlier
	return options
}

func (r *suiteRun) attempt(run func() runner.Outcome, alone bool) runner.Outcome {
	lock := r.alone.RLocker()
	if alone {
		lock = &r.alone
	}
	lock.Lock()
	defer lock.Unlock()
	return run()
}

// PrintMember writes one attempt for a person. Where a sign-in failed, it leaves the
// cause to the summary, which gives it once for all the specs that were held up.
func PrintMember(w io.Writer, outcome runner.Outcome) {
	if outcome.FailedSession != "" {
		console.PrintHeldUp(w, outcome.Report, outcome.FailedSession)
	} else {
		console.PrintMember(w, outcome.Report, outcome.Dir)
	}
}

// SummaryOf presents one proof as a suite of one, which is the form that CI systems are given.
func SummaryOf(spec *schema.Spec, outcome runner.Outcome) *schema.Summary {
	r, entry := outcome.Report, NewEntry(spec)
	entry.Attempts = append(entry.Attempts, NewAttempt(outcome, "."))
	summary := &schema.Summary{StartedAt: r.StartedAt, FinishedAt: r.FinishedAt, Plan: schema.Plan{Specs: 1}, Specs: []schema.Entry{entry}}
	summary.Conclude()
	return summary
}

// NewEntry returns a spec's entry, with no attempt yet.
func NewEntry(spec *schema.Spec) schema.Entry {
	// A name may come from a variable.
	secrets := new(secret.Set)
	secrets.Add(slices.Collect(maps.Values(spec.Secrets))...)
	return schema.Entry{
		File: filepath.ToSlash(spec.File), Variant: secrets.Redact(spec.Variant), Name: secrets.Redact(spec.Name),
		Story: secrets.Redact(spec.Story), Tags: spec.Tags, Skip: secrets.Redact(spec.Skip), Attempts: []schema.Attempt{},
	}
}

// seal concludes a summary, writes it and signs it. If either fails, what is written says so.
func seal(ctx context.Context, folder *proof.Folder, summary *schema.Summary, signer *proof.Signer) error {
	summary.FormatVersion, summary.FinishedAt, summary.Signer = summary.OldestFormat(), cmp.Or(summary.FinishedAt, now()), schema.SignerNone
	if signer != nil {
		summary.Signer = cmp.Or(signer.Name(), schema.SignerKeyless)
	}
	if summary.Conclude(); summary.AllSkipped() && summary.Error == "" {
		summary.Error = "every spec is skipped, so nothing was proved"
	} else if summary.NothingProved() && summary.Error == "" {
		summary.Error = "no test that passed called prove, so nothing was proved"
	}
	err := write(folder, summary)
	if err == nil && signer != nil {
		if err = folder.SealSuite(ctx, summary, signer); err != nil {
			err = fmt.Errorf("signing failed: %w", err)
		}
	}
	if err == nil {
		return nil
	}
	summary.Error, summary.Signer = strings.TrimSpace(summary.Error+"\n"+err.Error()), schema.SignerNone
	runner.Retract(folder, "summary.json", "index.html")
	return write(folder, summary)
}

func write(folder *proof.Folder, summary *schema.Summary) error {
	summary.Conclude()
	var index bytes.Buffer
	data, err := json.MarshalIndent(summary, "", "  ")
	if err = errors.Join(err, htmlreport.Index(&index, summary)); err != nil {
		return err
	}
	if err := folder.Write("index.html", index.Bytes()); err != nil {
		return err
	}
	return folder.Write("summary.json", append(data, '\n'))
}
