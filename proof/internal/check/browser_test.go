package check

import (
	"os"
	"strings"
	"testing"

	"browserproof/schema"
)

const (
	chromiumVersion = "HeadlessChrome/156.0"
	firefoxVersion  = "Firefox/153.0"
	bothBrowsers    = "matrix: {browser: [chromium, firefox]}"
)

func writeSpecWith(keys string) {
	noError(os.WriteFile("spec.yaml", []byte("url: http://a.test/\nassertions: [{type: screenshot, baseline: a.png}]\n"+keys), 0o600))
}

// passesOf returns what a run of a spec with some keys records, with chosen as its --browser.
func passesOf(keys, chosen string) (reports []*schema.Report) {
	writeSpecWith(keys)
	specs, err := schema.LoadAll("spec.yaml", schema.LoadOptions{Browser: chosen})
	noError(err)
	for _, s := range specs {
		r := &schema.Report{Passed: true, Spec: s.Written, SpecFile: s.File, Inputs: s.Inputs, Variant: s.Variant}
		if r.Browser.Version = chromiumVersion; s.Browser == "firefox" {
			r.Browser.Version = firefoxVersion
		}
		reports = append(reports, r)
	}
	return reports
}

func TestAProofIsHeldToItsBrowser(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		proved, chosen, version, wanted, required, says string
		met                                             bool
	}{
		{met: true, says: "means the same"},
		{met: true, wanted: "browser: chromium", says: "means the same"},
		{met: true, proved: "browser: chromium", says: "means the same"},
		{met: true, proved: "browser: firefox", wanted: "browser: firefox", says: "means the same"},
		{met: true, chosen: "firefox", wanted: "browser: firefox", says: "means the same"},
		{met: true, chosen: "firefox", says: "the browser Firefox was taken from the proof"},
		{met: true, chosen: "firefox", wanted: bothBrowsers, says: "for firefox, one of its 2"},
		{met: true, chosen: "firefox", required: "firefox", says: "it was made in Firefox/153.0"},
		{met: true, proved: "browser: firefox", chosen: "chromium", wanted: "browser: firefox", required: "chromium", says: "it was made in HeadlessChrome"},
		{wanted: "browser: firefox", says: "made in HeadlessChrome/156.0, and Firefox is required"},
		{proved: "browser: firefox", chosen: "chromium", wanted: "browser: firefox", says: "and Firefox is required"},
		{chosen: "firefox", wanted: "browser: chromium", says: "made in Firefox/153.0, and Chromium is required"},
		{chosen: "firefox", required: "chromium", says: "and Chromium is required"},
		{required: "firefox", says: "and Firefox is required"},
		{proved: "browser: firefox", version: chromiumVersion, wanted: "browser: firefox", says: "and Firefox is required"},
	} {
		report := passesOf(c.proved, c.chosen)[0]
		if c.version != "" {
			report.Browser.Version = c.version
		}
		writeSpecWith(c.wanted)
		v := newVerification()
		noError(v.require(Requirements{Spec: "spec.yaml", Browser: c.required}, report))
		if said := allSaid(v); (len(v.Problems) == 0) != c.met || !strings.Contains(said, c.says) {
			t.Errorf("%+v: got %s", c, said)
		}
	}
}

func TestASuiteInOneBrowserIsNoProofOfAMatrixOfTwo(t *testing.T) {
	t.Chdir(t.TempDir())
	for chosen, want := range map[string]string{"": "a proof of each of the 2", "chromium": "no proof of spec.yaml for firefox", "firefox": "no proof of spec.yaml for chromium"} {
		v := newVerification()
		noError(v.requireMatrix(Requirements{Spec: "spec.yaml"}, passesOf(bothBrowsers, chosen)))
		if said := allSaid(v); !strings.Contains(said, want) || (len(v.Problems) == 0) != (chosen == "") {
			t.Errorf("with %q: got %s", chosen, said)
		}
	}
}
