package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"browserproof/internal/leaf/browsername"
)

// oldestFirefox is the oldest release that we test. Older ones lack commands of WebDriver BiDi that the engine sends.
const oldestFirefox = 153

var firefoxNames = []string{"firefox", "firefox-esr"}

// BrowserName returns the browser that a value of --browser stands for, by name or by path. It returns "" for "".
func BrowserName(choice string) string {
	if choice == "" || browsername.IsKnown(choice) {
		return choice
	}
	path, _ := program(choice)
	if strings.Contains(strings.ToLower(filepath.Base(choice)), browsername.Firefox) || firefoxRelease(path) != 0 {
		return browsername.Firefox
	}
	return browsername.Chromium
}

// findFirefox returns the Firefox at path, or else the one that BROWSERPROOF_FIREFOX names, or else the first installed one that will do.
func findFirefox(path string) (string, error) {
	if choice := cmp.Or(path, os.Getenv("BROWSERPROOF_FIREFOX")); choice != "" {
		path, err := program(choice)
		if err == nil {
			err = checkFirefox(path)
		}
		if err != nil {
			return "", fmt.Errorf("cannot use the Firefox %q: %w\ngive --browser or BROWSERPROOF_FIREFOX the path of a Firefox program, or use --browser firefox alone", choice, err)
		}
		return path, nil
	}
	return firstFirefox(slices.Concat(firefoxNames, vendorFirefoxes(runtime.GOOS)))
}

func firstFirefox(candidates []string) (string, error) {
	var passedOver string
	for _, name := range candidates {
		path, err := program(name)
		if err != nil {
			continue
		}
		path = unwrappedFirefox(path)
		if err = checkFirefox(path); err == nil {
			return path, nil
		}
		passedOver = cmp.Or(passedOver, fmt.Sprintf("; %s will not do: %v", path, err))
	}
	return "", fmt.Errorf("found no Firefox%s\nrun: browserproof setup --firefox --with-deps", passedOver)
}

// checkFirefox says why a program will not do. One whose release cannot be read, such as a user's own script, is given its chance.
func checkFirefox(path string) error {
	if isConfined(path) {
		return errConfined
	}
	if release := firefoxRelease(path); release != 0 && release < oldestFirefox {
		return fmt.Errorf("it is Firefox %d, and %d or later is needed", release, oldestFirefox)
	}
	return nil
}

// unwrappedFirefox returns the binary behind /usr/bin/firefox, where that is a distribution's shell script.
func unwrappedFirefox(path string) string {
	if dir := filepath.Dir(path); dir != "/usr/bin" && dir != "/bin" || isConfined(path) || firefoxRelease(path) != 0 {
		return path
	}
	binary, _ := firstProgram([]string{"/usr/lib/firefox/firefox", "/usr/lib64/firefox/firefox", "/usr/lib/firefox-esr/firefox-esr"})
	return cmp.Or(binary, path)
}

var firefoxMilestone = regexp.MustCompile(`(?m)^Milestone=(\d+)\.`)

// firefoxRelease reads the major version from the platform.ini of a Firefox, without starting it. It returns 0 if there is none.
func firefoxRelease(path string) int {
	binary, err := filepath.EvalSymlinks(path)
	if path == "" || err != nil {
		return 0
	}
	for _, folder := range []string{".", "../Resources"} { // the second is that of macOS
		data, _ := os.ReadFile(filepath.Join(filepath.Dir(binary), folder, "platform.ini"))
		if found := firefoxMilestone.FindSubmatch(data); found != nil {
			release, _ := strconv.Atoi(string(found[1]))
			return release
		}
	}
	return 0
}

// vendorFirefoxes lists where Mozilla's installers and archives put Firefox on a system.
// Playwright's cache is not among them, since its Firefox is not the one that people run.
func vendorFirefoxes(system string) []string {
	switch system {
	case "darwin":
		return under([]string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")},
			"Firefox.app/Contents/MacOS/firefox", "Firefox Developer Edition.app/Contents/MacOS/firefox")
	case "windows":
		return under([]string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LOCALAPPDATA")},
			"Mozilla Firefox/firefox.exe", "Firefox Developer Edition/firefox.exe")
	}
	return under([]string{"/opt"}, "firefox/firefox")
}
