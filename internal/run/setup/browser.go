package setup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"browserproof/internal/leaf/browsername"
)

var (
	shellNames = []string{"chromium-headless-shell", "chrome-headless-shell"}
	fullNames  = []string{"chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge-stable", "microsoft-edge"}
)

// FindBrowser returns the program for a value of --browser: a browser's name, a path, or "" for Chromium.
func FindBrowser(choice string, headed bool) (string, error) {
	if BrowserName(choice) == browsername.Firefox {
		return findFirefox(pathIn(choice))
	}
	return findChromium(pathIn(choice), headed)
}

// pathIn returns a value of --browser, unless that is only a browser's name.
func pathIn(choice string) string {
	if browsername.IsKnown(choice) {
		return ""
	}
	return choice
}

// findChromium returns the browser that choice names, or else the one that
// BROWSERPROOF_BROWSER names, or else the best one installed. Unless headed is
// set, that is a headless shell, which starts much sooner than a full browser.
func findChromium(choice string, headed bool) (string, error) {
	if choice = cmp.Or(choice, os.Getenv("BROWSERPROOF_BROWSER")); choice != "" {
		return chosenBrowser(choice, headed)
	}
	if !headed {
		if path, ok := findShell(); ok {
			return path, nil
		}
	}
	inCache := playwrightBrowsers("chromium", "chrome", "chrome.exe", "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing")
	if path, ok := firstProgram(fullNames, inCache, vendorBrowsers()); ok {
		return path, nil
	}
	if headed {
		return "", fmt.Errorf("found no Chromium, Chrome or Edge that can open a window%s\nrun: browserproof setup --with-deps --headed", passedOver())
	}
	return "", fmt.Errorf("found no Chromium, Chrome or Edge%s\nrun: browserproof setup --with-deps", passedOver())
}

func findShell() (string, bool) {
	// Older releases of Playwright call the program headless_shell.
	return firstProgram(shellNames, playwrightBrowsers("chromium_headless_shell",
		"chrome-headless-shell", "chrome-headless-shell.exe", "headless_shell", "headless_shell.exe"))
}

// passedOver names a confined browser on PATH, for a user who knows that one is installed.
func passedOver() string {
	for _, name := range fullNames {
		if path, err := program(name); err == nil && isConfined(path) {
			return fmt.Sprintf("; %s stands for a snap or a Flatpak, which cannot reach our temporary files", path)
		}
	}
	return ""
}

func chosenBrowser(choice string, headed bool) (string, error) {
	const hint = "give --browser or BROWSERPROOF_BROWSER the path of a Chromium, Chrome or Edge program, or leave both out"
	if BrowserName(choice) == browsername.Firefox {
		return "", errors.New("BROWSERPROOF_BROWSER names a Firefox, and is for a Chromium\nname it in BROWSERPROOF_FIREFOX, and choose it with --browser firefox or a spec's \"browser\"")
	}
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
		if path, err := program(name); err == nil && !isConfined(path) {
			return unwrapped(path), true
		}
	}
	return "", false
}

var errConfined = errors.New("it stands for a snap or a Flatpak, which cannot reach our temporary files")

var startsConfined = regexp.MustCompile(`(?m)^[^#\n]*(/snap/bin/|\b(snap|flatpak) run\b)`)

// isConfined reports whether a program only starts a snap or a Flatpak, as
// Ubuntu's chromium-browser does. That may not even be installed. If it is, it
// has a /tmp of its own, so its downloads would be out of our reach.
func isConfined(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil && filepath.Base(target) == "snap" {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	return bytes.HasPrefix(head, []byte("#!")) && startsConfined.Match(head)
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
	return under(roots, names...)
}

// under returns each name in each of the roots that is set.
func under(roots []string, names ...string) (paths []string) {
	for _, name := range names {
		for _, root := range roots {
			if filepath.IsAbs(root) {
				paths = append(paths, filepath.Join(root, name))
			}
		}
	}
	return paths
}
