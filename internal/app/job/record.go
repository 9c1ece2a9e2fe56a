package job

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"browserproof/internal/app/draft"
	"browserproof/internal/app/importer"
	"browserproof/internal/app/record"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/support"
	"browserproof/schema"
)

// Record writes a spec from what a person does. Only for an address of the project's site does the project have a part in it.
func (j *Job) Record(ctx context.Context, o record.Options) error {
	j.Use = support.Record
	load, err := j.Open()
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	if draft.IsOnSite(o.Address, load.Project) {
		o.Project = load.Project
	}
	o.Browser, o.Stdout, o.Stderr = j.Options, j.Stdout, j.Stderr
	o.Serve = func(ctx context.Context) error { return j.Serve(ctx, o.Project) }
	return workspace.Explain(j.Stderr, record.Record(ctx, o))
}

// Import makes a spec of a Chrome DevTools Recorder file, and saves it as specFile or else prints it.
func (j *Job) Import(path, specFile string, o importer.Options) error {
	// Only the project's base address is needed, and none of its secrets.
	load, err := j.Workspace.Open(schema.LoadOptions{Portable: true})
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	o.Project = load.Project
	spec, notes, err := importer.Import(path, specFile, o)
	if err != nil {
		return err
	}
	if specFile == "" {
		_, err = plain.JSON(j.Stdout).Write(spec.Data)
	} else {
		err = draft.WriteNewFile(specFile, spec.Data)
	}
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(j.Stderr, "Note:", plain.Line(note))
	}
	if names := spec.SecretNames(); len(names) > 0 {
		fmt.Fprintf(j.Stderr, "To run it, set %s in the environment. The recording itself still holds what was typed.\n", strings.Join(names, " and "))
	}
	// A spec that has no file would be taken for a recorded claim.
	if specFile == "" {
		spec.File = "spec.json"
	}
	_, err = spec.Load(load)
	if refusal, refused := errors.AsType[*schema.SpecError](err); refused {
		fmt.Fprintf(j.Stderr, "%v\nImported, but run refuses the spec until you mend that. Its assertions must say what should be seen at the end.\n", refusal)
	} else if specFile != "" {
		fmt.Fprintf(j.Stderr, "Imported %q. Read it, then prove it with browserproof run.\n", specFile)
	}
	return nil
}
