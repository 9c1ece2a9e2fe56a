package proof

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"browserproof/proof/internal/archive"
	"browserproof/proof/internal/check"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

func inMemory(label string, signer *Signer, t *testing.T) fstest.MapFS {
	dir, files := t.TempDir(), fstest.MapFS{}
	writeProof(dir, label, signer)
	for _, name := range filesIn(dir) {
		files[name] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join(dir, name)))}
	}
	return files
}

func TestDamageIsNeverAuthentic(t *testing.T) {
	noError(flag.Set("rapid.seed", "1"))
	noError(flag.Set("rapid.checks", "1000"))
	signer := testSigner()
	whole, other := inMemory("a", signer, t), inMemory("b", signer, t)
	if !must(check.VerifyFS(whole, trusting(signer))).Passed {
		t.Fatal("the undamaged proof does not pass")
	}
	names := rapid.SampledFrom(slices.Sorted(maps.Keys(whole)))
	rapid.Check(t, func(t *rapid.T) {
		files, name := maps.Clone(whole), names.Draw(t, "file")
		second := names.Filter(func(s string) bool { return s != name }).Draw(t, "second")
		data := bytes.Clone(files[name].Data)
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		switch rapid.IntRange(0, 6).Draw(t, "damage") {
		case 0:
			data[at] ^= rapid.ByteMin(1).Draw(t, "bits")
			files[name] = &fstest.MapFile{Data: data}
		case 1:
			files[name] = &fstest.MapFile{Data: data[:at]}
		case 2:
			files[name] = &fstest.MapFile{Data: slices.Insert(data, at+1, rapid.SampledFrom([]byte(" \n0")).Draw(t, "byte"))}
		case 3:
			delete(files, name)
		case 4:
			files[name], files[second] = files[second], files[name]
		case 5:
			files[name] = files[second]
		case 6:
			if files[name] = other[name]; files[name] == nil {
				files[name] = other["pictures/b.png"]
			}
		}
		var folder fs.FS = files
		if rapid.Bool().Draw(t, "zipped") {
			zipped := strings.NewReader(zipOf(files, strings.Clone))
			folder = must(archive.ReadZip(zipped, zipped.Size()))
		}
		if v := must(check.VerifyFS(folder, trusting(signer))); v.Authentic || v.Passed || v.Report != nil || len(v.Problems) == 0 {
			t.Fatalf("got %+v", v)
		}
	})
}

func TestEveryByteOfTheBundleCounts(t *testing.T) {
	signer := testSigner()
	files := inMemory("a", signer, t)
	data := files[layout.BundleFile].Data
	for i := range data {
		data[i] ^= 1
		if must(check.VerifyFS(files, trusting(signer))).Authentic {
			t.Errorf("authentic with byte %d changed: %s", i, data)
		}
		data[i] ^= 1
	}
}

func TestSignedButUnsound(t *testing.T) {
	signer := testSigner()
	place := []schema.Result{{Observation: schema.Observation{Matches: []schema.Match{{Place: &schema.Place{Picture: "pictures/x.png"}}}}}}
	for name, c := range map[string]struct {
		edit       func(*schema.Report)
		omit, code string
	}{
		"no report":       {omit: layout.ReportFile, code: "incomplete"},
		"no HTML":         {omit: layout.HTMLFile, code: "incomplete"},
		"no picture":      {omit: "pictures/a.png", code: "incomplete"},
		"no step picture": {edit: func(r *schema.Report) { r.Steps = []schema.StepResult{{Picture: "pictures/x.png"}} }, code: "incomplete"},
		"no close-up":     {edit: func(r *schema.Report) { r.Assertions = place }, code: "incomplete"},
		"other picture":   {edit: func(r *schema.Report) { r.ScreenshotSHA256 = layout.DigestOf(nil) }, code: "inconsistent"},
		"other result":    {edit: func(r *schema.Report) { r.Passed, r.Verdict = false, schema.VerdictFailed }, code: "inconsistent"},
		"other verdict":   {edit: func(r *schema.Report) { r.Verdict = schema.VerdictError }, code: "inconsistent"},
		"no format":       {edit: func(r *schema.Report) { r.FormatVersion = 0 }, code: "inconsistent"},
	} {
		if c.edit == nil {
			c.edit = func(*schema.Report) {}
		}
		_, contents := sample("a", c.edit)
		files, signed := fstest.MapFS{}, layout.Digests{}
		for name, data := range contents {
			files[name], signed[name] = &fstest.MapFile{Data: data}, layout.DigestOf(data)
		}
		delete(signed, c.omit)
		files[layout.BundleFile] = &fstest.MapFile{Data: must(sign.Attest(t.Context(), signer, sign.Statement{Files: signed, Result: "PASSED"}, "final.png"))}
		if v := must(check.VerifyFS(files, trusting(signer))); v.Authentic || v.Problems[0].Code != c.code {
			t.Errorf("%s: got %+v", name, v)
		}
	}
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

func TestNewerFormatIsNotCalledDamaged(t *testing.T) {
	dir, signer := t.TempDir(), testSigner()
	writeProof(dir, "a", signer, func(r *schema.Report) { r.FormatVersion++ })
	if _, err := Verify(dir, trusting(signer)); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
