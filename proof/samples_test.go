package proof

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"browserproof/proof/internal/layout"
	"browserproof/schema"
)

func TestKeptProofsOfFormat1(t *testing.T) {
	t.Chdir("testdata/format1")
	options := VerifyOptions{Trust: []*PublicKey{must(LoadPublicKey("signer.pub"))}}
	for name, withheld := range map[string]int{"passed": 1, "failed": 0} {
		options.Require = Requirements{Spec: name + ".json", Env: variables(nil), Nonce: "sample-nonce", Commit: "0123456"}
		v := must(Verify(name+".zip", options))
		if !v.Authentic || v.Passed != (name == "passed") {
			t.Fatalf("%s: got %+v", name, v)
		}
		if j := v.Judgement; j.Rejudged != 1 || j.Withheld != withheld || len(j.Differences) > 0 {
			t.Errorf("%s: got %+v", name, j)
		}
		if v.Passed != strings.Contains(strings.Join(v.Assumed, "\n"), "withholds a secret in steps[0].value") {
			t.Errorf("%s: assumed %q", name, v.Assumed)
		}
		if !bytes.Equal(packed(name+".zip"), must(os.ReadFile(name+".zip"))) {
			t.Errorf("%s packs to other bytes than it once did", name)
		}
	}
}

const samples = "testdata/compatible/"

func TestKeptProofsVerifyAsTheyDid(t *testing.T) {
	var cases []struct {
		Proof, Trust string
		Strict       bool
		Want         Verification
	}
	noError(json.Unmarshal(must(os.ReadFile(samples+"verified.json")), &cases))
	for _, c := range cases {
		options := VerifyOptions{Trust: []*PublicKey{must(LoadPublicKey("testdata/" + c.Trust))}, Strict: c.Strict}
		got := must(Verify("testdata/"+c.Proof, options))
		if diff := cmp.Diff(c.Want, *got, cmpopts.IgnoreUnexported(c.Want), cmpopts.IgnoreFields(c.Want, "Report", "Summary", "Custody")); diff != "" {
			t.Errorf("%s with %s, strict %t (-then +now):\n%s", c.Proof, c.Trust, c.Strict, diff)
		}
	}
}

func TestKeptSpecsLoadAsTheyDid(t *testing.T) {
	env := variables(map[string]string{"SIZE": "L", "TOKEN": "sample-token"})
	dir := filepath.ToSlash(must(filepath.Abs(samples)))
	var want schema.Spec
	noError(json.Unmarshal(bytes.ReplaceAll(must(os.ReadFile(samples+"loaded.json")), []byte("DIR"), []byte(dir)), &want))
	// loaded.json has only what a spec encodes to, and is the same for both files.
	options := cmp.Options{
		cmp.Transformer("slashes", filepath.ToSlash),
		cmpopts.IgnoreTypes(schema.Source{}),
		cmpopts.IgnoreFields(want, "File", "Written", "Sources"),
		cmpopts.IgnoreFields(schema.Assertion{}, "BaselineFile", "BaselineSHA256"),
	}
	for _, name := range []string{"every.json", "every.yaml"} {
		got := must(schema.Load(samples+name, schema.LoadOptions{BaseURL: "http://shop.test", Env: env}))
		if diff := cmp.Diff(want, *got, options); diff != "" {
			t.Errorf("%s (-then +now):\n%s", name, diff)
		}
		required := VerifyOptions{Trust: []*PublicKey{must(LoadPublicKey(samples + "key.pub"))}, Require: Requirements{Spec: samples + name, Env: env}}
		if v := must(Verify(samples+"every.zip", required)); !v.Passed {
			t.Errorf("the kept proof no longer proves %s: %+v", name, v.Problems)
		}
	}
}

// signedPayload returns what a bundle signs. The signature itself differs each time.
func signedPayload(bundle []byte) any {
	var b struct{ DSSEEnvelope struct{ Payload []byte } }
	noError(json.Unmarshal(bundle, &b))
	return decodeJSON(b.DSSEEnvelope.Payload)
}

func TestKeptKeySignsAsItDid(t *testing.T) {
	signer := must(LoadSigner(samples + "key.pem"))
	options := VerifyOptions{Trust: []*PublicKey{must(LoadPublicKey(samples + "key.pub"))}}
	for _, name := range []string{"every.zip", "warned.zip", "strict.zip", "suite.zip"} {
		then, dir := must(Verify(samples+name, options)), t.TempDir()
		f := must(Begin(dir))
		for _, file := range then.Files {
			if !strings.HasPrefix(file, "proofs/") {
				noError(f.Write(file, must(then.ReadFile(file))))
			}
		}
		if then.Summary != nil {
			noError(f.Adopt(then))
			noError(f.SealSuite(t.Context(), then.Summary, signer))
		} else {
			noError(f.Seal(t.Context(), then.Report, signer))
		}
		noError(f.Close())
		if now := must(Verify(dir, options)); !now.Authentic || now.Passed != then.Passed {
			t.Errorf("%s, signed again: got %+v", name, now)
		}
		old, again := unzipped(samples + name)[layout.BundleFile].Data, must(os.ReadFile(filepath.Join(dir, layout.BundleFile)))
		if diff := cmp.Diff(signedPayload(old), signedPayload(again)); diff != "" {
			t.Errorf("%s is signed with another statement (-then +now):\n%s", name, diff)
		}
	}
}

func TestProofsOfTheFirstRulesAreJudgedByThem(t *testing.T) {
	t.Chdir("testdata/rules1")
	options := VerifyOptions{Trust: []*PublicKey{must(LoadPublicKey("../compatible/key.pub"))}, Strict: true}
	for name, today := range map[string][]string{
		"results":  {`"/files/a/b" was recorded as passed, and is now failed`, `"couldn't" was recorded as passed`, "ARIA snapshot was recorded as passed"},
		"warnings": {`inside-number: text "5"`, "inside-number: request DELETE", "write-failed: POST"},
	} {
		options.Require = Requirements{Spec: name + ".yaml", OwnSteps: true}
		v := must(Verify(name+".zip", options))
		if !v.Passed || len(v.Judgement.Warnings) > 0 {
			t.Fatalf("%s: got %+v, %+v", name, v.Problems, v.Judgement)
		}
		for _, want := range today {
			if !strings.Contains(strings.Join(v.Judgement.Today, "\n"), want) {
				t.Errorf("%s: %q is not in %q", name, want, v.Judgement.Today)
			}
		}
	}
	options.Require = Requirements{Spec: "open.yaml"}
	if v := must(Verify("withheld.zip", options)); v.Authentic || v.Problems[0].Code != "wrong-spec" {
		t.Errorf("a withheld text proves an open claim: %+v", v)
	}
}
