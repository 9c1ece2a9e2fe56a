package setup

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

var (
	shellNames = []string{"chromium-headless-shell", "chrome-headless-shell"}
	fullNames  = []string{"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge-stable", "microsoft-edge"}
)

// FindBrowser returns the browser that choice names, or else the one that
// BROWSERPROOF_BROWSER names, or else the best one installed. Unless headed is
// set, that is a headless shell, which starts much sooner than a full browser.
func FindBrowser(choice string, headed bool) (string, error) {
	if choice = cmp.Or(choice, os.Getenv("BROWSERPROOF_BROWSER")); choice != "" {
		return chosenBrowser(choice, headed)
	}
	if !headed {
		if path, ok := firstProgram(shellNames, playwrightBrowsers("chromium_headless_shell", "chrome-headless-shell", "chrome-headless-shell.exe")); ok {
			return path, nil
		}
	}
	inCache := playwrightBrowsers("chromium", "chrome", "chrome.exe", "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing")
	if path, ok := firstProgram(fullNames, inCache, vendorBrowsers()); ok {
		return path, nil
	}
	if headed {
		return "", errors.New("found no Chromium, Chrome or Edge that can open a window\nrun: browserproof setup --with-deps --headed")
	}
	return "", errors.New("found no Chromium, Chrome or Edge\nrun: browserproof setup --with-deps")
}

func chosenBrowser(choice string, headed bool) (string, error) {
	const hint = "give --browser or BROWSERPROOF_BROWSER the path of a Chromium, Chrome or Edge program, or leave both out"
	path, err := program(choice)
	if err != nil {
		return "", fmt.Errorf("cannot use the browser %q: %w\n%s", choice, err, hint)
	}
	if headed && strings.Contains(filepath.Base(path), "headless") {
		return "", fmt.Errorf("the browser %q is a headless shell, which cannot open a window\n%s", choice, hint)
	}
	return path, nil
}

func firstProgram(lists ...[]string) (string, bool) {
	for _, name := range slices.Concat(lists...) {
		if path, err := program(name); err == nil {
			return unwrapped(path), true
		}
	}
	return "", false
}

// unwrapped returns the binary behind one of Debian's shell scripts, which
// start a dozen processes and add flags meant for a desktop.
func unwrapped(path string) string {
	dir, name := filepath.Split(path)
	if (dir == "/usr/bin/" || dir == "/bin/") && strings.HasPrefix(name, "chromium") {
		if binary, err := program("/usr/lib/chromium/" + name); err == nil {
			return binary
		}
	}
	return path
}

// playwrightBrowsers lists where Playwright's cache may hold a kind of
// browser, newest first. The layout is KIND-REVISION/PLATFORM/EXECUTABLE.
func playwrightBrowsers(kind string, executables ...string) []string {
	root := os.Getenv("PLAYWRIGHT_BROWSERS_PATH")
	if root == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		root = filepath.Join(cache, "ms-playwright")
	}
	revision := func(entry os.DirEntry) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(entry.Name(), kind+"-"))
		return n
	}
	builds, _ := os.ReadDir(root) // A cache that cannot be read offers nothing.
	builds = slices.DeleteFunc(builds, func(entry os.DirEntry) bool { return revision(entry) == 0 })
	slices.SortFunc(builds, func(a, b os.DirEntry) int { return revision(b) - revision(a) })

	var paths []string
	for _, build := range builds {
		platforms, _ := os.ReadDir(filepath.Join(root, build.Name()))
		for _, platform := range platforms {
			for _, executable := range executables {
				paths = append(paths, filepath.Join(root, build.Name(), platform.Name(), executable))
			}
		}
	}
	return paths
}

// vendorBrowsers lists where the installers of Chrome and Edge put them.
func vendorBrowsers() []string {
	var roots, names []string
	switch runtime.GOOS {
	case "darwin":
		roots = []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")}
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			names = append(names, app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		roots = []string{os.Getenv("LOCALAPPDATA"), os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)")}
		names = []string{"Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"}
	default:
		roots = []string{"/opt"}
		names = []string{"google/chrome/chrome", "microsoft/msedge/msedge"}
	}
	var paths []string
	for _, name := range names {
		for _, root := range roots {
			if filepath.IsAbs(root) {
				paths = append(paths, filepath.Join(root, name))
			}
		}
	}
	return paths
}
