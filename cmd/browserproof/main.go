// Command browserproof checks a browser's final state against a spec, as a
// person would see it, and leaves signed evidence.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"browserproof/internal/app/job"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
)

// version replaces the release's name if a build sets it with -ldflags "-X main.version=…".
var version string

func main() { os.Exit(execute()) }

func execute() int {
	proving.Version = cmp.Or(version, proving.Version)
	// The handler stays to the end, or a late signal would replace the exit code.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	cmd, err := rootCommand().ExecuteContextC(ctx)
	// A flag before "hook" hides the command, and exit 2 would block the agent with no limit.
	if err != nil && !cmd.HasParent() && slices.Contains(os.Args[1:], "hook") {
		err = answerBroken(cmd, err)
	}
	kind, cause := fault.Split(err)
	if cause != nil {
		job.Notice(os.Stderr, cause.Error())
	}
	return int(kind)
}

func printJSON(cmd *cobra.Command, value any) error { return job.PrintJSON(cmd.OutOrStdout(), value) }

// outliveReader keeps the process alive when whoever reads its output leaves, as head does,
// so that the evidence is finished. Ignoring the signal would pass that on to an agent's command.
func outliveReader() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "browserproof",
		Short: "Check what a browser shows against a spec, and leave signed evidence",
		Long: `browserproof checks a browser's final state against a spec, as a person would
see it, and leaves signed evidence.

Exit codes: 0 proved, 1 not proved, 2 bad usage or a bad spec, 3 could not
check, 4 the evidence is not authentic.`,
		Example: `  browserproof setup
  browserproof run spec.json
  browserproof verify browserproof-artifacts`,
		Version:       proving.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nsee: %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		setupCommand(), doctorCommand(), initCommand(), recordCommand(), importCommand(), checkCommand(), schemaCommand(),
		runCommand(), challengeCommand(), execCommand(), hookCommand(), mcpCommand(), mergeCommand(), playwrightCommand(),
		keyCommand(), verifyCommand(), verifierCommand(), compareCommand(), packCommand(), publishCommand(), pruneCommand(),
	)
	return root
}
