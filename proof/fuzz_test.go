package proof

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"browserproof/assert"
	"browserproof/proof/internal/archive"
	"browserproof/proof/internal/check"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

// fuzzSigner is the same in each process that fuzzes, and so are its signatures.
var fuzzSigner = must(sign.NewSigner(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))

func unzipped(name string) fstest.MapFS {
	data := must(os.ReadFile(name))
	folder, files := must(archive.ReadZip(bytes.NewReader(data), int64(len(data)))), fstest.MapFS{}
	noError(fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = &fstest.MapFile{Data: must(fs.ReadFile(folder, name))}
		}
		return err
	}))
	return files
}

// signedWith returns files with other content under name, signed as the content would have it.
func signedWith(files fstest.MapFS, name string, content []byte) fstest.MapFS {
	files = maps.Clone(files)
	files[name] = &fstest.MapFile{Data: content}
	var report schema.Report
	_ = json.Unmarshal(content, &report) // A summary has its verdict in the same fields.
	claim := sign.Statement{Files: layout.Digests{}, Result: layout.ResultOf(&report)}
	for name, file := range files {
		if name != layout.BundleFile && !strings.HasPrefix(name, layout.ProofsDir+"/") {
			claim.Files[name] = layout.DigestOf(file.Data)
		}
	}
	files[layout.BundleFile] = &fstest.MapFile{Data: must(sign.Attest(context.Background(), fuzzSigner, claim, name))}
	return files
}

func smallProof(label string, edits ...func(*schema.Report)) fstest.MapFS {
	_, contents := sample(label, edits...)
	files := fstest.MapFS{}
	for name, data := range contents {
		files[name] = &fstest.MapFile{Data: data}
	}
	return signedWith(files, layout.ReportFile, contents[layout.ReportFile])
}

// smallSuite has a spec that passes at once, and one that passes on its second attempt.
func smallSuite() (fstest.MapFS, *schema.Summary) {
	files := fstest.MapFS{layout.IndexFile: {Data: []byte("<p>")}}
	attempt := func(label string, verdict schema.Verdict, title string) schema.Attempt {
		member, dir := smallProof(label, func(r *schema.Report) {
			r.Commit, r.Assertions[0].Observation.Text = "0123456", &title
			assert.Conclude(must(r.Claim()), r)
		}), path.Join(layout.ProofsDir, label)
		for name, file := range member {
			files[path.Join(dir, name)] = file
		}
		return schema.Attempt{Dir: dir, Verdict: verdict, ReportSHA256: layout.DigestOf(member[layout.ReportFile].Data), BundleSHA256: layout.DigestOf(member[layout.BundleFile].Data)}
	}
	summary := &schema.Summary{FormatVersion: 1, Commit: "0123456", Plan: schema.Plan{Specs: 2, SHA256: layout.DigestOf(nil)}, Specs: []schema.Entry{
		{File: "a.json", Attempts: []schema.Attempt{attempt("a", schema.VerdictPassed, "Shop")}},
		{File: "b.json", Attempts: []schema.Attempt{attempt("b", schema.VerdictFailed, "Down"), attempt("c", schema.VerdictPassed, "Shop")}},
	}}
	summary.Conclude()
	return signedWith(files, layout.SummaryFile, must(json.Marshal(summary))), summary
}

// verified fails the test unless the outcome is sound in itself. It returns nil for a newer format.
func verified(t *testing.T, folder fs.FS, options VerifyOptions) *Verification {
	v, err := check.VerifyFS(folder, options)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err != nil {
		t.Fatal(err)
	}
	if v.Authentic != (len(v.Problems) == 0) || v.Authentic != (v.Report != nil || v.Summary != nil) || v.Passed && !v.Authentic {
		t.Fatalf("got %+v", v)
	}
	return v
}

// wantPass fails the test unless a report's own observations make it a pass.
func wantPass(t *testing.T, content []byte) {
	var r schema.Report
	noError(json.Unmarshal(content, &r))
	spec := must(r.Claim())
	hold := func(assertions []schema.Assertion, results []schema.Result) {
		if len(results) != len(assertions) {
			t.Fatalf("passed with %d results for %d assertions", len(results), len(assertions))
		}
		for i, result := range results {
			// A comparison is judged by its pictures, which are the seed's, and not by its recorded figures.
			if o := result.Observation; !o.Withheld && o.Visual == nil {
				result = assert.Judge(assertions[i], result.Observation)
			}
			if result.Status != schema.StatusPassed || !result.Passed {
				t.Fatalf("passed with %+v", result)
			}
		}
	}
	hold(spec.Assertions, r.Assertions)
	steps := slices.Concat(spec.Setup, spec.Steps)
	if r.Error != "" || len(r.Steps) != len(steps) || !slices.ContainsFunc(spec.Assertions, func(a schema.Assertion) bool { return !a.Not }) && len(steps) == 0 {
		t.Fatalf("passed with %s", content)
	}
	for i, step := range r.Steps {
		if hold(steps[i].Assertions, step.Assertions); step.Status != schema.StatusPassed && step.Status != schema.StatusSkipped {
			t.Fatalf("passed with %+v", step)
		}
	}
}

