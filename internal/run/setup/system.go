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
//
// A headless shell and a full browser can give different verdicts: one downloads
// a PDF that the other shows. So with WithDeps, a full browser that happens to be
// there, as on a CI runner, does not stand in for the shell.
func ensureBrowser(ctx context.Context, p Programs, opts Options, debian bool) (string, error) {
	browser, err := FindBrowser(opts.Browser, opts.Headed)
	missing := err != nil
	chosen := cmp.Or(opts.Browser, os.Getenv("BROWSERPROOF_BROWSER")) != ""
	if missing && chosen {
		return "", err // No installation can mend a wrong choice.
	}
	shell, hasShell := findShell()
	switch {
	case opts.WithDeps && debian:
		err = aptInstall(ctx, debianPackages(shell, browser, chosen, opts.Headed), opts.Log)
	case missing, opts.WithDeps && !hasShell && !chosen:
		err = downloadBrowser(ctx, p, opts, opts.Headed && missing)
	case opts.WithDeps:
		err = runInstaller(opts.Log, exec.CommandContext(ctx, p.Node, filepath.Join(p.Driver, entryPath), "install-deps", "chromium"))
	case !hasShell && !chosen:
		fmt.Fprintln(opts.Log, "there is no headless shell, and a full browser can give another verdict than CI does, as on a link to a PDF\nto get the shell, run: browserproof setup --with-deps")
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

var debianFonts = []string{"fonts-liberation", "fonts-dejavu-core", "fonts-noto-color-emoji", "fonts-wqy-zenhei"}

// debianPackages lists what to install, given the headless shell and the browser
// found so far. Unless the user chose it, one from Playwright's cache does not
// count: it lacks the libraries that a package brings along.
func debianPackages(shell, browser string, chosen, headed bool) []string {
	packages := slices.Clone(debianFonts)
	lacks := func(found string) bool {
		return !chosen && !strings.HasPrefix(found, "/usr/") && !strings.HasPrefix(found, "/opt/")
	}
	if lacks(shell) {
		packages = append(packages, "chromium-headless-shell", "chromium-sandbox")
	}
	if headed && lacks(browser) {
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
		if err := runInstaller(log, exec.CommandContext(ctx, apt[0], slices.Concat(apt[1:], args)...)); err != nil {
			return fmt.Errorf("%w\nas root, run: apt-get update && apt-get install %s", err, strings.Join(packages, " "))
		}
	}
	return nil
}

// downloadBrowser has Playwright install its headless shell, and its full Chromium too if full is set.
func downloadBrowser(ctx context.Context, p Programs, opts Options, full bool) error {
	cache, err := browserCache()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, p.Node, filepath.Join(p.Driver, entryPath), "install", "chromium")
	cmd.Env = append(cmd.Environ(), "PLAYWRIGHT_BROWSERS_PATH="+cache)
	if !full {
		cmd.Args = append(cmd.Args, "--only-shell")
	}
	if opts.WithDeps {
		cmd.Args = append(cmd.Args, "--with-deps")
	}
	fmt.Fprintln(opts.Log, "downloading Playwright's Chromium")
	if err := runInstaller(opts.Log, cmd); err != nil {
		return fmt.Errorf("cannot download a browser: %w\nname an installed Chromium, Chrome or Edge in BROWSERPROOF_BROWSER; on Debian, run: browserproof setup --with-deps", err)
	}
	return nil
}

func runInstaller(log io.Writer, cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return nil
}
