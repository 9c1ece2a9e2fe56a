package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/app/workspace"
	"browserproof/internal/run/setup"
	"browserproof/schema"
)

func checkCommand() *cobra.Command {
	var options workspace.Options
	var browser string
	cmd := &cobra.Command{
		Use:   "check [SPEC|FOLDER|PATTERN...]",
		Short: "Validate specs without a browser",
		Long: `Check loads each spec as run would, and lists every problem with its file and
line. It exits 2 if there is one. Variables must be set, as they must for run.
In a project it also checks the project file and, unless only files are named,
all its sessions. With no argument it checks all the project's specs.`,
		Example: `  browserproof check spec.json
  browserproof check --base-url http://localhost:3000 specs
  browserproof check --env staging --browser firefox`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := checkProject(cmd); err != nil {
				return err
			}
			return workspace.Explain(cmd.ErrOrStderr(), options.Check(cmd.OutOrStdout(), paths, setup.BrowserName(browser)))
		},
	}
	registerProject(cmd, &options)
	registerBrowserChoice(cmd, &browser, "check the specs as for run with this `BROWSER`: chromium or firefox")
	cmd.Flags().StringVar(&options.BaseURL, "base-url", "", "the `URL` that a spec's /path starts from")
	return cmd
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema [spec|project|report]",
		Short: "Print the JSON Schema of a spec, a project file or report.json",
		Long: `Schema prints the JSON Schema of a spec (the default), of a project file or of
report.json. Save it and name it in a file's "$schema", and an editor will
complete and check keys.`,
		Example: `  browserproof schema > spec.schema.json
  browserproof schema report`,
		ValidArgs: []string{"spec", "project", "report"},
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			switch name := strings.Join(args, " "); name {
			case "", "spec":
				_, err = cmd.OutOrStdout().Write(schema.SpecSchema())
			case "project":
				_, err = cmd.OutOrStdout().Write(schema.ProjectSchema())
			case "report":
				_, err = cmd.OutOrStdout().Write(schema.ReportSchema())
			default:
				err = fmt.Errorf("there is no schema %q\nname one of: spec, project, report", name)
			}
			return err
		},
	}
}