func FuzzZip(f *testing.F) {
	files := smallProof("a")
	dir := f.TempDir()
	noError(os.CopyFS(dir, files))
	f.Add(packed(dir))
	f.Add([]byte(zipOf(files, func(s string) string { return "top/" + s })))
	f.Fuzz(func(t *testing.T, data []byte) {
		folder, err := archive.ReadZip(bytes.NewReader(data), int64(len(data)))
		if errors.Is(err, archive.ErrZip) {
			return
		} else if err != nil {
			t.Fatalf("damage is taken for bad usage: %v", err)
		}
		if v := verified(t, folder, trusting(fuzzSigner)); v.Authentic {
			for name, file := range files {
				if got, err := fs.ReadFile(folder, name); err != nil || !bytes.Equal(got, file.Data) {
					t.Fatalf("authentic with %s as %q, %v", name, got, err)
				}
			}
		}
	})
}

func FuzzBundle(f *testing.F) {
	whole := smallProof("a")
	signed := whole[layout.BundleFile].Data
	f.Add(signed, []byte{}, "")
	f.Add(signed, []byte{0, 7, 2, 0, 0}, `{"certificate":{"rawBytes":"MAA="}}`)
	f.Add(signed, []byte{0, 7, 2, 0, 0}, `{"publicKey":{`+regexp.MustCompile(`"hint":"[^"]+"`).FindString(string(signed))+`},"timestampVerificationData":{}}`)
	f.Add(signed, []byte{0, 4, 3, 0, 0}, "")
	f.Add(smallProof("b")[layout.BundleFile].Data, []byte{}, "")
	f.Fuzz(func(t *testing.T, data, edits []byte, text string) {
		if json.Valid(data) && len(edits) > 0 {
			data = mutateJSON(data, edits, text)
		}
		files := maps.Clone(whole)
		files[layout.BundleFile] = &fstest.MapFile{Data: data}
		_, _ = sign.UnverifiedStatement(data) // Pack and Begin read a bundle that nobody vouches for.
		// Anyone can add a timestamp to a key's signature, and verify then says so.
		if v := verified(t, files, trusting(fuzzSigner)); v.Authentic != bytes.Equal(data, signed) && !v.TimestampUnchecked {
			t.Fatalf("got %+v for %s", v, data)
		}
	})
}

func FuzzSignedReport(f *testing.F) {
	seeds := []fstest.MapFS{unzipped("testdata/everytype/proof.zip"), unzipped("testdata/format1/passed.zip"), unzipped("testdata/format1/failed.zip")}
	required := trusting(fuzzSigner)
	required.Require = Requirements{Spec: "testdata/everytype/spec.yaml", Env: variables(nil), Origins: []string{"http://127.0.0.1"}, Commit: "0123456"}
	for i, seed := range seeds {
		seed[layout.HTMLFile].Data = nil
		if v := must(check.VerifyFS(signedWith(seed, layout.ReportFile, seed[layout.ReportFile].Data), trusting(fuzzSigner))); !v.Authentic || v.Passed != (i < 2) {
			f.Fatalf("seed %d: got %+v", i, v)
		}
		f.Add(uint8(i), []byte{0, 40, 3, 0, 1}, "x")
	}
	f.Fuzz(func(t *testing.T, n uint8, edits []byte, text string) {
		seed := seeds[int(n)%len(seeds)]
		content := mutateJSON(seed[layout.ReportFile].Data, edits, text)
		files := signedWith(seed, layout.ReportFile, content)
		v := verified(t, files, trusting(fuzzSigner))
		if v == nil || !v.Authentic {
			return
		}
		if v.Passed {
			wantPass(t, content)
		}
		// The recorded inputs may keep the required spec from loading, which is an error.
		if other, err := check.VerifyFS(files, required); err == nil && other.Passed && !v.Passed {
			t.Fatal("requirements made it a pass")
		}
	})
}

func FuzzSignedSummary(f *testing.F) {
	suite, _ := smallSuite()
	if v := must(check.VerifyFS(suite, trusting(fuzzSigner))); !v.Passed {
		f.Fatalf("got %+v", v)
	}
	f.Add([]byte{0, 20, 3, 0, 1}, "x", true)
	f.Add([]byte{}, "", false)
	f.Fuzz(func(t *testing.T, edits []byte, text string, conclude bool) {
		content := mutateJSON(suite[layout.SummaryFile].Data, edits, text)
		if summary := new(schema.Summary); conclude && json.Unmarshal(content, summary) == nil {
			summary.Conclude()
			content = must(json.Marshal(summary))
		}
		v := verified(t, signedWith(suite, layout.SummaryFile, content), trusting(fuzzSigner))
		if v == nil || !v.Passed {
			return
		}
		s := v.Summary
		if s.FormatVersion != 1 || s.Error != "" || len(s.Specs) == 0 || s.Shard == nil && len(s.Specs) != s.Plan.Specs {
			t.Fatalf("passed with %s", content)
		}
		for _, entry := range s.Specs {
			wantPass(t, suite[path.Join(entry.Attempts[len(entry.Attempts)-1].Dir, layout.ReportFile)].Data)
		}
	})
}
