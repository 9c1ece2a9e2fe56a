package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"browserproof/internal/app/draft"
	"browserproof/internal/app/job"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
)

type initFlags struct {
	job.Job
	out     string
	project bool
}

func initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [URL]",
		Short: "Draft a spec from what a page shows, or a project file",
		Long: `Init opens an address or a local file and drafts a spec from the page's path,
title, headings, texts and controls. It keeps only assertions that pass on that
page with no warning. Edit the draft until it says what you mean to prove.
In a project, a /path is opened with its base address, access and server.

With --project, init writes a commented browserproof.yaml instead, with the
address as its base. It never overwrites a file.`,
		Example: `  browserproof init http://localhost:3000/cart -o cart.yaml
  browserproof init page.html > spec.json
  browserproof init --cdp 9222 -o live.json
  browserproof init --project http://localhost:3000`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkProject(cmd); err != nil {
				return err
			}
			if f.project {
				return f.writeProject(cmd, args)
			}
			return f.draftSpec(cmd, args)
		},
	}
	registerBrowser(cmd, &f.Options)
	registerTab(cmd, &f.Source.Tab)
	registerProject(cmd, &f.Workspace)
	cmd.Flags().StringVarP(&f.out, "out", "o", "", "write to this new `FILE`: YAML if it ends in .yaml or .yml, and JSON otherwise")
	cmd.Flags().BoolVar(&f.project, "project", false, "write a project file, and not a spec")
	return cmd
}

func (f *initFlags) writeProject(cmd *cobra.Command, args []string) error {
	if len(args) > 1 || cmd.Flags().Changed("cdp") || f.Workspace.Environment != "" {
		return errors.New("init --project takes at most the site's address\nfor example: browserproof init --project http://localhost:3000")
	}
	path := cmp.Or(f.out, f.Workspace.Config, workspace.ProjectFileName)
	err := draft.WriteProject(path, cmp.Or(args...))
	if err == nil {
		cmd.PrintErrf("Wrote %q. Edit it, then draft a first spec with: browserproof init / -o home.yaml\n", path)
	}
	return err
}

func (f *initFlags) draftSpec(cmd *cobra.Command, args []string) (err error) {
	if err := errors.Join(f.Options.Check(proving.Source{}), checkTab(cmd, f.Source.Tab), draft.CheckNewFile(f.out)); err != nil {
		return err
	}
	f.Stderr = cmd.ErrOrStderr()
	defer f.Close()
	var d *draft.Draft
	switch live := f.Source.Tab.Endpoint != ""; {
	case live && len(args) == 0:
		d, err = draft.FromLiveTab(cmd.Context(), f.Source.Tab)
	case !live && len(args) == 1:
		d, err = f.Draft(cmd.Context(), args[0], f.out)
	default:
		err = errors.New("init takes one address or file, or else --cdp\nfor example: browserproof init http://localhost:3000")
	}
	if err != nil {
		return err
	}
	return saveDraft(cmd, d, f.out)
}

// saveDraft writes a draft to the file out, or to standard output if out is "".
func saveDraft(cmd *cobra.Command, d *draft.Draft, out string) error {
	data, err := d.Encode(out)
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	for _, note := range d.Notes {
		cmd.PrintErrln("Note:", note)
	}
	if out == "" {
		_, err = plain.JSON(cmd.OutOrStdout()).Write(data)
	} else if err = draft.WriteNewFile(out, data); err == nil {
		cmd.PrintErrf("Drafted %q. Edit it, then prove it with browserproof run.\n", out)
	}
	return err
}
