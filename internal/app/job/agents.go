package job

import (
	"context"
	"errors"

	"browserproof/internal/app/agent"
	"browserproof/internal/app/evidence"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// LoadPinned is [agent.Load] in the job's project.
func (j *Job) LoadPinned(path, pin string) (agent.Pinned, error) {
	return agent.Load(path, pin, j.open)
}

// Hook proves a hook's spec and returns its answer. An error is a fault in the hook's set-up.
func (j *Job) Hook(ctx context.Context, hook agent.Hook, pin string) (agent.Answer, error) {
	hook.Begin()
	pinned, err := j.LoadPinned(hook.Spec, pin)
	if change, ok := errors.AsType[*agent.ChangeError](err); ok {
		return hook.Changed(change), nil
	} else if err != nil {
		return agent.Answer{}, err
	}
	outcome, dir, err := j.proveVariants(ctx, pinned.Project, pinned.Specs)
	if err == nil && j.Zip != "" && dir != "" {
		err = evidence.Pack(dir, j.Zip)
	}
	if err != nil {
		return agent.Answer{}, err
	}
	// The server runs the agent's code, so the agent is the one to mend it.
	outcome.PageFault = outcome.PageFault || ctx.Err() == nil && j.server.HasFailed()
	return hook.Judge(outcome), nil
}

// proveVariants proves the specs of one file. It returns the outcome that decides, which
// is the first that did not pass if there is one, and the folder of all the evidence.
func (j *Job) proveVariants(ctx context.Context, project *schema.Project, specs []*schema.Spec) (deciding runner.Outcome, dir string, err error) {
	if len(specs) == 1 || specs[0].Skip != "" {
		deciding, err = j.prove(ctx, project, specs[0])
		return deciding, deciding.Dir, err
	}
	summary, err := j.proveSuite(ctx, project, specs, Suite{Jobs: 1}, func(outcome runner.Outcome, _, _ int) {
		if deciding.Report == nil || deciding.Report.Passed {
			deciding = outcome
		}
	})
	if err == nil && !summary.Passed && (deciding.Report == nil || deciding.Report.Passed) {
		err = errors.New("not every combination of the matrix was proved: " + summary.Error)
	}
	return deciding, j.Options.Out, err
}
