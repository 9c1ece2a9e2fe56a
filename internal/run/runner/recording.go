package runner

import (
	"context"
	"errors"
	"fmt"

	"browserproof/capture"
	"browserproof/schema"
)

// A Recording is a run whose steps a person does, and which makes no proof.
type Recording struct {
	run      *run
	recorder *capture.Recorder
}

// NewRecording prepares a recording in browser, which has windows, by recorder. Sessions sign in out of sight, in signIns.
func NewRecording(spec *schema.Spec, browser *capture.Browser, signIns *Browsers, recorder *capture.Recorder, o Options) *Recording {
	r := newRun(spec, o)
	r.browser, r.roles.browsers = browser, signIns
	return &Recording{r, recorder}
}

// RunID is the value of ${run:id}.
func (c *Recording) RunID() string { return c.run.runID }

// Open brings a window to where the spec's steps would begin, and hands it to the person. It closes with the browser.
func (c *Recording) Open(ctx context.Context) (err error) {
	r := c.run
	options := capture.SessionOptions{Role: r.roles.first, StorageState: r.StorageState, Axe: r.Axe, OCR: r.OCR, Secrets: r.secrets, Recorder: c.recorder}
	if r.session, err = r.browser.NewSession(ctx, r.spec, options); err == nil {
		err = openAndSetUp(ctx, r)
	}
	if failures := c.failures("setup", r.report.Steps); len(failures) > 0 {
		return errors.New(failures[0])
	} else if r.failure = err; err != nil {
		return errors.New(r.secrets.Redact(err.Error()))
	}
	c.recorder.Start()
	return nil
}

// TearDown takes the window back, does the spec's teardown, and says which of its steps failed.
func (c *Recording) TearDown(ctx context.Context) []string {
	if c.run.session != nil {
		c.recorder.Stop()
	}
	c.run.tearDown(ctx)
	return c.failures("teardown", c.run.report.Teardown)
}

func (c *Recording) failures(part string, results []schema.StepResult) (texts []string) {
	for _, step := range results {
		if step.Status == schema.StatusFailed {
			texts = append(texts, c.run.secrets.Redact(fmt.Sprintf("the project's %s failed at %s: %s", part, step.Summary, step.Error)))
		}
	}
	return texts
}
