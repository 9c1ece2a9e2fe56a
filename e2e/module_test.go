package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const outsideTest = `package shop

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"browserproof"
	"browserproof/proof"
	"browserproof/schema"
)

func TestCheckout(t *testing.T) {
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><h1>Order confirmed</h1><p hidden>Refunded</p>")
	}))
	defer shop.Close()
	prove := func(text string, timeoutMs int) (*browserproof.Result, error) {
		claim := fmt.Sprintf("{%q: %q, %q: %d, %q: [{%q: %q, %q: %q}]}", "url", shop.URL, "timeoutMs", timeoutMs, "assertions", "type", "text", "value", text)
		spec, err := schema.Parse([]byte(claim), "", schema.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		return browserproof.Prove(t.Context(), spec, browserproof.Options{Out: text, Nonce: "7"})
	}
	result, err := prove("confirmed", 20000)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := browserproof.Verify(result.Dir, proof.VerifyOptions{Require: proof.Requirements{Nonce: "7"}}); err != nil {
		t.Error(err)
	}
	if _, err := browserproof.Verify(result.Dir, proof.VerifyOptions{Require: proof.Requirements{Nonce: "8"}}); !errors.Is(err, browserproof.ErrNotAuthentic) {
		t.Errorf("another nonce: %v", err)
	}
	if _, err := prove("Refunded", 4000); !errors.Is(err, browserproof.ErrNotProved) || !strings.Contains(err.Error(), "not seen") {
		t.Errorf("hidden text: %v", err)
	}
}
`

func TestAnotherModuleProvesInsideAGoTest(t *testing.T) {
	t.Parallel()
	checkout, err := filepath.Abs("..")
	must(t, err)
	ourModule, err := os.ReadFile("../go.mod")
	must(t, err)
	sums, err := os.ReadFile("../go.sum")
	must(t, err)
	// With the same requirements as ours, the module needs nothing that is not already downloaded.
	module := strings.Replace(string(ourModule), "module browserproof", "module shop", 1) +
		"\nrequire browserproof v0.0.0\nreplace browserproof => " + strconv.Quote(checkout) + "\n"
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": module, "go.sum": string(sums), "shop_test.go": outsideTest} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	test := exec.CommandContext(t.Context(), "go", "test", "-trimpath", "-vet=off", "-count=1", ".")
	test.Dir, test.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	if out, err := test.CombinedOutput(); err != nil {
		t.Fatalf("go test: %v\n%s", err, out)
	}
	call{args: []string{"verify", "confirmed", "--nonce", "7"}, dir: dir}.run(t).wantExit(t, 0)
}
