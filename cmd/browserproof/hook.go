package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"browserproof/internal/app/agent"
	"browserproof/internal/app/job"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
)

type hookFlags struct {
	job.Job
	pin       string
	printPin  bool
	maxBlocks int
	dir       string
	client    string
	settings  string
}

func hookCommand() *cobra.Command {
	f := hookFlags{Job: job.Job{Options: proving.Options{Strict: true}}}
	cmd := &cobra.Command{
		Use:   "hook SPEC [-- CLIENT…]",
		Short: "Keep Claude Code or Codex from stopping until a spec is proved",
		Long: `Hook is a Stop hook. It reads the hook's JSON on standard input, makes a proof as
run does, and answers in JSON. While the spec fails, the agent is told why and
goes on working, up to --max-blocks times in a turn. A fault in the set-up is
shown to the user and blocks nothing. Warnings fail the proof unless
--strict=false. The exit code is 0 whatever the verdict.

With --install, it pins the spec and adds itself, with the other flags, to the
client's settings in this folder.

A client that runs with no user exits 0 even if the spec was never proved. Put
its command after --: hook runs it, proves the spec, and exits as run does.`,
		Example: `  browserproof hook done.json --install claude
  browserproof hook done.json --install codex --max-blocks 5
  browserproof hook done.json -- claude -p "Mend the checkout"
  echo '{"session_id":"try","stop_hook_active":false}' | browserproof hook done.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch dash := cmd.ArgsLenAtDash(); {
			case dash > 0 || dash == 0 && len(args) > 1:
				return f.runClient(cmd, args[:dash], args[dash:])
			case cmd.Flags().Changed("install"):
				return f.install(cmd, args)
			case f.printPin:
				return f.showPin(cmd, args)
			}
			// A panic would exit 2, which blocks with no limit.
			debug.SetTraceback("crash")
			answer, err := f.decide(cmd, args)
			if err != nil {
				answer = agent.Broken(err)
			}
			return writeAnswer(cmd, answer)
		},
	}
	cmd.SetFlagErrorFunc(answerBroken)
	registerProof(cmd, &f.Job)
	registerTab(cmd, &f.Source.Tab)
	flags := cmd.Flags()
	flags.Lookup("json").Hidden = true
	flags.StringVar(&f.pin, "spec-sha256", "", "block if the spec, its baselines and flows or the project file no longer have this `DIGEST`")
	flags.BoolVar(&f.printPin, "print-sha256", false, "print the digest for --spec-sha256, and check nothing")
	flags.IntVar(&f.maxBlocks, "max-blocks", 3, "let the agent stop after `N` blocks in one turn")
	flags.StringVar(&f.dir, "dir", "", "work in this `FOLDER`, wherever the agent has gone")
	flags.StringVar(&f.client, "install", "", "add the hook to the settings of this `CLIENT`: claude or codex")
	flags.StringVar(&f.settings, "settings", "", "with --install, the `FILE` to add it to")
	return cmd
}

func (f *hookFlags) parse(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("hook takes one spec\nfor example: browserproof hook done.json")
	}
	if f.maxBlocks < 1 {
		return errors.New("--max-blocks must be 1 or more")
	}
	// An empty value, as from a command that failed, must not turn into no pin.
	if cmd.Flags().Changed("spec-sha256") {
		if err := agent.CheckPin(f.pin); err != nil {
			return err
		}
	}
	if cmd.Flags().Changed("install") {
		if err := refuseFlags(cmd, "--install", "dir", "print-sha256"); err != nil {
			return err
		}
	} else if f.settings != "" {
		return errors.New("--settings needs --install")
	}
	if cmd.Flags().Changed("dir") {
		if err := os.Chdir(f.dir); err != nil {
			return fmt.Errorf("--dir: %w\nif the project has moved, install the hook again", err)
		}
	}
	return prepareJob(cmd, &f.Job)
}

// refuseFlags returns an error if one of the named flags was given with something that it has no effect on.
func refuseFlags(cmd *cobra.Command, with string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not go with %s\nsee: %s --help", name, with, cmd.CommandPath())
		}
	}
	return nil
}

func (f *hookFlags) runClient(cmd *cobra.Command, args, client []string) error {
	if len(client) == 0 {
		return errors.New("no command follows --\nfor example: browserproof hook done.json -- claude -p \"THE TASK\"")
	}
	if err := cmp.Or(refuseFlags(cmd, "a client's command", "install", "print-sha256", "max-blocks"), f.parse(cmd, args)); err != nil {
		return err
	}
	defer f.Close()
	return f.Headless(cmd.Context(), args[0], f.pin, client)
}

func (f *hookFlags) showPin(cmd *cobra.Command, args []string) error {
	if err := f.parse(cmd, args); err != nil {
		return err
	}
	pinned, err := f.LoadPinned(args[0], f.pin)
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), pinned.Pin)
	}
	return err
}

// decide makes the proof and returns the hook's answer. An error is a fault in the hook's set-up.
func (f *hookFlags) decide(cmd *cobra.Command, args []string) (agent.Answer, error) {
	var input io.Reader = os.Stdin
	if term.IsTerminal(int(os.Stdin.Fd())) {
		input = strings.NewReader("")
	}
	stop, err := agent.ReadStop(input)
	if err = cmp.Or(err, f.parse(cmd, args)); err != nil {
		return agent.Answer{}, err
	}
	defer f.Close()
	return f.Hook(cmd.Context(), agent.Hook{Stop: stop, Spec: args[0], MaxBlocks: f.maxBlocks}, f.pin)
}

// answerBroken answers for flags that could not be parsed. If the caller is a person
// or a script and not a client, the fault stays an error, since exit 0 would pass for a success.
func answerBroken(cmd *cobra.Command, cause error) error {
	installs := slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "--install") })
	switch dash := slices.Index(os.Args, "--"); {
	// One word after "--" may be a hook's spec or a client's command. Exit 1 suits both: it blocks nothing.
	case dash >= 0 && dash == len(os.Args)-2:
		return fault.NotProved.Wrap(cause)
	case dash >= 0 || installs:
		return cause
	}
	return writeAnswer(cmd, agent.Broken(cause))
}

func writeAnswer(cmd *cobra.Command, answer agent.Answer) error {
	answer.Log()
	encoder := json.NewEncoder(plain.JSON(cmd.OutOrStdout()))
	encoder.SetEscapeHTML(false)
	return fault.CannotCheck.Wrap(encoder.Encode(answer))
}
