// Package job does what the commands that make proofs have in common. It loads
// the specs in their project, sees to its server, proves them and reports the results.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"browserproof/capture"
	"browserproof/internal/app/ci"
	"browserproof/internal/app/evidence"
	"browserproof/internal/app/signing"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/server"
	"browserproof/internal/run/support"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// A Job is one use of a command. Its fields are the command's flags. The caller must close it.
type Job struct {
	Workspace workspace.Options
	Options   proving.Options
	Source    proving.Source
	Sign      signing.Options
	Gate      ci.Gate
	Zip       string
	JSON      bool
	// Use is set by a command that is one of those that need Chromium, whatever its flags.
	Use support.Use

	Stdout, Stderr io.Writer

	server server.Server
}

// Close ends the project's server, if the job started it.
func (j *Job) Close() { j.server.Stop() }

// Open loads the project, and returns the options for loading its specs.
func (j *Job) Open() (schema.LoadOptions, error) { return j.open(nil) }

func (j *Job) open(onRead func(path string, data []byte)) (schema.LoadOptions, error) {
	browser := j.Options.BrowserName()
	if err := support.CheckBrowser(j.use(), browser); err != nil {
		return schema.LoadOptions{}, err
	}
	load, err := j.Workspace.Open(schema.LoadOptions{Browser: browser, URLOptional: j.judgesLiveTab() || j.Use == support.Playwright, OnRead: onRead})
	if load.Project != nil {
		err = j.Options.CheckAccess(load.Project.Access, j.Source)
	}
	return load, err
}

func (j *Job) use() support.Use { return cmp.Or(j.Use, j.Options.Use(j.Source)) }

// admit refuses specs that need something that their browser cannot do. It tells the user if --browser outranks any.
func (j *Job) admit(specs ...*schema.Spec) error {
	if err := support.Check(j.use(), specs...); err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	for _, spec := range specs {
		if own := spec.Inputs.OutrankedBrowser; own != "" && spec.Skip == "" {
			j.notice(fmt.Sprintf("--browser outranks the \"browser\" of a spec, so nothing is proved in %s", browsername.Title(own)))
			break
		}
	}
	return nil
}

func (j *Job) judgesLiveTab() bool { return j.Source.Tab.Endpoint != "" }

// notice tells the user something that is no result.
func (j *Job) notice(text string) { Notice(j.Stderr, text) }

// begin checks the flags and loads the key. Only then does it remove what an
// earlier run left outside the evidence folder.
func (j *Job) begin() (err error) {
	o := &j.Options
	if err := o.Check(j.Source); err != nil {
		return err
	}
	if o.Out == "" {
		return errors.New("--out is empty\nname the folder for the evidence")
	}
	o.NoSign, o.Server = j.Sign.NoSign, &j.server
	if o.Signer == nil {
		if o.Signer, err = j.Sign.Signer(j.notice); err != nil {
			return err
		}
	}
	return errors.Join(evidence.RemoveZip(j.Zip), j.Gate.Begin())
}

// Resolve checks the flags, loads the key, and returns the options of each proof.
func (j *Job) Resolve(ctx context.Context) (runner.Options, error) {
	if err := j.begin(); err != nil {
		return runner.Options{}, err
	}
	return j.Options.Resolve(ctx, j.Source)
}

// Serve returns once the project's site answers. An error ends with the server's last output.
// The secrets of specs are kept out of that, and out of the output in later proofs.
func (j *Job) Serve(ctx context.Context, project *schema.Project, specs ...*schema.Spec) error {
	return j.server.WithOutput(j.serve(ctx, project, specs))
}

func (j *Job) serve(ctx context.Context, project *schema.Project, specs []*schema.Spec) error {
	// A live tab shows a site that is already running.
	if j.judgesLiveTab() {
		return nil
	}
	// The server runs the code under test, which must not be handed the key.
	j.server.Withheld = j.Sign.SecretVariables()
	for _, spec := range specs {
		j.server.Hide(spec.Secrets)
	}
	if project != nil && project.Server != nil {
		for _, name := range project.SecretNames() {
			j.server.Hide(map[string]string{name: os.Getenv(name)})
		}
		progress := console.NewProgress(j.Stderr)
		defer progress.Clear()
		progress.Set("waiting for the project's server")
	}
	return j.server.Ensure(ctx, project)
}

// browsersFor provides the browser for many proofs, once the project's site answers.
func (j *Job) browsersFor(ctx context.Context, project *schema.Project, specs []*schema.Spec) *runner.Browsers {
	if err := j.serveSuite(ctx, project, specs); err != nil {
		return noBrowser(err)
	}
	return j.Options.Browsers()
}

// serveSuite tells the user at once if the project's site does not answer.
func (j *Job) serveSuite(ctx context.Context, project *schema.Project, specs []*schema.Spec) error {
	err := j.serve(ctx, project, specs)
	if err != nil && ctx.Err() == nil {
		j.notice(j.server.WithOutput(err).Error())
	}
	return err
}

// noBrowser fails each proof with the cause. So a server that does not start
// leaves evidence like any other error, and the last run's cannot pass for this one's.
func noBrowser(cause error) *runner.Browsers {
	return &runner.Browsers{Start: func(context.Context, string) (*capture.Browser, error) { return nil, cause }}
}

// textOutput is standard output, unless --json has taken that.
func (j *Job) textOutput() io.Writer {
	if j.JSON {
		return j.Stderr
	}
	return j.Stdout
}
