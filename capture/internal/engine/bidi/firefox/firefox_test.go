package firefox

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheLogGivesTheAddressOrTheCause(t *testing.T) {
	const headless = "*** You are running in headless mode.\n"
	for log, want := range map[string]string{
		headless + "a warning\nWebDriver BiDi listening on ws://127.0.0.1:4444\n": "ws://127.0.0.1:4444 <nil>",
		"Error: no DISPLAY environment variable specified\n":                      "leave out --headed",
		"libgtk-3.so.0: cannot open shared object file\nCouldn't load XPCOM.\n":   "setup --firefox --with-deps",
		headless + "one\ntwo\nthree\n\nfour\n":                                    "it ended with: two three four\n",
		headless:                                                                  "is it a Firefox?",
	} {
		address, err := addressIn(strings.NewReader(log))
		if got := fmt.Sprint(address, " ", err); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q", log, got, want)
		}
	}
}

// Firefox passes over a line that it cannot read, and the preference would then be silently missing.
func TestEveryPreferenceIsWellFormed(t *testing.T) {
	for line := range strings.Lines(preferences) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " = ")
		isValue := value == "true" || value == "false" || value != "" && strings.Trim(value, "-0123456789") == "" || strings.Count(value, `"`) == 2
		if name != "" && !strings.HasPrefix(name, "#") && (!isValue || strings.Contains(name, " ")) {
			t.Errorf("%q is no preference", line)
		}
	}
}
