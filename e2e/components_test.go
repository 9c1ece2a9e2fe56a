//go:build components

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"browserproof/internal/show/console"
	"browserproof/schema"
)

const (
	componentLibraries = "../.cache/components/node_modules"
	// A claim that passes ends as soon as it can, so its timeout costs nothing.
	trueClaimTimeout = 15 * time.Second
	// maxWrongPercent is the share of the true claims that may fail or be warned of.
	maxWrongPercent = 2
)

var (
	falseClaimTimeout = flag.Duration("false-timeout", 3*time.Second, "the timeout of a claim that need not pass")
	measuredBinary    = flag.String("binary", "", "the absolute path of another browserproof to judge the claims")
)

// An outcome compares the product's verdict with a claim's label.
type outcome string

const (
	judgedRightly   outcome = "right"
	falsePass       outcome = "false pass"
	falseAlarm      outcome = "false alarm"
	needlessWarning outcome = "needless warning"
	// A claim is notJudged if it need not pass and the proof failed before it came to it, which shows nothing.
	notJudged outcome = "not judged"
)

func TestComponents(t *testing.T) {
	claims := chosenClaims(t)
	if len(claims) == 0 {
		t.Fatal("-run chose no claim")
	}
	suite := proveClaims(t, claims)
	labels, outcomes := map[claimLabel]int{}, map[outcome]int{}
	for _, claim := range claims {
		report := readReport(t, suite.evidence(t, claim.file()))
		got := outcomeOf(claim.label, report)
		labels[claim.label]++
		outcomes[got]++
		if got != judgedRightly {
			t.Logf("%s: %s\n%s", got, claim, productMessage(report))
		}
	}
	t.Logf("%d claims: %d true, %d false, %d true but cannot be told", len(claims), labels[trueClaim], labels[falseClaim], labels[untoldClaim])
	t.Logf("false passes: %d, false alarms: %d, needless warnings: %d, not judged: %d",
		outcomes[falsePass], outcomes[falseAlarm], outcomes[needlessWarning], outcomes[notJudged])
	if outcomes[falsePass] > 0 {
		t.Error("no false claim may pass")
	}
	if wrong := outcomes[falseAlarm] + outcomes[needlessWarning]; 100*wrong > maxWrongPercent*labels[trueClaim] {
		t.Errorf("%d of %d true claims did not pass cleanly, which is more than %d%%", wrong, labels[trueClaim], maxWrongPercent)
	}
	if outcomes[notJudged] > 0 {
		t.Error("some claims were not judged\non a busy machine, raise -false-timeout")
	}
}

// chosenClaims enters a subtest for each page and claim, only to learn which of them -run picks.
// The limit on wrong verdicts is a share of all, so no claim passes or fails alone.
func chosenClaims(t *testing.T) (chosen []componentClaim) {
	for _, claims := range loadComponentClaims(t) {
		t.Run(claims[0].page, func(t *testing.T) {
			for _, claim := range claims {
				t.Run(claim.name, func(*testing.T) { chosen = append(chosen, claim) })
			}
		})
	}
	return chosen
}

// proveClaims runs one suite with a spec for each claim.
func proveClaims(t *testing.T, claims []componentClaim) *verdictSuite {
	origin, dir, suite := serveComponents(t), t.TempDir(), new(verdictSuite)
	for _, claim := range claims {
		timeout := *falseClaimTimeout
		if claim.label == trueClaim {
			timeout = trueClaimTimeout
		}
		must(t, os.WriteFile(filepath.Join(dir, claim.file()), []byte(claim.spec(origin, timeout)), 0o644))
		suite.files = append(suite.files, claim.file())
	}
	built := binary
	defer func() { binary = built }()
	binary = cmp.Or(*measuredBinary, built)
	suite.run(t, dir, "--strict", fmt.Sprint("--jobs=", 2*runtime.GOMAXPROCS(0)))
	return suite
}

// serveComponents returns the origin of the pages. Their policy lets them load nothing from any other.
func serveComponents(t *testing.T) string {
	if _, err := os.Stat(componentLibraries); err != nil {
		t.Fatalf("%v\nrun: make test-components", err)
	}
	files := http.NewServeMux()
	files.Handle("/", http.FileServer(http.Dir(componentPages)))
	files.Handle("/lib/", http.StripPrefix("/lib", http.FileServer(http.Dir(componentLibraries))))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func outcomeOf(label claimLabel, report schema.Report) outcome {
	reached := reachedClaim(report)
	switch {
	case label == falseClaim && report.Passed:
		return falsePass
	case label != trueClaim && !reached:
		return notJudged
	case label != trueClaim || report.Passed:
		return judgedRightly
	case reached && report.Assertions[1].Passed && len(report.Warnings) > 0:
		return needlessWarning
	}
	return falseAlarm
}

// reachedClaim reports whether the steps worked and the page was drawn, which the first assertion shows.
func reachedClaim(report schema.Report) bool {
	for _, step := range report.Steps {
		if step.Error != "" {
			return false
		}
	}
	return report.Error == "" && len(report.Assertions) == 2 && report.Assertions[0].Passed
}

func productMessage(report schema.Report) string {
	lines := []string{report.Error, console.Failures(&report)}
	if reachedClaim(report) && report.Assertions[1].Passed {
		lines = append(lines, "found: "+report.Assertions[1].Actual)
	}
	for _, warning := range report.Warnings {
		lines = append(lines, "warning "+warning.Code+": "+warning.Message)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
