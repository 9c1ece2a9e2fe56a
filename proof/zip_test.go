package proof

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
	for name, file := range files {
		must(must(w.Create(rename(name))).Write(file.Data))
	}
	for _, header := range extra {
		must(w.CreateRaw(&header))
	}
	noError(w.Close())
	return data.String()
}

func TestZipsAsPeopleMakeThem(t *testing.T) {
	signer := testSigner()
	files, options := inMemory("a", signer, t), trusting(signer)
	options.Strict = true
	for maker, data := range map[string]string{
		"Finder": zipOf(files, func(s string) string { return "my proof/" + s },
			zip.FileHeader{Name: "my proof/"}, zip.FileHeader{Name: "my proof/.DS_Store"}, zip.FileHeader{Name: "__MACOSX/"}, zip.FileHeader{Name: "__MACOSX/my proof/._final.png"}),
		"Explorer": zipOf(files, func(s string) string { return "Pr\x81fung\\" + strings.ReplaceAll(s, "/", `\`) }, zip.FileHeader{Name: "Pr\x81fung\\pictures\\"}),
		"tar":      zipOf(files, func(s string) string { return "./" + s }, zip.FileHeader{Name: "./"}),
	} {
		v := must(Verify(put(t.TempDir(), "download", data), options))
		if !v.Passed || !bytes.Equal(must(v.ReadFile("pictures/a.png")), files["pictures/a.png"].Data) {
			t.Errorf("%s: got %+v", maker, v)
		}
	}
}

func TestUnsafeZipsAreRefused(t *testing.T) {
	signer := testSigner()
	files := inMemory("a", signer, t)
	link := zip.FileHeader{Name: "link"}
	link.SetMode(fs.ModeSymlink)
	zips := map[string]string{"cut short": zipOf(files, strings.Clone)[:500]}
	for _, extra := range []zip.FileHeader{
		{Name: "../a"}, {Name: `a\..\..\b`}, {Name: "/a"}, {Name: "C:a"}, {Name: "../"}, link,
		{Name: "report.html"}, {Name: "REPORT.html"}, {Name: "report.html. "}, {Name: "./report.html"}, {Name: "pictures"},
		{Name: "huge", UncompressedSize64: 1 << 30}, {Name: "encrypted", Flags: 1}, {Name: strings.Repeat("a/", 600) + "a"},
	} {
		zips[extra.Name] = zipOf(files, strings.Clone, extra)
	}
	for name, data := range zips {
		if v := must(Verify(put(t.TempDir(), "a.zip", data), trusting(signer))); v.Authentic || v.Problems[0].Code != "zip" {
			t.Errorf("%s: got %+v", name, v)
		}
	}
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
