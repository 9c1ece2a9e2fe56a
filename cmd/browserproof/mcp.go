package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"browserproof/internal/app/job"
	"browserproof/internal/app/mcp"
	"browserproof/internal/app/workspace"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/support"
	"browserproof/schema"
)

func mcpCommand() *cobra.Command {
	j := job.Job{Use: support.MCP}
	var env, secrets []string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Give an agent a browser that checks and proves, as MCP tools",
		Long: `Mcp serves six Model Context Protocol tools on standard input and output:
browser_open, browser_act, browser_inspect, browser_check, browser_prove and
browser_close. The browser starts on first use. The tools open only http and
https addresses, use only files under the working folder, and read only the
variables that you allow. Each proof gets a new folder inside the evidence folder.
In a project, the tools have its base address, access, sessions and server.`,
		Example: `  browserproof mcp
  browserproof mcp --allow-secret SHOP_PASSWORD --headed`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := prepareJob(cmd, &j); err != nil {
				return err
			}
			defer j.Close()
			load, err := j.Open()
			if err != nil {
				return workspace.Explain(j.Stderr, err)
			}
			o := mcp.Options{Browsers: j.Options.Browsers(), Browser: load.Browser, BaseURL: load.BaseURL, Project: load.Project}
			o.StartServer = func(ctx context.Context, spec *schema.Spec) error { return j.Serve(ctx, load.Project, spec) }
			if o.Env, err = mcp.ReadAllowed(env, j.Sign.SecretVariables()); err != nil {
				return err
			}
			if o.Secrets, err = mcp.ReadAllowed(secrets, j.Sign.SecretVariables()); err != nil {
				return err
			}
			if o.Proof, err = j.Resolve(cmd.Context()); err != nil {
				return err
			}
			err = mcp.Serve(cmd.Context(), os.Stdin, os.Stdout, o)
			if cmd.Context().Err() != nil {
				// Clients end a server with a signal, so there is nothing to print.
				return fault.CannotCheck
			}
			return fault.CannotCheck.Wrap(err)
		},
	}
	registerEvidence(cmd, &j)
	cmd.Flags().StringSliceVar(&env, "allow-env", nil, "let the agent read this variable `NAME` (repeatable)")
	cmd.Flags().StringSliceVar(&secrets, "allow-secret", nil, "let the agent use this variable `NAME` as ${secret:NAME}, without being shown it (repeatable)")
	return cmd
}
