package proof

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

func TestParallelFirstRunsShareOneKey(t *testing.T) {
	config := freshHome(t)
	var prints [16]string
	var group sync.WaitGroup
	for i := range prints {
		group.Go(func() { prints[i] = must(DefaultSigner()).PublicKey().Fingerprint() })
	}
	group.Wait()
	want := must(LoadPublicKey(filepath.Join(config, "key.pub"))).Fingerprint()
	for _, got := range prints {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if mode := must(os.Stat(filepath.Join(config, "key.pem"))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key has mode %v", mode)
	}
	put(config, "key.pem", "damaged")
	_, err := DefaultSigner()
	wantError(t, err, "holds no key")
}

func TestAnIdentityNeedsItsIssuerAndARoot(t *testing.T) {
	freshHome(t)
	dir := t.TempDir()
	writeProof(dir, "a", must(DefaultSigner()))
	for want, authorities := range map[string]Authorities{
		"give both":            {Identity: "ci@shop.test"},
		"without its issuer":   {Issuer: "https://issuer.test"},
		"--fetch-trusted-root": {Identity: "ci@shop.test", Issuer: "https://issuer.test"},
	} {
		_, err := Verify(dir, VerifyOptions{Authorities: authorities})
		wantError(t, err, want)
	}
	root := must(LoadTrustedRoot(put(t.TempDir(), "root.json", "\ufeff"+`{"mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1"}`)))
	if v := must(Verify(dir, VerifyOptions{Authorities: Authorities{Identity: "ci@shop.test", Issuer: "https://issuer.test", TrustedRoot: root}})); v.Authentic {
		t.Error("the default key was trusted, though an identity was named")
	}
}
