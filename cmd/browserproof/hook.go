package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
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
}

func hookCommand() *cobra.Command {
	f := hookFlags{Job: job.Job{Options: proving.Options{Strict: true}}}
	cmd := &cobra.Command{
		Use:   "hook SPEC",
		Short: "Keep Claude Code or Codex from stopping until a spec is proved",
		Long: `Hook is a Stop hook. It reads the hook's JSON on standard input, makes a proof as
run does, and answers in JSON. While the spec fails, the agent is told why and
goes on working, up to --max-blocks times in a turn. A fault in the set-up is
shown to the user and blocks nothing. Warnings fail the proof unless
--strict=false. The exit code is 0 whatever the verdict.`,
		Example: `  browserproof hook done.json --print-sha256
  browserproof hook done.json --spec-sha256 DIGEST --max-blocks 5
  echo '{"session_id":"try","stop_hook_active":false}' | browserproof hook done.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.printPin {
				return f.showPin(cmd, args)
			}
			// A panic would exit 2, which blocks with no limit.
			debug.SetTraceback("crash")
			answer, err := f.decide(cmd, args)
			if err != nil {
				return answerBroken(cmd, err)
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
	return prepareJob(cmd, &f.Job)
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

func answerBroken(cmd *cobra.Command, cause error) error {
	return writeAnswer(cmd, agent.Broken(cause))
}

func writeAnswer(cmd *cobra.Command, answer agent.Answer) error {
	encoder := json.NewEncoder(plain.JSON(cmd.OutOrStdout()))
	encoder.SetEscapeHTML(false)
	return fault.CannotCheck.Wrap(encoder.Encode(answer))
}
