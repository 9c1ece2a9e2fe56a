//go:build sigstore

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"browserproof/proof"
)

func TestSigstore(t *testing.T) {
	s := startSigstore(t)
	// Public Sigstore's signing config names version 1.
	for _, version := range []int{1, 2} {
		t.Run(fmt.Sprintf("Rekor v%d", version), func(t *testing.T) {
			s := s.withRekor(version)
			t.Run("keyless", s.testKeyless)
			t.Run("one signer for many proofs", s.testSharedSigner)
			t.Run("failures keep the evidence", s.testFailures)
		})
	}
	t.Run("a key with a timestamp", s.testTimestamp)
}

func (s sigstore) runKeyless(t *testing.T, root string, env ...string) result {
	return call{args: []string{"run", specToSign(t), "--keyless", "--signing-config", s.config(), "--trusted-root", root}, env: env}.run(t)
}

func (s sigstore) actions(secret string) []string {
	return []string{"ACTIONS_ID_TOKEN_REQUEST_URL=" + s.issuer.url + "/actions?api-version=2.0", "ACTIONS_ID_TOKEN_REQUEST_TOKEN=" + secret}
}

// edited returns a JSON file's content after an edit, spelled as a bundle must be.
func edited(t *testing.T, file string, edit func(map[string]any)) []byte {
	data, err := os.ReadFile(file)
	must(t, err)
	var value map[string]any
	must(t, json.Unmarshal(data, &value))
	edit(value)
	data, err = json.Marshal(value)
	must(t, err)
	return data
}

func (s sigstore) rootWithout(t *testing.T, part string) string {
	return s.save(t, "no-"+part+".json", edited(t, s.path("root.json"), func(root map[string]any) { delete(root, part) }))
}

func (s sigstore) testKeyless(t *testing.T) {
	root := s.path("root.json")
	run := s.runKeyless(t, root, s.actions("job-secret")...).wantExit(t, 0)
	wantContains(t, run.stderr, "can never be removed")
	evidence := run.evidence()
	verify := func(identity, issuer, root string) result {
		return browserproof(t, "verify", evidence, "--identity", identity, "--issuer", issuer, "--trusted-root", root)
	}
	said := verify(signerIdentity, s.issuer.url, root).wantExit(t, 0).stdout
	wantContains(t, said, "signed by "+signerIdentity)
	wantContains(t, said, "the timestamp authority "+timestampURL)

	wantContains(t, browserproof(t, "verify", evidence).wantExit(t, 4).stdout, "--identity")
	verify("ci@shop", s.issuer.url, root).wantExit(t, 4)
	verify(".*", s.issuer.url, root).wantExit(t, 4)
	verify(signerIdentity, "https://issuer.test", root).wantExit(t, 4)
	for _, part := range []string{"certificateAuthorities", "tlogs", "timestampAuthorities"} {
		verify(signerIdentity, s.issuer.url, s.rootWithout(t, part)).wantExit(t, 4)
	}
	otherCTLog := s.save(t, "other-ct.json", edited(t, root, func(root map[string]any) { root["ctlogs"] = root["tlogs"] }))
	wantContains(t, verify(signerIdentity, s.issuer.url, otherCTLog).wantExit(t, 4).stdout, "signed certificate timestamp")

	bundle := filepath.Join(evidence, "proof.sigstore.json")
	// Only version 1 gives a signed entry timestamp.
	if signed := edited(t, bundle, func(map[string]any) {}); strings.Contains(string(signed), "signedEntryTimestamp") != (s.rekor == 1) {
		t.Errorf("the entry is not of a version %d log: %s", s.rekor, signed)
	}
	t.Run("cosign", func(t *testing.T) {
		for identity, exit := range map[string]int{signerIdentity: 0, "other@shop.test": 1} {
			cosignVerify(t, evidence, "report.json", "--certificate-identity", identity, "--certificate-oidc-issuer", s.issuer.url,
				"--trusted-root", root, "--use-signed-timestamps").wantExit(t, exit)
		}
	})
	whole := s.save(t, "whole.json", edited(t, bundle, func(map[string]any) {}))
	for part, exit := range map[string]int{"nothing": 0, "tlogEntries": 4, "timestampVerificationData": 4, "certificate": 4} {
		must(t, os.WriteFile(bundle, edited(t, whole, func(b map[string]any) { delete(b["verificationMaterial"].(map[string]any), part) }), 0o644))
		verify(signerIdentity, s.issuer.url, root).wantExit(t, exit)
	}

	var entries any
	edited(t, whole, func(b map[string]any) { entries = b["verificationMaterial"].(map[string]any)["tlogEntries"] })
	keyed := filepath.Join(browserproof(t, "run", specToSign(t)).wantExit(t, 0).evidence(), "proof.sigstore.json")
	must(t, os.WriteFile(keyed, edited(t, keyed, func(b map[string]any) { b["verificationMaterial"].(map[string]any)["tlogEntries"] = entries }), 0o644))
	wantContains(t, browserproof(t, "verify", keyed).wantExit(t, 4).stdout, "a log entry was added")
}

