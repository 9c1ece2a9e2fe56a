// Package record writes a spec from what a person does in a window, and runs it before saving it.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"browserproof/capture"
	"browserproof/internal/app/draft"
	"browserproof/internal/app/transcript"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/support"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// Options say what is recorded, and where it goes.
type Options struct {
	// Address is a web address, a /path of the project's site or a local file, and File is the spec to write.
	Address, File string
	// Session is the project's session to record in, or "".
	Session string
	// NoRun saves the spec without running it.
	NoRun bool
	// Project is nil unless the address is on its site.
	Project *schema.Project
	Browser proving.Options
	// Serve returns once the project's site answers.
	Serve          func(context.Context) error
	Stdout, Stderr io.Writer
}

// Record returns when the person has finished and the spec is saved. Once they have
// done anything, it is saved whatever else happens, and an error says why it is not proved.
func Record(ctx context.Context, o Options) error {
	t, start, err := o.begin()
	if err != nil {
		return err
	}
	kept, err := newBackup(o.File)
	if err != nil {
		return err
	}
	// This browser has no window. It signs in, and later runs the spec.
	browsers := o.Browser.Browsers()
	defer browsers.Close()
	if err = o.Serve(ctx); err == nil {
		err = o.sit(ctx, t, start, browsers, kept)
	}
	for _, note := range t.notes {
		fmt.Fprintln(o.Stderr, "Note:", plain.Line(t.Redact(note)))
	}
	if err != nil || len(t.Entries) == 0 {
		kept.remove()
		return cmp.Or(fault.CannotCheck.Wrap(err), fault.NotProved.Wrap(errors.New("nothing was recorded, so no spec is written")))
	}
	spec := t.Encode(o.File)
	unproved := o.try(ctx, t, spec, browsers)
	if err := kept.save(spec.Data); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	fmt.Fprintf(o.Stderr, "Saved %q.\n", o.File)
	if names := spec.SecretNames(); len(names) > 0 {
		fmt.Fprintf(o.Stderr, "To run it, set %s in the environment.\n", strings.Join(names, " and "))
	}
	return unproved
}

// begin returns an empty take, and the spec that opens its first page.
func (o *Options) begin() (*take, *schema.Spec, error) {
	t := &take{}
	if o.Project != nil {
		o.Project = o.Project.WithoutDefaults("matrix", "skip", "steps")
		t.Reserved = map[string]string{}
		for _, name := range o.Project.SecretNames() {
			t.Reserved[name] = os.Getenv(name)
		}
	} else if o.Session != "" {
		return nil, nil, errors.New("--session needs a project, and an address on its site\ngive a /path, in the folder of a browserproof.yaml that has \"sessions\"")
	}
	address, err := draft.Locate(o.Address, o.File, o.Project)
	if err != nil {
		return nil, nil, err
	}
	t.URL, t.Session = transcript.InProject(o.Project, address), o.Session
	// A spec with no assertions would be refused. This one is never judged.
	opening := t.Transcript
	opening.Add(transcript.Entry{Type: "visible", Target: schema.Target{Role: "main"}})
	start, err := opening.Encode(o.File).Load(schema.LoadOptions{Project: o.Project})
	if err != nil {
		return nil, nil, err
	}
	return t, start, support.Check(support.Record, start)
}

// sit opens the two windows, and closes them when the person has done.
func (o Options) sit(ctx context.Context, t *take, start *schema.Spec, signIns *runner.Browsers, kept backup) error {
	headed := o.Browser
	headed.Headed = true
	browser, err := headed.Browsers().Start(ctx, browsername.Chromium)
	if err != nil {
		return errors.New(strings.Replace(err.Error(), "leave out --headed", "record on a desktop, or draft a spec with: browserproof init", 1))
	}
	defer browser.Close()
	s := &sitting{take: t, recorder: capture.NewRecorder(), address: start.URL, keep: func() {
		if err := kept.write(t.Encode(o.File).Data); err != nil {
			t.remark = "The recording so far could not be saved: " + err.Error()
		}
	}}
	recording := runner.NewRecording(start, browser, signIns, s.recorder, runner.Options{StorageState: o.Browser.StorageState})
	t.RunID = recording.RunID()
	defer func() { t.notes = append(t.notes, recording.TearDown(ctx)...) }()
	if err := recording.Open(ctx); err != nil {
		return err
	}
	if s.panel, err = browser.OpenWindow(ctx, "("+panelScript+")()", panelSize, start.Viewport.Width); err != nil {
		return fmt.Errorf("the recorder's window did not open: %w", err)
	}
	fmt.Fprintln(o.Stderr, "Recording. Use the page, add checks in the small window, and press Finish there.")
	if !o.NoRun {
		fmt.Fprintln(o.Stderr, "The spec is then run once, which does your steps again. Ctrl-C saves it without that.")
	}
	s.follow(ctx)
	if t.picking != "" {
		_ = s.recorder.Pick(ctx, false) // the teardown may have to click
	}
	return nil
}

// try runs the spec, and returns why it is not proved.
func (o Options) try(ctx context.Context, t *take, spec transcript.Spec, browsers *runner.Browsers) error {
	if !t.EndsWithCheck() {
		return fault.NotProved.Wrap(fmt.Errorf("nothing is checked after the last step, so the spec was not run, and run refuses it\nadd what should be true to \"assertions\" in %s", o.File))
	}
	loaded, err := spec.Load(schema.LoadOptions{Project: o.Project})
	switch {
	case err != nil:
		_ = workspace.Explain(o.Stderr, err)
		return fault.NotProved.Wrap(errors.New("the spec was not run\nmend the problems above, then prove it with browserproof run"))
	case o.NoRun:
		return nil
	case ctx.Err() != nil:
		return fault.CannotCheck.Wrap(errors.New("interrupted, so the spec was not run"))
	}
	return o.run(ctx, loaded, browsers)
}

// run keeps its report only if there is something to read in it. It is no proof, and replaces none.
func (o Options) run(ctx context.Context, spec *schema.Spec, browsers *runner.Browsers) (err error) {
	trial := o.Browser
	trial.NoSign = true
	if trial.Out, err = os.MkdirTemp("", "recording-"); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	fmt.Fprintln(o.Stderr, "Running the spec in a fresh browser.")
	progress := console.NewProgress(o.Stderr)
	trial.Progress = progress.Set
	options, err := trial.Resolve(ctx, proving.Source{})
	if err != nil {
		return err
	}
	outcome := runner.Run(ctx, spec, browsers, options)
	progress.Clear()
	if outcome.Report.Passed && len(outcome.Report.Warnings) == 0 {
		_ = os.RemoveAll(trial.Out)
		outcome.Dir = ""
	}
	console.Print(o.Stdout, outcome.Report, outcome.Dir)
	switch {
	case outcome.Report.Passed:
		return nil
	case outcome.Report.Error != "":
		return fault.CannotCheck.Wrap(errors.New("the spec could not be run"))
	}
	return fault.NotProved.Wrap(errors.New("the spec did not pass\nif your steps made something that can exist only once, put ${run:id} into its name"))
}
