// Package setup finds and installs the programs that a proof needs: Node.js,
// the Playwright driver and a browser.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Programs are the absolute paths of what a proof runs.
type Programs struct {
	// Node is the value for PLAYWRIGHT_NODEJS_PATH: Node.js, or a launcher that becomes it.
	Node string
	// Driver is the value for playwright.RunOptions.DriverDirectory.
	Driver  string
	Browser string
	// Firefox is set by [Install], if it was asked for beside Browser.
	Firefox string
}

// Locate finds the installed programs. It starts no process and downloads
// nothing. browser is the argument of [FindBrowser]; headed asks
// for a browser that can open a window.
func Locate(browser string, headed bool) (Programs, error) {
	programs, err := LocateDriver()
	if err != nil {
		return Programs{}, err
	}
	programs.Browser, err = FindBrowser(browser, headed)
	return programs, err
}

// LocateDriver is [Locate] for a caller that starts no browser.
func LocateDriver() (Programs, error) {
	node, err := findNode()
	if err != nil {
		return Programs{}, err
	}
	driver, err := driverDir()
	if err != nil {
		return Programs{}, err
	}
	for _, name := range []string{entryPath, "playwright/lib/coreBundle.js", "playwright/lib/utilsBundle.js"} {
		if _, err := os.Stat(filepath.Join(driver, name)); err != nil {
			return Programs{}, fmt.Errorf("the Playwright driver is not installed in %s\nrun: browserproof setup", filepath.Dir(driver))
		}
	}
	// The launcher only saves time, so a folder that forbids programs does without it.
	if launcher, err := exec.LookPath(filepath.Join(driver, launcherPath)); err == nil && runtime.GOOS != "windows" {
		node = launcher
	}
	return Programs{Node: node, Driver: driver}, nil
}

const nodeHint = "install Node.js 20 or later, or name it in BROWSERPROOF_NODE; then run: browserproof setup"

// findNode makes the same choice as launcher/node.sh.
func findNode() (string, error) {
	name := cmp.Or(os.Getenv("BROWSERPROOF_NODE"), "node")
	node, err := program(name)
	if err != nil {
		return "", fmt.Errorf("cannot find Node.js as %q: %w\n%s", name, err, nodeHint)
	}
	return node, nil
}

// program returns the absolute path of an executable, given its path or its name on PATH.
func program(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", errors.Unwrap(err) // The wrapper only repeats the name.
	}
	return filepath.Abs(path)
}

func cacheDir() (string, error) {
	if dir := os.Getenv("BROWSERPROOF_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no cache folder: %w\nname one in BROWSERPROOF_CACHE", err)
	}
	return filepath.Join(dir, "browserproof"), nil
}
