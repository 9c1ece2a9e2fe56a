package sign

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	noError(err)
	return value
}

func noError(err error) {
	if err != nil {
		panic(err)
	}
}

func testSigner() *Signer {
	return must(NewSigner(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))
}

func put(dir, name, content string) string {
	name = filepath.Join(dir, name)
	noError(os.MkdirAll(filepath.Dir(name), 0o777))
	noError(os.WriteFile(name, []byte(content), 0o600))
	return name
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}
