package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/internal/leaf/onetime"
	"browserproof/internal/leaf/textmatch"
	"browserproof/internal/run/ask"
	"browserproof/internal/run/judge"
	"browserproof/schema"
)

// This file gives values to the variables that have none before a run: ${run:id}, ${var:…} and ${totp:…}.

// beginData draws the run's id, unless the run derives from one that has an id.
func (r *run) beginData() {
	// It starts with a letter and has no capitals, so that it fits into nearly any name.
	r.runID = cmp.Or(r.runID, "r"+strings.ToLower(rand.Text()[:9]))
	if r.loaded = r.spec; r.spec.UsesRunID() {
		r.report.Inputs.RunID = r.runID
	}
	r.report.Teardown = planned(r.spec.Teardown)
	for i, step := range r.spec.Teardown {
		r.report.Teardown[i].Assertions = judge.Unchecked(step.Assertions, "its checkpoint was not reached")
	}
	r.fillVariables()
	r.report.URL = r.spec.URL
}

// fillVariables puts what the report remembers so far into the spec.
func (r *run) fillVariables() {
	r.spec = r.loaded.Filled(r.report)
	ask.LearnCredentials(r.secrets, r.spec)
	for i, step := range r.spec.AllSteps() {
		if result := r.report.StepResult(i); result.Status == schema.StatusSkipped {
			result.Summary = summary(step)
		}
	}
}

// withCodes fills in a step's one-time codes, and waits for the next ones if those are about to end.
func (r *run) withCodes(ctx context.Context, step schema.Step) (filled schema.Step, err error) {
	filled = step.WithCodes(func(name string) string {
		seed, errSeed := onetime.Parse(r.spec.Secrets[name])
		if errSeed != nil {
			err = stepFailure(fmt.Sprintf("the variable %s holds no seed for one-time codes", name))
			return ""
		}
		code, wait := seed.Code(time.Now())
		r.secrets.Add(code)
		err = cmp.Or(err, judge.Pause(ctx, wait))
		return code
	})
	return filled, err
}

// remember keeps a value that the settled page shows.
func (r *run) remember(ctx context.Context, step schema.Step, result *schema.StepResult, timeout time.Duration) error {
	wanted := assert.ToRemember(step)
	verdict, err := r.judge().Read(ctx, wanted, timeout)
	if err != nil {
		return err
	} else if !verdict.Passed {
		return stepFailure("there is nothing to remember: " + verdict.Error)
	}
	return r.keepValue(step, result, assert.Readings(wanted, verdict.Observation))
}

// request sends a step's request, and keeps a value of the answer if the step asks for one.
func (r *run) request(ctx context.Context, step schema.Step, result *schema.StepResult, timeout time.Duration) error {
	answer, err := r.server().Send(ctx, step, timeout)
	switch refused := answer.Status >= http.StatusBadRequest; {
	case err != nil:
		return err
	case answer.SignIn != "":
		return stepFailure("it was sent on to the sign-in page, " + answer.SignIn)
	case step.Status.IsSet() && !step.Status.Holds(answer.Status), !step.Status.IsSet() && refused:
		// The secrets go first, so that the cut cannot split one.
		body := textmatch.Fold(r.secrets.Redact(fmt.Sprintf("%.4096s", answer.Body)))
		return stepFailure(strings.TrimSuffix(fmt.Sprintf("it answered %d: %.300s", answer.Status, body), ": "))
	case step.As == "":
		return nil
	}
	texts, err := answer.Texts(step.Path)
	if err != nil {
		return stepFailure(err.Error())
	}
	return r.keepValue(step, result, texts)
}

func (r *run) keepValue(step schema.Step, result *schema.StepResult, texts []string) (err error) {
	if result.Remembered, err = assert.Remember(step, texts); err != nil {
		return stepFailure(err.Error())
	}
	r.secrets.AddStored(step.As, result.Remembered)
	r.fillVariables()
	return nil
}

// server returns what sends the spec's own requests, as the role that acts now.
func (r *run) server() ask.Client {
	client := ask.Client{Site: r.roles.site, Access: r.spec.Access, Jar: r.jar(), Secrets: r.secrets}
	if client.Site == "" {
		client.Site = cmp.Or(r.report.URL, r.session.Tab().URL())
	}
	return client
}

// A stepFailure says why a step could not be done. Like [errStepFailed], it is a verdict and no error.
type stepFailure string

func (f stepFailure) Error() string { return string(f) }

// passedAllSteps reports whether each step of the setup, and each that was the runner's to do, has passed.
func (r *run) passedAllSteps() bool {
	return r.failure == nil && !slices.ContainsFunc(r.report.Steps, func(s schema.StepResult) bool { return s.Status == schema.StatusFailed })
}
