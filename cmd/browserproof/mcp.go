package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"browserproof/internal/app/mcp"
)

func init() { commands = append(commands, mcpCommand) }

func mcpCommand() *cobra.Command {
	var f proofFlags
	var env, secrets []string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Give an agent a browser that checks and proves, as MCP tools",
		Long: `Mcp serves six Model Context Protocol tools on standard input and output:
browser_open, browser_act, browser_inspect, browser_check, browser_prove and
browser_close. The browser starts on first use. The tools open only http and
https addresses, use only files under the working folder, and read only the
variables that you allow. Each proof gets a new folder inside the evidence folder.`,
		Example: `  browserproof mcp
  browserproof mcp --allow-secret SHOP_PASSWORD --headed`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			o := mcp.Options{Browsers: f.browsers(), BaseURL: f.baseURL}
			if o.Env, err = f.allowed(env); err != nil {
				return err
			}
			if o.Secrets, err = f.allowed(secrets); err != nil {
				return err
			}
			if o.Proof, err = f.resolve(cmd.Context()); err != nil {
				return err
			}
			// Clients end a server with a signal, which is no fault to print.
			if err := mcp.Serve(cmd.Context(), os.Stdin, os.Stdout, o); cmd.Context().Err() != nil {
				return exitWith(exitCannotCheck, nil)
			} else if err != nil {
				return exitWith(exitCannotCheck, err)
			}
			return nil
		},
	}
	f.registerEvidence(cmd)
	cmd.Flags().StringSliceVar(&env, "allow-env", nil, "let the agent read this variable `NAME` (repeatable)")
	cmd.Flags().StringSliceVar(&secrets, "allow-secret", nil, "let the agent use this variable `NAME` as ${secret:NAME}, without being shown it (repeatable)")
	return cmd
}

// allowed reads the variables that an agent may use.
func (f *proofFlags) allowed(names []string) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range names {
		value, ok := os.LookupEnv(name)
		if slices.Contains(f.secretVariables(), name) {
			return nil, fmt.Errorf("%s is for signing, and an agent may not have it", name)
		} else if !ok {
			return nil, fmt.Errorf("the variable %s is allowed, but not set", name)
		}
		values[name] = value
	}
	return values, nil
}
