package act

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// SelectorEngine returns a JavaScript function that makes Playwright's in-page selector engine.
// With it a script can learn what a selector matches within an event, before the page reacts,
// whereas an answer from the driver may come when the page has gone.
func (d *Driver) SelectorEngine() (string, error) {
	bundle, err := os.ReadFile(filepath.Join(d.folder, "playwright", "lib", "coreBundle.js"))
	if err != nil {
		return "", err
	}
	// The driver, whose version is pinned, holds the script as a string literal on one line.
	for line := range strings.Lines(string(bundle)) {
		if !strings.Contains(line, "InjectedScript: () => InjectedScript") {
			continue
		}
		literal := line[strings.Index(line, "'")+1 : strings.LastIndex(line, "'")]
		source := strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\'`, "'").Replace(literal)
		return "() => { const module = {};\n" + source +
			`return new (module.exports.InjectedScript())(globalThis, {browserName: "chromium", testIdAttributeName: "data-testid", isUtilityWorld: true, customEngines: []}) }`, nil
	}
	return "", errors.New("the Playwright driver has no selector engine where one is expected\nrun: browserproof setup")
}
