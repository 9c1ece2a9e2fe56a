package proof

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/proof/internal/layout"
	"browserproof/schema"
)

const journalFile, scratchFile = ".browserproof-unfinished", ".browserproof-scratch"

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got := filesIn(dir); !slices.Equal(got, want) {
		t.Errorf("the folder has %q, want %q", got, want)
	}
}

func TestRunReplacesOnlyTheEarlierProof(t *testing.T) {
	signer := testSigner()
	for name, earlier := range map[string]func(dir string){
		"signed":   func(dir string) { writeProof(dir, "old", signer) },
		"unsigned": func(dir string) { writeProof(dir, "old", nil) },
		"unsigned, with a picture that the report omits": func(dir string) {
			writeProof(dir, "old", nil, func(r *schema.Report) { r.Pictures = nil })
		},
		"with a damaged report": func(dir string) { writeProof(dir, "old", signer); put(dir, layout.ReportFile, "{") },
		"with a damaged bundle": func(dir string) { writeProof(dir, "old", signer); put(dir, layout.BundleFile, "{") },
		"killed": func(dir string) {
			running := t.TempDir()
			f := must(Begin(running))
			noError(f.Write("pictures/old.png", nil))
			noError(f.Write(layout.HTMLFile, nil))
			put(dir, scratchFile, "half")
			noError(os.CopyFS(dir, os.DirFS(running))) // A killed run leaves what it had before Close.
			noError(f.Close())
		},
		"of the TypeScript tool": func(dir string) {
			put(dir, layout.ReportFile, `{"finalUrl": "", "screenshotPath": "/work/out/final.png", "screenshotSha256": "ab"}`)
			put(dir, "final.png", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			earlier(dir)
			put(dir, "notes.txt", "mine")
			put(dir, "pictures/mine.png", "mine")
			noError(must(Begin(dir)).Close())
			wantFiles(t, dir, "notes.txt", "pictures/mine.png")
		})
	}
}

func TestProofHoldsOnlyItsFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "prövé d'été")
	writeProof(dir, "a", nil)
	wantFiles(t, dir, "final.png", "pictures/a.png", "pictures/step-1.png", layout.HTMLFile, layout.ReportFile)
	writeProof(dir, "b", testSigner())
	wantFiles(t, dir, "final.png", "pictures/b.png", "pictures/step-1.png", layout.BundleFile, layout.HTMLFile, layout.ReportFile)
}

func TestNamesAndLinksLeadNowhere(t *testing.T) {
	top := t.TempDir()
	dir, outside := filepath.Join(top, "out"), put(top, "keep.png", "mine")
	writeProof(dir, "old", nil, func(r *schema.Report) {
		r.Pictures = append(r.Pictures, schema.Picture{Path: "../keep.png"}, schema.Picture{Path: outside},
			schema.Picture{Path: "pictures/../notes.txt"}, schema.Picture{Path: "notes.txt"})
	})
	put(dir, "notes.txt", "mine")
	noError(os.Remove(filepath.Join(dir, "final.png")))
	for _, name := range []string{"final.png", journalFile, scratchFile} {
		noError(os.Symlink(outside, filepath.Join(dir, name)))
	}
	f := must(Begin(dir))
	for _, name := range []string{"../keep.png", "pictures/../../keep.png", `pictures/..\x.png`, layout.BundleFile, ""} {
		wantError(t, f.Write(name, nil), "cannot be written")
	}
	noError(f.Close())
	wantFiles(t, top, "keep.png", "out/notes.txt")
	if got := string(must(os.ReadFile(outside))); got != "mine" {
		t.Errorf("the file outside holds %q", got)
	}
	noError(os.Symlink(top, filepath.Join(dir, layout.PicturesDir)))
	_, err := Begin(dir)
	wantError(t, err, "is in the way")
}

func TestUsersFilesAreNotOverwritten(t *testing.T) {
	for _, name := range []string{layout.ReportFile, layout.HTMLFile, "final.png"} {
		dir := t.TempDir()
		put(dir, name, `{"tests": 3}`)
		_, err := Begin(dir)
		wantError(t, err, name+" is in the way")
		wantFiles(t, dir, name)
	}
	dir := t.TempDir()
	put(dir, "pictures/a.png", "mine")
	f := must(Begin(dir))
	wantError(t, f.Write("pictures/a.png", nil), "is in the way")
	noError(f.Close())
	noError(must(Begin(dir)).Close())
	wantFiles(t, dir, "pictures/a.png")
	_, err := Begin(filepath.Join(dir, "pictures", "a.png"))
	wantError(t, err, "cannot write evidence")
}

func TestSecondRunIsRefused(t *testing.T) {
	dir := t.TempDir()
	first := must(Begin(dir))
	noError(first.Write("final.png", nil))
	_, err := Begin(dir + "/.")
	wantError(t, err, "another run")
	wantFiles(t, dir, journalFile, "final.png")
	noError(first.Close())
	noError(first.Close())
	noError(must(Begin(dir)).Close())
}

func TestSealSignsTheLastWriteOfAWholeProof(t *testing.T) {
	dir, signer := t.TempDir(), testSigner()
	report, files := sample("a")
	f := must(Begin(dir))
	defer func() { noError(f.Close()) }()
	wantError(t, f.Seal(t.Context(), report, signer), "report.json belongs to the proof")
	for name := range files {
		noError(f.Write(name, []byte("draft")))
	}
	wantError(t, f.Seal(t.Context(), report, signer), "final.png is not the picture")
	for name, data := range files {
		noError(f.Write(name, data))
		if must(Verify(dir, trusting(signer))).Authentic {
			t.Fatal("authentic before the seal")
		}
	}
	noError(f.Seal(t.Context(), report, signer))
	wantError(t, f.Write(layout.HTMLFile, nil), "is finished")
	if v := must(Verify(dir, trusting(signer))); !v.Passed || len(v.Unsigned) > 0 || v.Signer != signer.PublicKey().Fingerprint() {
		t.Errorf("got %+v", v)
	}
}
