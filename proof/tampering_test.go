package proof

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"browserproof/proof/internal/archive"
	"browserproof/proof/internal/check"
)

var summaryMutations = flag.Int("summary-mutations", 60, "how many changes to each kind of summary the tampering tests try")

// tamperings is the one table of evidence that was tampered with, and of its healthy twins. Both
// Verify and the page that the verifier command writes are tested on all of it.
var tamperings = map[string]func(*testing.T) []tampering{
	"damaged files":            damagedFiles,
	"damaged suites":           damagedSuites,
	"every byte of the bundle": changedBundleBytes,
	"edited bundles":           editedBundles,
	"signers":                  otherSigners,
	"kinds of key":             kindsOfKey,
	"signed but unsound":       unsoundProofs,
	"mutated reports":          mutatedReports,
	"mutated summaries":        mutatedSummaries,
	"forged scores":            forgedScores,
	"kept proofs":              keptProofs,
	"zips as people make them": remadeZips,
	"unsafe zips":              unsafeZips,
	"every byte of a zip":      changedZipBytes,
}

// What a tampering may want, besides the code of its first problem.
const (
	aPass    = "a pass"
	notAPass = "authentic, but not a pass"
	refused  = "not authentic, for whichever problem"
	newer    = "a newer format"
	// whatever is for generated evidence, on which Verify and the page only have to agree.
	whatever = "whatever Verify finds"
)

type tampering struct {
	name string
	// The evidence is files, which are tested as a folder and as a zip, or else a zip.
	files fstest.MapFS
	zip   string
	// trust is fuzzSigner's key unless it is set.
	trust *PublicKey
	want  string
	// unsigned are the files of authentic evidence that are no part of it.
	unsigned []string
	// page is how the page's status starts, where it is not what follows from Verify's result.
	page string
}

func (c tampering) key() *PublicKey { return cmp.Or(c.trust, fuzzSigner.PublicKey()) }

func (c tampering) zipped() string {
	if c.files == nil {
		return c.zip
	}
	return zipOf(c.files, strings.Clone)
}

// verifyZip returns nil for a newer format.
func (c tampering) verifyZip(t *testing.T, data string) *Verification {
	folder, err := archive.ReadZip(strings.NewReader(data), int64(len(data)))
	if errors.Is(err, archive.ErrZip) {
		return &Verification{Problems: []Problem{{Code: "zip", Message: err.Error()}}}
	}
	noError(err)
	return verified(t, folder, VerifyOptions{Trust: []*PublicKey{c.key()}})
}

func (c tampering) wantOf(t *testing.T, v *Verification) {
	t.Helper()
	var got []string
	switch {
	case v == nil:
		got = []string{newer}
	case v.Passed:
		got = []string{aPass}
	case v.Authentic:
		got = []string{notAPass}
	default:
		got = []string{refused, v.Problems[0].Code}
	}
	if c.want != whatever && (!slices.Contains(got, c.want) || v != nil && v.Authentic && !slices.Equal(v.Unsigned, c.unsigned)) {
		t.Errorf("%s: want %s, got %+v", c.name, c.want, v)
	}
}

func TestTampering(t *testing.T) {
	for name, cases := range tamperings {
		t.Run(name, func(t *testing.T) {
			for _, c := range cases(t) {
				if c.files != nil {
					c.wantOf(t, verified(t, c.files, VerifyOptions{Trust: []*PublicKey{c.key()}}))
				}
				c.wantOf(t, c.verifyZip(t, c.zipped()))
			}
		})
	}
}

func TestAZipOnDiskIsCheckedAndReadAgain(t *testing.T) {
	for _, c := range slices.Concat(remadeZips(t), unsafeZips(t)) {
		name := "a.zip"
		if c.want == aPass {
			name = "download"
		}
		v := must(Verify(put(t.TempDir(), name, c.zipped()), check.VerifyOptions{Trust: []*PublicKey{c.key()}, Strict: c.unsigned == nil}))
		if c.wantOf(t, v); v.Authentic && !bytes.Equal(must(v.ReadFile("pictures/a.png")), []byte("apictures/a.png")) {
			t.Errorf("%s gives another picture", c.name)
		}
	}
}

// with returns files with other content under name, or without that file if content is nil.
func with(files fstest.MapFS, name string, content []byte) fstest.MapFS {
	files = maps.Clone(files)
	if files[name] = (&fstest.MapFile{Data: content}); content == nil {
		delete(files, name)
	}
	return files
}

func flipped(data []byte, at int, bits byte) []byte {
	data = bytes.Clone(data)
	data[at] ^= bits
	return data
}
