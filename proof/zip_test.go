package proof

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"browserproof/proof/internal/layout"
)

func packed(dir string) []byte {
	var data bytes.Buffer
	noError(Pack(dir, &data))
	return data.Bytes()
}

// zipOf compresses files with data descriptors, and adds empty entries.
func zipOf(files fstest.MapFS, rename func(string) string, extra ...zip.FileHeader) string {
	var data strings.Builder
	w := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(w.Create(rename(name))).Write(files[name].Data))
	}
	for _, header := range extra {
		must(w.CreateRaw(&header))
	}
	noError(w.Close())
	return data.String()
}

func TestPackHoldsTheProofAlone(t *testing.T) {
	for _, signer := range []*Signer{testSigner(), nil} {
		dir := t.TempDir()
		writeProof(dir, "a", signer)
		first, names := packed(dir), filesIn(dir)
		if got := must(zip.NewReader(bytes.NewReader(first), int64(len(first)))).File; len(got) != len(names) {
			t.Errorf("%d entries for %q", len(got), names)
		}
		put(dir, "notes.txt", "private")
		noError(os.Chtimes(filepath.Join(dir, layout.HTMLFile), time.Time{}, time.Unix(1e9, 0)))
		if !bytes.Equal(first, packed(dir)) {
			t.Error("the same proof gave another zip")
		}
		put(dir, "final.png", "other")
		if err := Pack(dir, io.Discard); !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v", err)
		}
	}
}

func TestReadFileChecksAgain(t *testing.T) {
	dir, signer := t.TempDir(), testSigner()
	writeProof(dir, "a", signer)
	v := must(Verify(dir, trusting(signer)))
	for name, want := range map[string]string{layout.HTMLFile: "was changed", "notes.txt": "not a signed file"} {
		put(dir, name, "other")
		_, err := v.ReadFile(name)
		wantError(t, err, want)
	}
}
