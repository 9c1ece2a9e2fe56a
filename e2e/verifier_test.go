package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// verifierTour opens the page as a file, and gives it each kind of zip.
const verifierTour = `
url: ./verifier.html
settleMs: 0
timeoutMs: 30000
steps:
  - {action: assert, assertions: [{type: accessibility, bestPractice: true}]}

  - {action: upload, label: Choose a proof, files: changed.zip}
  - action: assert
    assertions:
      - {type: text, selector: "[role=status]", value: Not authentic}
      - {type: accessibility, bestPractice: true}

  - {action: upload, label: Choose a proof, files: stranger.zip}
  - {action: press, selector: summary, key: Enter}
  - action: assert
    assertions:
      - {type: text, selector: "[role=status]", value: browserproof verify stranger.zip --trust KEY.pub}
      - {type: text, value: It does not mean that the checks in them passed}
      - {type: accessibility, bestPractice: true}

  - {action: upload, label: Choose a proof, files: suite.zip}
  - {action: click, frame: iframe, role: link, name: Wrong price, nth: 0}
  - {action: assert, assertions: [{type: text, frame: iframe, value: Why it failed}, {type: accessibility}]}
  - {action: click, frame: iframe, role: link, name: All results of the suite}
assertions:
  - {type: text, selector: "[role=status]", value: "Authentic, but not a pass: 1 of 2 specs passed"}
  - {type: text, frame: iframe, value: a.yaml}
`

func TestTheVerifierIsAccessibleAndShowsARealSuite(t *testing.T) {
	t.Parallel()
	site, dir := featureSite(t, reportPages), t.TempDir()
	in := func(args ...string) result { return call{args: args, dir: dir}.run(t) }
	write := func(name, content string) { must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644)) }
	write("a.yaml", "url: /\nsettleMs: 0\nassertions: [{type: text, value: Total}]")
	write("b.yaml", "name: Wrong price\nurl: /\nsettleMs: 0\ntimeoutMs: 1000\nassertions: [{type: text, value: Free}]")
	in("key", "--new", "ci.pem").wantExit(t, 0)
	in("run", "a.yaml", "b.yaml", "--base-url", site, "--key", "ci.pem", "-o", "suite", "--zip", "suite.zip").wantExit(t, 1)
	wantContains(t, in("verifier", "--trust", "ci.pub").wantExit(t, 0).stdout, "trusts the key sha256:")

	for name, kept := range map[string]string{"changed.zip": "changed.zip", "stranger.zip": "passed.zip"} {
		data, err := os.ReadFile("../proof/testdata/format1/" + kept)
		must(t, err)
		write(name, string(data))
	}
	for _, look := range []string{"colorScheme: light", "colorScheme: dark\n" + pick("device: Pixel 7", "viewport: mobile")} {
		write("tour.yaml", verifierTour+look)
		in("run", "tour.yaml").wantExit(t, 0)
	}

	wantContains(t, in("verifier", "-o", "suite/verifier.html").wantExit(t, 2).stderr, "cannot vouch for itself")
	wantContains(t, in("verifier", "-o", "ci.pem").wantExit(t, 2).stderr, "end it in .html")
	wantContains(t, in("verifier", "--trust", "ci.pem").wantExit(t, 2).stderr, "is a private key")
	wantContains(t, in("verifier", "suite.zip").wantExit(t, 2).stderr, "takes no proof")
}

func TestTheVerifierTrustsTheDefaultKeyOnlyIfNoneIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	in := func(args ...string) result {
		return call{args: args, dir: dir, env: []string{"HOME=" + dir, "XDG_CONFIG_HOME=" + dir}}.run(t).wantExit(t, 0)
	}
	wantContains(t, in("verifier").stderr, "trusts no key")
	in("key")
	own := in("verifier").stdout
	wantContains(t, own, "trusts the key")
	in("key", "--new", "ci.pem")
	if named := in("verifier", "--trust", "ci.pub").stdout; named == own || strings.Count(named, "trusts the key") != 1 {
		t.Errorf("with --trust:\n%s\nwithout:\n%s", named, own)
	}
}
