package browserproof

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/proof"
	"browserproof/schema"
)

// TestMain keeps the examples from signing with the user's own key.
func TestMain(m *testing.M) {
	config, err := os.MkdirTemp("", "browserproof-config")
	if err = errors.Join(err, os.Setenv("XDG_CONFIG_HOME", config)); err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(config) }()
	m.Run()
}

func parse(t *testing.T, url string) *schema.Spec {
	t.Helper()
	spec, err := schema.Parse([]byte(`{`+url+`"assertions": [{"type": "text", "value": "Paid"}]}`), "", schema.LoadOptions{URLOptional: true})
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestBadArgumentsLeaveNoEvidence(t *testing.T) {
	t.Chdir(t.TempDir())
	spec := parse(t, `"url": "http://127.0.0.1/", `)
	for _, c := range []struct {
		want    string
		spec    *schema.Spec
		tab     *Tab
		options Options
	}{
		{"was not loaded", nil, nil, Options{}},
		{"was not loaded", &schema.Spec{URL: spec.URL}, nil, Options{}},
		{"has no url", parse(t, ""), nil, Options{}},
		{"contradict", spec, nil, Options{NoSign: true, Signer: new(proof.Signer)}},
		{"not a ws://", spec, nil, Options{WSEndpoint: "server"}},
		{"--storage-state", spec, nil, Options{StorageState: "absent.json"}},
		{"--cdp does not work in Firefox", parse(t, `"browser": "firefox", `), &Tab{Endpoint: t.TempDir()}, Options{}},
		{"--ws-endpoint does not work in Firefox", spec, nil, Options{WSEndpoint: "ws://127.0.0.1:1", Browser: "firefox"}},
		{`load it with LoadOptions{Browser: "firefox"}`, parse(t, `"url": "http://127.0.0.1/", "matrix": {"browser": ["chromium"]}, `), nil, Options{Browser: "firefox"}},
		{`--cdp ""`, spec, &Tab{}, Options{}},
		{"--headed does not go", spec, &Tab{Endpoint: t.TempDir()}, Options{Headed: true}},
	} {
		var result *Result
		var err error
		if c.tab != nil {
			result, err = ProveTab(t.Context(), c.spec, *c.tab, c.options)
		} else {
			result, err = Prove(t.Context(), c.spec, c.options)
		}
		if left, _ := os.ReadDir("."); result != nil || err == nil || !strings.Contains(err.Error(), c.want) || len(left) > 0 {
			t.Errorf("got %v, %v and the files %v; want only the error %q", result, err, left, c.want)
		}
	}
}

func TestARunWithNoVerdictIsAnErrorAndStillSigned(t *testing.T) {
	t.Chdir(t.TempDir())
	result, err := Prove(t.Context(), parse(t, `"url": "http://127.0.0.1/", `), Options{Browser: filepath.Join(t.TempDir(), "absent")})
	if !errors.Is(err, ErrCannotCheck) || errors.Is(err, ErrNotProved) || result == nil || result.Dir != "browserproof-artifacts" {
		t.Fatalf("got %+v, %v", result, err)
	}
	if from := result.Report.ClaimFrom; from != "" {
		t.Errorf("a spec that came from no file is said to come from %q", from)
	}
	if v, err := Verify(result.Dir, proof.VerifyOptions{}); !errors.Is(err, ErrNotProved) || !v.Authentic {
		t.Errorf("got %+v, %v; want authentic evidence that is not a pass", v, err)
	}
}
