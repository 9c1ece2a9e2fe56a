package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"browserproof/internal/app/agent"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/schema"
)

// LoadForHook loads a spec and checks the flags and the key, so that a fault in them is found
// before an agent sets to work. A hook could only tell the user, and let the agent stop.
func (j *Job) LoadForHook(path, pin string) (agent.Pinned, error) {
	pinned, err := j.LoadPinned(path, pin)
	if err != nil {
		return pinned, workspace.Explain(j.Stderr, err)
	}
	if err = cmp.Or(refuseSkipped(pinned.Specs[0]), j.Options.Check(j.Source)); err == nil {
		j.Options.Signer, err = j.Sign.Signer(j.notice)
	}
	return pinned, err
}

// Headless runs a client to its end, and then proves the spec in path, which must not have changed
// meanwhile. The clients exit 0 whatever their hooks found, so this gives a script the verdict.
func (j *Job) Headless(ctx context.Context, path, pin string, client []string) error {
	before, err := j.LoadForHook(path, pin)
	if err == nil {
		err = j.begin()
	}
	if err != nil {
		return err
	}
	run, err := agent.RunHeadless(ctx, client)
	if err != nil {
		return err
	}
	// Standard output is the client's, and may be JSON.
	j.Stdout = j.Stderr
	fmt.Fprint(j.Stderr, plain.Text(run.Messages))
	if run.Failure != nil {
		j.notice("the client ended with " + run.Failure.Error())
	} else if run.Messages == "" {
		j.notice("the stop hook never ran, so nothing kept the agent at work\nadd it with hook --install; Codex also needs you to trust the folder and the hook")
	}
	after, err := j.LoadPinned(path, before.Pin)
	if _, changed := errors.AsType[*agent.ChangeError](err); changed {
		return fault.NotProved.Wrap(fmt.Errorf("%s is NOT proved: it, or a file that it uses, was changed while the agent ran\nrestore it, and run the agent again", path))
	} else if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	return j.proveFile(ctx, after.Project, after.Specs)
}

// proveFile proves and reports the specs of one file.
func (j *Job) proveFile(ctx context.Context, project *schema.Project, specs []*schema.Spec) error {
	if isPlain(specs) {
		return j.proveAndReport(ctx, project, specs[0])
	}
	return j.runSuite(ctx, project, specs, Suite{Jobs: 1})
}
