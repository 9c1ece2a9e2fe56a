package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"browserproof/internal/app/clients"
	"browserproof/internal/app/job"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/proving"
)

func (f *hookFlags) install(cmd *cobra.Command, args []string) error {
	client, err := clients.Named(f.client)
	if err = cmp.Or(err, refuseEmpty(cmd, "settings"), f.parse(cmd, args)); err != nil {
		return err
	}
	if client.MaxBlocks > 0 && f.maxBlocks > client.MaxBlocks {
		job.Notice(f.Stderr, fmt.Sprintf("%s ends a turn after %d blocks in a row, whatever --max-blocks says", client.Name, client.MaxBlocks))
	}
	hook, err := f.hookToInstall(cmd, args[0])
	if err == nil && f.settings == "" {
		err = client.CheckFolder(hook.Dir)
	}
	if err != nil {
		return err
	}
	settings := cmp.Or(f.settings, client.Settings)
	done, err := clients.Install(settings, hook)
	if err != nil {
		return err
	}
	headless := clients.ShellLine(slices.Concat([]string{"browserproof", "hook", args[0]}, typedFlags(cmd, "install", "settings", "max-blocks"))...)
	fmt.Fprint(f.Stdout, plain.Text(fmt.Sprintf(`%s

%s

%s exits 0 even if the spec is not proved. In a script, run:
  %s -- %[3]s "THE TASK"
`, describeInstallation(done, settings, hook), client.Approval, client.Headless, headless)))
	for _, notice := range done.Notices {
		job.Notice(f.Stderr, notice)
	}
	return nil
}

func describeInstallation(done clients.Installation, settings string, hook clients.Hook) string {
	switch {
	case !done.Changed:
		return fmt.Sprintf("%s already has this hook:\n  %s", settings, hook.Command())
	case done.Replaced != "":
		return fmt.Sprintf("Changed the hook in %s from\n  %s\nto\n  %s", settings, done.Replaced, hook.Command())
	}
	return fmt.Sprintf("Wrote this hook to %s:\n  %s", settings, hook.Command())
}

// hookToInstall is this very command with the spec pinned, and without --install.
func (f *hookFlags) hookToInstall(cmd *cobra.Command, spec string) (clients.Hook, error) {
	pinned, err := f.LoadForHook(spec, f.pin)
	if err != nil {
		return clients.Hook{}, err
	}
	// A client may have another PATH. Links are not followed, since an upgrade moves what they point to.
	program, lookErr := exec.LookPath(os.Args[0])
	program, absErr := filepath.Abs(program)
	dir, dirErr := os.Getwd()
	if err := errors.Join(lookErr, absErr, dirErr); err != nil {
		return clients.Hook{}, err
	}
	hook := clients.Hook{Program: program, Spec: filepath.Clean(spec), Dir: dir, Timeout: clients.TimeFor(pinned.Project, pinned.Specs)}
	if !filepath.IsAbs(spec) {
		hook.Spec = filepath.Join(dir, spec)
	}
	hook.Flags = typedFlags(cmd, "install", "settings", "spec-sha256")
	// A client runs its hooks at the same time, so each spec needs a folder of its own.
	// Its path is shown to the agent, who may be in any folder.
	if !cmd.Flags().Changed("out") {
		name := strings.ReplaceAll(strings.TrimPrefix(hook.Spec, dir+string(filepath.Separator)), string(filepath.Separator), "-")
		hook.Flags = append(hook.Flags, "--out="+filepath.Join(dir, proving.DefaultOut, "hook-"+strings.ReplaceAll(name, ":", "")))
	}
	hook.Flags = append(hook.Flags, "--spec-sha256="+pinned.Pin)
	return hook, nil
}

// typedFlags returns the flags that the user gave, but for those named.
func typedFlags(cmd *cobra.Command, except ...string) (flags []string) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(except, flag.Name) {
			flags = append(flags, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return flags
}
