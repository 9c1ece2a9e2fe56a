package setup

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ensureBrowser returns a browser, installing one if none is found.
func ensureBrowser(ctx context.Context, p Programs, opts Options) (string, error) {
	browser, err := FindBrowser(opts.Browser, opts.Headed)
	missing := err != nil
	chosen := cmp.Or(opts.Browser, os.Getenv("BROWSERPROOF_BROWSER")) != ""
	if missing && chosen {
		return "", err // No installation can mend a wrong choice.
	}
	release, _ := os.ReadFile("/etc/os-release") // Other systems have none.
	switch {
	case opts.WithDeps && isDebian(string(release)):
		err = aptInstall(ctx, debianPackages(browser, chosen, opts.Headed), opts.Log)
	case missing:
		err = downloadBrowser(ctx, p, opts)
	case opts.WithDeps:
		err = runInstaller(ctx, opts.Log, p.Node, filepath.Join(p.Driver, entryPath), "install-deps", "chromium")
	}
	if err != nil {
		return "", err
	}
	return FindBrowser(opts.Browser, opts.Headed)
}

// isDebian is false for Ubuntu and its kin, whose Chromium package is a snap.
func isDebian(osRelease string) bool {
	return slices.Contains(strings.Fields(osRelease), "ID=debian")
}

// debianPackages lists what to install, given the browser found so far. Unless
// the user chose it, one from Playwright's cache does not count: it lacks the
// libraries that a package brings along.
func debianPackages(found string, chosen, headed bool) []string {
	packages := []string{"fonts-liberation", "fonts-dejavu-core", "fonts-noto-color-emoji", "fonts-wqy-zenhei"}
	if chosen || strings.HasPrefix(found, "/usr/") || strings.HasPrefix(found, "/opt/") {
		return packages
	}
	packages = append(packages, "chromium-headless-shell", "chromium-sandbox")
	if headed {
		packages = append(packages, "chromium")
	}
	return packages
}

func aptInstall(ctx context.Context, packages []string, log io.Writer) error {
	packages = slices.DeleteFunc(packages, func(name string) bool {
		status, _ := exec.CommandContext(ctx, "dpkg-query", "--show", "--showformat=${db:Status-Status}", name).Output()
		return string(status) == "installed"
	})
	if len(packages) == 0 {
		return nil
	}
	apt := []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=300"}
	if os.Geteuid() != 0 {
		apt = append([]string{"sudo"}, apt...)
	}
	fmt.Fprintln(log, "installing with apt-get:", strings.Join(packages, " "))
	for _, args := range [][]string{{"update"}, append([]string{"install", "-y", "--no-install-recommends"}, packages...)} {
		if err := runInstaller(ctx, log, slices.Concat(apt, args)...); err != nil {
			return fmt.Errorf("%w\nas root, run: apt-get update && apt-get install %s", err, strings.Join(packages, " "))
		}
	}
	return nil
}

func downloadBrowser(ctx context.Context, p Programs, opts Options) error {
	command := []string{p.Node, filepath.Join(p.Driver, entryPath), "install", "chromium"}
	if !opts.Headed {
		command = append(command, "--only-shell")
	}
	if opts.WithDeps {
		command = append(command, "--with-deps")
	}
	fmt.Fprintln(opts.Log, "downloading Playwright's Chromium")
	if err := runInstaller(ctx, opts.Log, command...); err != nil {
		return fmt.Errorf("cannot download a browser: %w\ninstall Chromium, Chrome or Edge; on Debian, run: browserproof setup --with-deps", err)
	}
	return nil
}

func runInstaller(ctx context.Context, log io.Writer, command ...string) error {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(command, " "), err)
	}
	return nil
}
