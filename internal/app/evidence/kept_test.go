package evidence

import (
	"os"
	"path/filepath"
	"testing"

	"browserproof/schema"
)

func TestLostEvidenceIsNoticed(t *testing.T) {
	whole, unsigned := schema.Attempt{Dir: "a", BundleSHA256: "1", Verdict: schema.VerdictError}, schema.Attempt{Dir: "a"}
	sealed := t.TempDir()
	if err := os.WriteFile(filepath.Join(sealed, "proof.sigstore.json"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		attempts     []schema.Attempt
		dir          string
		signed, kept bool
	}{
		"a page that was not reached": {[]schema.Attempt{whole}, sealed, true, true},
		"a retry that was written":    {[]schema.Attempt{{}, whole}, sealed, true, true},
		"no signature wanted":         {[]schema.Attempt{unsigned}, t.TempDir(), false, true},
		"not written":                 {[]schema.Attempt{{}}, sealed, false, false},
		"not signed":                  {[]schema.Attempt{unsigned}, sealed, true, false},
		"the summary not signed":      {[]schema.Attempt{whole}, t.TempDir(), true, false},
	} {
		if err := CheckSuiteKept(&schema.Summary{Specs: []schema.Entry{{Attempts: c.attempts}}}, c.dir, c.signed); (err == nil) != c.kept {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
