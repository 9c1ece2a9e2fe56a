package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// VerifyOptions say whom [Verify] trusts and what it requires.
type VerifyOptions struct {
	// Trust holds the keys whose proofs are accepted. Only if it is empty, and no
	// identity is named, is the user's default key trusted.
	Trust []*PublicKey
	Authorities
	Require Requirements
	// Strict keeps a proof from passing if it has a warning, or if its folder
	// has files that are not signed.
	Strict bool
}

// A Verification is what [Verify] established.
type Verification struct {
	// Authentic is true if the evidence is whole, unchanged, signed by someone
	// trusted and as required: exactly when there are no Problems.
	Authentic bool `json:"authentic"`
	// Passed is true if the evidence is authentic and shows a pass, both as
	// recorded and by the rules of this release.
	Passed   bool      `json:"passed"`
	Problems []Problem `json:"problems"`
	// Signer is the fingerprint of the trusted key whose signature holds, if one does.
	Signer string `json:"signer,omitempty"`
	Attested
	// Files are the names that the signature covers. Unsigned are the others in
	// the folder; a subfolder with no signed file is named once, with a slash.
	Files    []string `json:"files"`
	Unsigned []string `json:"unsigned"`
	// Met says in words which requirements hold, and Assumed what had to be
	// taken from the proof to compare its claim.
	Met     []string `json:"met,omitempty"`
	Assumed []string `json:"assumed,omitempty"`
	// Judgement is nil unless the evidence is authentic. Then a proof has a Report, and a suite a Summary.
	Judgement *Judgement      `json:"judgement,omitempty"`
	Report    *schema.Report  `json:"report,omitempty"`
	Summary   *schema.Summary `json:"summary,omitempty"`

	path   string
	signed digests
}

// A Problem is one reason why evidence is not authentic.
type Problem struct {
	// Code is "unsigned", "untrusted", "signature", "missing", "changed",
	// "unreadable", "incomplete", "inconsistent" or "zip"; or, for a sound proof
	// that is not the one required, "wrong-" and then "spec", "origin", "nonce",
	// "commit" or "age". Later releases may add others.
	Code string `json:"code"`
	File string `json:"file,omitempty"`
	// Message gives the cause, and may give a hint on a second line.
	Message string `json:"message"`
}

// Verify checks a proof offline. The path is its folder, the report or bundle in
// that folder, or a zip. Evidence that is not authentic is a result, not an error: an
// error means that there was nothing to check, or no way to check it. For a
// format newer than this release, the error wraps [errors.ErrUnsupported].
func Verify(path string, options VerifyOptions) (*Verification, error) {
	if err := options.Require.validate(); err != nil {
		return nil, err
	}
	folder, closer, err := openProof(path)
	if errors.Is(err, errZip) {
		v := newVerification()
		v.fail("zip", "", err.Error())
		return v, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = closer.Close() }()
	if err := options.settleTrust(); err != nil {
		return nil, err
	}
	v, err := verifyFS(folder, options)
	if err != nil {
		return nil, err
	}
	v.path = path
	return v, nil
}

func newVerification() *Verification {
	return &Verification{Problems: []Problem{}, Files: []string{}, Unsigned: []string{}}
}

func verifyFS(folder fs.FS, options VerifyOptions) (*Verification, error) {
	v := newVerification()
	signed, ok := v.checkSignature(folder, options)
	if !ok {
		return v, nil
	}
	if signed.files[summaryFile] != "" {
		return v, v.verifySuite(folder, signed, options)
	}
	content := v.checkFiles(folder, signed.files, reportFile)
	if len(v.Problems) > 0 {
		return v, nil
	}
	report, err := v.checkReport(content, signed)
	if err == nil && len(v.Problems) == 0 {
		err = v.require(options.Require, report)
	}
	if err != nil {
		return nil, err
	}
	if len(v.Problems) == 0 {
		v.Authentic, v.Report, v.Judgement = true, report, rejudge(report, content, folder, signed.files)
		warned := len(v.Judgement.Warnings) > 0 || len(v.Unsigned) > 0
		v.Passed = report.Passed && len(v.Judgement.Differences) == 0 && (!options.Strict || !warned)
	}
	return v, nil
}

func (v *Verification) fail(code, file, message string) {
	v.Problems = append(v.Problems, Problem{code, file, message})
}

func (v *Verification) checkSignature(folder fs.FS, options VerifyOptions) (statement, bool) {
	var data bytes.Buffer
	switch err := copyFile(&data, folder, bundleFile, limits.BundleBytes); {
	case errors.Is(err, fs.ErrNotExist):
		v.fail("unsigned", bundleFile, "there is no "+bundleFile+", so nothing here is signed\nthe run was cut short or had --no-sign, the file was removed, or this is not a proof's folder")
		return statement{}, false
	case err != nil:
		v.fail("unreadable", bundleFile, err.Error())
		return statement{}, false
	}
	signed, problem := v.checkBundle(data.Bytes(), options)
	if problem != nil {
		v.Problems = append(v.Problems, *problem)
		return statement{}, false
	}
	return signed, true
}

func newerFormat(version int) error {
	return fmt.Errorf("%w: the proof has format %d, and this release reads format %d\nverify it with a newer browserproof",
		errors.ErrUnsupported, version, schema.FormatVersion)
}

// checkReport holds the content of a signed report against the rest of the statement.
func (v *Verification) checkReport(content []byte, signed statement) (*schema.Report, error) {
	if signed.files[reportFile] == "" {
		v.fail("incomplete", reportFile, reportFile+" is not among the signed files")
		return nil, nil
	}
	report := &schema.Report{}
	err := json.Unmarshal(content, report)
	if report.FormatVersion > schema.FormatVersion {
		return nil, newerFormat(report.FormatVersion)
	}
	if err != nil || report.FormatVersion < 1 {
		v.fail("inconsistent", reportFile, reportFile+" is signed, but is not the report of a proof")
		return nil, nil
	}
	v.Problems = append(v.Problems, gaps(report, signed.files)...)
	if report.Passed != (report.Verdict == schema.VerdictPassed) {
		v.fail("inconsistent", reportFile, fmt.Sprintf("the report has the verdict %q, but passed is %t", report.Verdict, report.Passed))
	}
	if want := resultOf(report); signed.result != want {
		v.fail("inconsistent", reportFile, fmt.Sprintf("the signature says %q, but the report says %q", signed.result, want))
	}
	return report, nil
}
