package proof

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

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
	return must(sign.NewSigner(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))))
}

func trusting(s *Signer) VerifyOptions { return VerifyOptions{Trust: []*PublicKey{s.PublicKey()}} }

func freshHome(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	return filepath.Join(must(os.UserConfigDir()), "browserproof")
}

// sample returns a passing report and its files, all of which depend on label.
func sample(label string, edits ...func(*schema.Report)) (*schema.Report, map[string][]byte) {
	files := map[string][]byte{layout.HTMLFile: []byte("<p>" + label)}
	report := &schema.Report{FormatVersion: 1, Verdict: schema.VerdictPassed, Passed: true, Name: label, ScreenshotPath: "final.png"}
	for _, name := range []string{"final.png", "pictures/step-1.png", "pictures/" + label + ".png"} {
		files[name] = []byte(label + name)
		report.Pictures = append(report.Pictures, schema.Picture{Path: name, SHA256: layout.DigestOf(files[name])})
	}
	report.ScreenshotSHA256 = layout.DigestOf(files["final.png"])
	report.Spec = []byte(`{"url": "https://shop.test/", "assertions": [{"type": "title", "equals": "Shop"}]}`)
	report.Assertions = []schema.Result{{Status: schema.StatusPassed, Passed: true, Observation: schema.Observation{Text: new("Shop")}}}
	for _, edit := range edits {
		edit(report)
	}
	files[layout.ReportFile] = must(json.Marshal(report))
	return report, files
}

// writeProof leaves the proof unsigned if signer is nil.
func writeProof(dir, label string, signer *Signer, edits ...func(*schema.Report)) {
	report, files := sample(label, edits...)
	f := must(Begin(dir))
	for name, data := range files {
		noError(f.Write(name, data))
	}
	if signer != nil {
		noError(f.Seal(context.Background(), report, signer))
	}
	noError(f.Close())
}

func put(dir, name, content string) string {
	name = filepath.Join(dir, name)
	noError(os.MkdirAll(filepath.Dir(name), 0o777))
	noError(os.WriteFile(name, []byte(content), 0o600))
	return name
}

func filesIn(dir string) (names []string) {
	noError(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func variables(values map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		value, ok := values[name]
		return value, ok
	}
}
