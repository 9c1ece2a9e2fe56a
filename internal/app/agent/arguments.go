package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"browserproof/schema"
)

const taskPlaceholder = "{task}"

// arguments returns the command with its placeholders filled in. What a task's own text holds is left as it is.
func (c Command) arguments(address, task string) []string {
	pairs := []string{"{cdp}", address}
	if task != "" {
		pairs = append(pairs, taskPlaceholder, task)
	}
	replacer, args := strings.NewReplacer(pairs...), make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = replacer.Replace(arg)
	}
	return args
}

// CheckTasks refuses a {task} that has no value, or that stands where its text would be run as code.
func (c Command) CheckTasks(specs []*schema.Spec) error {
	for i, arg := range c.Args {
		if !strings.Contains(arg, taskPlaceholder) {
			continue
		}
		for _, spec := range specs {
			// With no task to put there, "{task}" in a script is the script's own business.
			switch isCode := c.isCode(i); {
			case spec.Skip != "":
			case isCode && spec.Task != "":
				return errors.New("{task} stands in a script, where the task's text would be run as code\nread the variable there, as in: sh -c 'my-agent \"$BROWSERPROOF_TASK\"'")
			case !isCode && spec.Task == "":
				return fmt.Errorf("%s has no \"task\" to put in place of {task}\nadd one, which says in words what the agent is to do", spec.File)
			}
		}
	}
	return nil
}

var (
	interpreter = regexp.MustCompile(`(?i)^((ba|da|z|k|fi)?sh|python[\d.]*|node|bun|ruby|perl|pwsh|powershell|cmd)(\.exe)?$`)
	codeOption  = regexp.MustCompile(`(?i)^(-[a-z]{0,3}[ce]|-p|--eval|-command|/c)$`)
)

// isCode reports whether the argument at an index is a script, as in sh -c SCRIPT.
func (c Command) isCode(index int) bool {
	if index == 0 || !codeOption.MatchString(c.Args[index-1]) {
		return false
	}
	// In "python agent.py -c TEXT", the option is the agent's own.
	for _, arg := range slices.Backward(c.Args[:index]) {
		if !strings.HasPrefix(arg, "-") && !codeOption.MatchString(arg) && arg != "pipefail" {
			return interpreter.MatchString(filepath.Base(arg))
		}
	}
	return false
}
