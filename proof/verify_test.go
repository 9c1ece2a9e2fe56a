package proof

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"browserproof/proof/internal/layout"
)

func inMemory(label string, signer *Signer, t *testing.T) fstest.MapFS {
	dir, files := t.TempDir(), fstest.MapFS{}
	writeProof(dir, label, signer)
	for _, name := range filesIn(dir) {
		files[name] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join(dir, name)))}
	}
	return files
}

func TestDefaultKeyIsTrustedOnlyWhenNoneIsNamed(t *testing.T) {
	config, dir, stranger := freshHome(t), t.TempDir(), testSigner()
	writeProof(dir, "a", stranger)
	put(dir, "key.pub", stranger.PublicKey().PEM())
	if v := must(Verify(dir, VerifyOptions{})); v.Authentic || v.Problems[0].Code != "untrusted" {
		t.Errorf("a stranger's proof: got %+v", v)
	}
	if _, err := os.Stat(config); err == nil {
		t.Error("verifying made a key")
	}
	own := must(DefaultSigner())
	writeProof(dir, "a", own)
	both := VerifyOptions{Trust: []*PublicKey{stranger.PublicKey(), own.PublicKey()}}
	for i, options := range []VerifyOptions{{}, both, trusting(stranger)} {
		if v := must(Verify(dir, options)); v.Authentic != (i < 2) {
			t.Errorf("options %d: got %+v", i, v)
		}
	}
}

func TestLinksAreNotEvidence(t *testing.T) {
	for _, name := range []string{"final.png", layout.PicturesDir, layout.BundleFile} {
		dir, signer := t.TempDir(), testSigner()
		writeProof(dir, "a", signer)
		noError(os.Rename(filepath.Join(dir, name), filepath.Join(dir, "moved")))
		noError(os.Symlink("moved", filepath.Join(dir, name)))
		if v := must(Verify(dir, trusting(signer))); v.Authentic {
			t.Errorf("%s as a link is authentic", name)
		}
	}
}
