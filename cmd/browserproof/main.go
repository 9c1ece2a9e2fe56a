// Command browserproof checks a browser's final state against a spec, as a
// person would see it, and leaves signed evidence.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"browserproof/internal/leaf/plain"
)

// version is the release's name; a build may set it with -ldflags "-X main.version=…".
var version = "0.1.0"

// commands is filled by the file of each command.
var commands []func() *cobra.Command

func main() { os.Exit(execute()) }

func execute() int {
	// The handler stays to the end, or a late signal would replace the exit code.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	cmd, err := rootCommand().ExecuteContextC(ctx)
	// A flag before "hook" hides the command, and exit 2 would block the agent with no limit.
	if err != nil && !cmd.HasParent() && slices.Contains(os.Args[1:], "hook") {
		err = answerBroken(cmd, err)
	}
	if err == nil {
		return exitProved
	}
	exit := &exitError{exitUsage, err}
	errors.As(err, &exit)
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "browserproof:", plain.Lines(exit.cause.Error(), "  "))
	}
	return exit.code
}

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
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nsee: %s --help", err, cmd.CommandPath())
	})
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}
