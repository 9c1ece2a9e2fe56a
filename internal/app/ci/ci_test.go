package ci

import (
	"strings"
	"testing"

	"browserproof/schema"
)

func failures(n int, reasons ...schema.Reason) *schema.Summary {
	s := &schema.Summary{Plan: schema.Plan{Specs: n}}
	for range n {
		s.Specs = append(s.Specs, schema.Entry{File: "a,b:c%.json", Attempts: []schema.Attempt{{Verdict: schema.VerdictFailed, Reasons: reasons}}})
	}
	s.Conclude()
	return s
}

func TestAnnotations(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", "")
	var out strings.Builder
	Annotate(&out, failures(1, schema.Reason{Line: 3, Message: "100%0A\n::warning::##[error]"}))
	Annotate(&out, failures(1))
	const want = `::error file=a%2Cb%3Ac%25.json,line=3,title=browserproof::100%250A%0A\::warning::##\[error]
::error file=a%2Cb%3Ac%25.json,title=browserproof::it did not pass; its report says why
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestStepSummaryStaysUnderGitHubsLimit(t *testing.T) {
	text := markdown(failures(1000, schema.Reason{Message: strings.Repeat("\x00", 1000)}))
	if len(text) >= 1<<20 || !strings.HasSuffix(text, "which index.html lists\n") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-40:])
	}
}
