package sign

import (
	"context"
	"strings"
	"testing"

	protorekor "github.com/sigstore/protobuf-specs/gen/pb-go/rekor/v1"

	"browserproof/proof/internal/layout"
)

// signKeyless returns a bundle, and whom to trust for it.
func signKeyless(t *testing.T, config, root string) ([]byte, Authorities, error) {
	token := func(context.Context) (string, error) { return "e30.eyJzdWIiOiJjaSJ9.c2ln", nil }
	signer := must(KeylessSigner(KeylessOptions{Token: token, SigningConfig: config, TrustedRoot: root}))
	claim := Statement{Files: layout.Digests{layout.ReportFile: layout.DigestOf([]byte("{}"))}, Result: "PASSED"}
	data, err := Attest(t.Context(), signer, claim, layout.ReportFile)
	return data, Authorities{Identity: testIdentity, Issuer: testIssuer, TrustedRoot: must(LoadTrustedRoot(root))}, err
}

// Public Sigstore's signing config names a version 1 log, so this is what --keyless does by default.
func TestKeylessWithRekorV1(t *testing.T) {
	config, root := startStandIns(t).files(t.TempDir())
	first, _, firstErr := signKeyless(t, config, root)
	data, trusted, err := signKeyless(t, config, root)
	if firstErr != nil || err != nil {
		t.Fatal(firstErr, err)
	}
	for _, signed := range [][]byte{first, data} {
		if s, problem := Verify(signed, nil, trusted); problem != nil || s.Identity != testIdentity || s.AttestedAt.IsZero() || s.Result != "PASSED" {
			t.Fatalf("got %+v and the problem %+v", s, problem)
		}
	}
	type entry = protorekor.TransparencyLogEntry
	logged := func(data []byte) *entry { return must(decodeBundle(data)).VerificationMaterial.TlogEntries[0] }
	if e := logged(data); e.KindVersion.Kind != "dsse" || e.InclusionPromise == nil || strings.Contains(string(e.CanonicalizedBody), `"envelope"`) {
		t.Errorf("got %v, want a version 1 entry that holds digests and not the statement", e)
	}
	for name, change := range map[string]func(*entry) *entry{
		"the entry of another signature": func(*entry) *entry { return logged(first) },
		"another time":                   func(e *entry) *entry { e.IntegratedTime++; return e },
		"another index":                  func(e *entry) *entry { e.LogIndex++; return e },
		"another promise":                func(e *entry) *entry { e.InclusionPromise = logged(first).InclusionPromise; return e },
		"another checkpoint":             func(e *entry) *entry { e.InclusionProof.Checkpoint = logged(first).InclusionProof.Checkpoint; return e },
		"a changed path to the root":     func(e *entry) *entry { e.InclusionProof.Hashes[0][0]++; return e },
		"no proof of inclusion":          func(e *entry) *entry { e.InclusionProof = nil; return e },
	} {
		b := must(decodeBundle(data))
		b.VerificationMaterial.TlogEntries[0] = change(logged(data))
		if _, problem := Verify(must(encodeBundle(b)), nil, trusted); problem == nil {
			t.Errorf("a bundle with %s verifies", name)
		}
	}
}

func TestARekorV1EntryWhoseAnswerWasLostIsFetched(t *testing.T) {
	s := startStandIns(t)
	s.loseAnswer = true
	config, root := s.files(t.TempDir())
	data, trusted, err := signKeyless(t, config, root)
	if err != nil {
		t.Fatal(err)
	}
	if _, problem := Verify(data, nil, trusted); problem != nil || len(s.entries) != 1 {
		t.Errorf("%d entries, and the problem %+v", len(s.entries), problem)
	}
}

func TestARekorV1ThatIsNotTrustedSignsNothing(t *testing.T) {
	s := startStandIns(t)
	config, root := s.files(t.TempDir())
	s.logKey = newKey()
	_, _, err := signKeyless(t, config, root)
	wantError(t, err, "would not verify")
}