func (s sigstore) testSharedSigner(t *testing.T) {
	unsigned := browserproof(t, "run", specToSign(t), "--no-sign").wantExit(t, 0)
	report := unsigned.report(t)
	names := []string{"report.json", "report.html"}
	for _, picture := range report.Pictures {
		names = append(names, picture.Path)
	}
	signer, err := proof.KeylessSigner(proof.KeylessOptions{
		Token:         func(context.Context) (string, error) { return s.issuer.token("sigstore", time.Minute), nil },
		SigningConfig: s.config(), TrustedRoot: s.path("root.json"),
	})
	must(t, err)
	before := s.issuer.issued.Load()
	dirs := []string{t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()}
	var group errgroup.Group
	for _, dir := range dirs {
		folder, err := proof.Begin(dir)
		must(t, err)
		t.Cleanup(func() { must(t, folder.Close()) })
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(unsigned.evidence(), name))
			must(t, err)
			must(t, folder.Write(name, data))
		}
		group.Go(func() error { return folder.Seal(t.Context(), &report, signer) })
	}
	must(t, group.Wait())
	if got := int(s.issuer.issued.Load() - before); got != len(dirs) {
		t.Errorf("%d tokens were fetched for %d signatures", got, len(dirs))
	}
	for _, dir := range dirs {
		browserproof(t, "verify", dir, "--identity", signerIdentity, "--issuer", s.issuer.url, "--trusted-root", s.path("root.json")).wantExit(t, 0)
	}
}

func (s sigstore) testTimestamp(t *testing.T) {
	root, start := s.path("root.json"), time.Now().Truncate(time.Second)
	stamp := func() string {
		return browserproof(t, "run", specToSign(t), "--timestamp-url", timestampURL).wantExit(t, 0).evidence()
	}
	evidence := stamp()
	wantContains(t, browserproof(t, "verify", evidence).wantExit(t, 0).stdout, "timestamp, which was not checked")
	var v proof.Attested
	must(t, json.Unmarshal([]byte(browserproof(t, "verify", evidence, "--trusted-root", root, "--json").wantExit(t, 0).stdout), &v))
	if v.AttestedAt.Before(start) || v.AttestedAt.After(time.Now()) || v.AttestedBy != timestampURL || v.Identity != "" {
		t.Errorf("got %+v for a run that started at %v", v, start)
	}
	browserproof(t, "verify", evidence, "--trusted-root", s.rootWithout(t, "timestampAuthorities")).wantExit(t, 4)
	browserproof(t, "verify", evidence, "--identity", signerIdentity, "--issuer", s.issuer.url, "--trusted-root", root).wantExit(t, 4)

	public := s.save(t, "default.pub", []byte(browserproof(t, "key").wantExit(t, 0).stdout))
	cosignVerify(t, evidence, "report.json", "--key", public, "--insecure-ignore-tlog", "--trusted-root", root, "--use-signed-timestamps").wantExit(t, 0)

	var others any
	edited(t, filepath.Join(stamp(), "proof.sigstore.json"), func(b map[string]any) { others = b["verificationMaterial"] })
	bundle := filepath.Join(evidence, "proof.sigstore.json")
	must(t, os.WriteFile(bundle, edited(t, bundle, func(b map[string]any) { b["verificationMaterial"] = others }), 0o644))
	wantContains(t, browserproof(t, "verify", evidence, "--trusted-root", root).wantExit(t, 4).stdout, "the timestamp is damaged")
}

func (s sigstore) testFailures(t *testing.T) {
	root, expired := s.path("root.json"), s.issuer.token("sigstore", -time.Hour)
	for cause, run := range map[string]result{
		"no certificate was issued": s.runKeyless(t, root, "SIGSTORE_ID_TOKEN="+expired),
		"answered 403":              s.runKeyless(t, root, s.actions("wrong")...),
		"would not verify":          s.runKeyless(t, s.rootWithout(t, "tlogs"), "SIGSTORE_ID_TOKEN="+s.issuer.token("sigstore", time.Minute)),
		"no timestamp was given":    browserproof(t, "run", specToSign(t), "--timestamp-url", s.issuer.url+"/absent"),
	} {
		report := run.wantExit(t, 3).report(t)
		wantContains(t, report.Error, cause)
		if report.Passed || len(report.Pictures) == 0 || strings.Contains(report.Error+run.stdout+run.stderr, expired) {
			t.Errorf("%s: passed %t, %d pictures, error %q", cause, report.Passed, len(report.Pictures), report.Error)
		}
		browserproof(t, "verify", run.evidence()).wantExit(t, 4)
	}
}
