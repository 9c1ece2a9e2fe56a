package job

import (
	"context"

	"browserproof/internal/app/draft"
	"browserproof/internal/app/workspace"
	"browserproof/internal/run/fault"
)

// Draft drafts a spec, to be saved as specFile, from an address or a local file. Only
// for an address of the project's site does the project have a part in it.
func (j *Job) Draft(ctx context.Context, typed, specFile string) (*draft.Draft, error) {
	load, err := j.Open()
	if err != nil {
		return nil, workspace.Explain(j.Stderr, err)
	}
	if !draft.IsOnSite(typed, load.Project) {
		load.Project = nil
	} else {
		load.Project = load.Project.WithoutDefaults("setup", "steps", "teardown", "matrix", "skip", "session")
	}
	if err := j.Serve(ctx, load.Project); err != nil {
		return nil, fault.CannotCheck.Wrap(err)
	}
	return draft.FromAddress(ctx, typed, specFile, load.Project, j.Options)
}
