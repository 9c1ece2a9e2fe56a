package support

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"browserproof/schema"
)

func TestKeysThatFirefoxLacks(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("browserproof.yaml", []byte("sessions:\n  phone: {url: 'http://a.test/', device: iPhone 15}\n  desk: {url: 'http://a.test/'}"), 0o600); err != nil {
		t.Fatal(err)
	}
	project, err := schema.LoadProject("browserproof.yaml", "", schema.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for keys, want := range map[string]string{
		"device: Pixel 7":                           `a.yaml: device "Pixel 7" does not work in Firefox`,
		"permissions: [geolocation, camera]":        `a.yaml: permissions "camera" does not work in Firefox`,
		"session: phone":                            `browserproof.yaml: device "iPhone 15" does not work`,
		"device: Desktop Firefox HiDPI":             "<nil>",
		"viewport: mobile":                          "<nil>",
		"permissions: [geolocation, notifications]": "<nil>",
		"session: desk":                             "<nil>",
		"device: Pixel 7\nskip: later":              "<nil>",
	} {
		for browser, want := range map[string]string{"firefox": want, "chromium": "<nil>"} {
			spec, err := schema.Parse([]byte("url: http://a.test/\nassertions: [{type: text, value: A}]\n"+keys), "a.yaml", schema.LoadOptions{Browser: browser, Project: project})
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(Check(Run, spec)); !strings.HasPrefix(got, want) {
				t.Errorf("%s in %s: got %s", keys, browser, got)
			}
		}
	}
}
