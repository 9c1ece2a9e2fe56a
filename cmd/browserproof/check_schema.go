package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/schema"
)

func checkCommand() *cobra.Command {
	var options schema.LoadOptions
	cmd := &cobra.Command{
		Use:   "check SPEC...",
		Short: "Validate specs without a browser",
		Long: `Check loads each spec as run would, and lists every problem with its file and
line. It exits 2 if there is one. Variables must be set, as they must for run.`,
		Example: `  browserproof check spec.json
  browserproof check --base-url http://localhost:3000 specs/*.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("no spec to check\nname one, as in: browserproof check spec.json")
			}
			var refused error
			for _, path := range paths {
				if _, err := schema.Load(path, options); err != nil {
					cmd.PrintErrln(err)
					refused = fault.Usage
				} else if _, err := fmt.Fprintln(cmd.OutOrStdout(), "ok", plain.Line(path)); err != nil {
					return err
				}
			}
			return refused
		},
	}
	cmd.Flags().StringVar(&options.BaseURL, "base-url", "", "the `URL` that a spec's /path starts from")
	return cmd
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema [spec|report]",
		Short: "Print the JSON Schema of a spec or of report.json",
		Long: `Schema prints the JSON Schema of a spec (the default) or of report.json. Save it
and name it in a spec's "$schema", and an editor will complete and check keys.`,
		Example: `  browserproof schema > spec.schema.json
  browserproof schema report`,
		ValidArgs: []string{"spec", "report"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			switch name := strings.Join(args, " "); name {
			case "", "spec":
				_, err = cmd.OutOrStdout().Write(schema.SpecSchema())
			case "report":
				_, err = cmd.OutOrStdout().Write(schema.ReportSchema())
			default:
				err = fmt.Errorf("there is no schema %q\nname one of: spec, report", name)
			}
			return err
		},
	}
}
