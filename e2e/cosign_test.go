//go:build apps || sigstore

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// cosign runs the real program in dir. A proxy that is not there keeps it from public Sigstore.
func cosign(t *testing.T, dir string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "cosign", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "HOME="+t.TempDir(), "HTTPS_PROXY=http://127.0.0.1:0", "NO_PROXY=", "no_proxy=", "COSIGN_PASSWORD=open sesame")
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatalf("%v\nrun this test through make, which installs cosign", err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), dir}
}

// cosignVerify checks one file of a proof, as docs/signing.md says to.
func cosignVerify(t *testing.T, evidence, file string, flags ...string) result {
	t.Helper()
	args := []string{"verify-blob-attestation", "--bundle", "proof.sigstore.json", "--type", "https://in-toto.io/attestation/test-result/v0.1"}
	return cosign(t, evidence, append(append(args, flags...), file)...)
}

func specToSign(t *testing.T) string {
	spec := writeSpec(t, `{"url": "./page.html", "assertions": [{"type": "text", "value": "Paid"}]}`)
	must(t, os.WriteFile(filepath.Join(filepath.Dir(spec), "page.html"), []byte("<!doctype html><title>Shop</title><h1>Paid</h1>"), 0o644))
	return spec
}

func TestAppCosignSharesKeysAndAcceptsProofs(t *testing.T) {
	t.Parallel()
	keys := t.TempDir()
	env := []string{"BROWSERPROOF_KEY_PASSWORD=open sesame"}
	cosign(t, keys, "generate-key-pair").wantExit(t, 0)
	ours := call{args: []string{"key", "--new", "ours.pem", "--encrypt"}, env: env, dir: keys}.run(t).wantExit(t, 0)
	wantContains(t, cosign(t, keys, "public-key", "--key", "ours.pem").wantExit(t, 0).stdout, ours.stdout)

	evidence := call{args: []string{"run", specToSign(t), "--key", filepath.Join(keys, "cosign.key")}, env: env}.run(t).wantExit(t, 0).evidence()
	public := filepath.Join(keys, "cosign.pub")
	browserproof(t, "verify", evidence, "--trust", public).wantExit(t, 0)
	for _, file := range []string{"report.json", "report.html", "final.png"} {
		cosignVerify(t, evidence, file, "--key", public, "--insecure-ignore-tlog").wantExit(t, 0)
	}
	cosignVerify(t, evidence, "final.png", "--key", filepath.Join(keys, "ours.pub"), "--insecure-ignore-tlog").wantExit(t, 1)
	must(t, os.WriteFile(filepath.Join(evidence, "final.png"), []byte("other"), 0o644))
	cosignVerify(t, evidence, "final.png", "--key", public, "--insecure-ignore-tlog").wantExit(t, 1)
}
