package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"browserproof/internal/app/draft"
	"browserproof/internal/app/importer"
	"browserproof/internal/app/job"
	"browserproof/internal/app/record"
	"browserproof/internal/run/proving"
)

const specFileUsage = "write to this new `FILE`: YAML if it ends in .yaml or .yml, and JSON otherwise"

func recordCommand() *cobra.Command {
	var j job.Job
	var o record.Options
	cmd := &cobra.Command{
		Use:   "record URL -o SPEC",
		Short: "Write a spec from what you do in a window",
		Long: `Record opens an address in a window, and turns your clicks and keys into steps.
In a second window you choose checks, and point at what should be true.
Passwords become ${secret:NAME}. When you finish, the spec is run once in a
fresh browser, which does your steps again, and saved whatever the verdict.
In a project, a /path is opened with its base address, access and server.`,
		Example: `  browserproof record http://localhost:3000/cart -o checkout.yaml
  browserproof record /orders/new --session clerk -o qa/new-order.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || o.File == "" {
				return errors.New("record takes one address, and -o with the spec to write\nfor example: browserproof record http://localhost:3000 -o spec.yaml")
			}
			if err := cmp.Or(refuseEmpty(cmd, "config", "env", "session"), j.Options.Check(proving.Source{}), draft.CheckNewFile(o.File)); err != nil {
				return err
			}
			outliveReader()
			o.Address, j.Stdout, j.Stderr = args[0], cmd.OutOrStdout(), cmd.ErrOrStderr()
			defer j.Close()
			return j.Record(cmd.Context(), o)
		},
	}
	registerProject(cmd, &j.Workspace)
	flags := cmd.Flags()
	flags.StringVarP(&o.File, "out", "o", "", specFileUsage)
	flags.StringVar(&o.Session, "session", "", "start signed in, in the project's session of this `NAME`")
	flags.BoolVar(&o.NoRun, "no-run", false, "save the spec without running it, for steps that must not be done twice")
	registerLocalBrowser(cmd, &j.Options)
	return cmd
}

func importCommand() *cobra.Command {
	var j job.Job
	var o importer.Options
	var out string
	cmd := &cobra.Command{
		Use:   "import FILE [-o SPEC]",
		Short: "Make a spec of a Chrome DevTools Recorder file",
		Long: `Import reads the JSON that the Recorder panel of Chrome's DevTools exports, and
names each step that it cannot carry over. It starts no browser. What was typed
into a field whose name sounds like a password's becomes ${secret:NAME}.
If the recording checks nothing at its end, the spec has no assertions, and run
refuses it until you add some.`,
		Example: `  browserproof import checkout.json -o checkout.yaml
  browserproof import sign-in.json --secret '#memorable-word' -o sign-in.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("import takes one Recorder file\nfor example: browserproof import recording.json -o spec.yaml")
			} else if slices.Contains(o.SecretFields, "") {
				return errors.New("--secret is empty\ngive a part of the field's name or selector")
			}
			if err := cmp.Or(refuseEmpty(cmd, "config", "env", "out"), draft.CheckNewFile(out)); err != nil {
				return err
			}
			j.Stdout, j.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			return j.Import(args[0], out, o)
		},
	}
	registerProject(cmd, &j.Workspace)
	cmd.Flags().StringVarP(&out, "out", "o", "", specFileUsage)
	cmd.Flags().StringArrayVar(&o.SecretFields, "secret", nil, "also take for a secret what was typed into a field with this `TEXT` in its name or selector (repeatable)")
	return cmd
}
