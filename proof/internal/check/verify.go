// Package check verifies evidence offline: that it is whole and signed, that it is
// the proof that was asked for, and that its observations give its verdict.
package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"browserproof/internal/leaf/limits"
	"browserproof/proof/internal/archive"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

// VerifyOptions say whom [Verify] trusts and what it requires.
type VerifyOptions struct {
	// Trust holds the keys whose proofs are accepted. Only if it is empty, and no
	// identity is named, is the user's default key trusted.
	Trust []*sign.PublicKey
	sign.Authorities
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
	// recorded and when it is judged again.
	Passed   bool             `json:"passed"`
	Problems []layout.Problem `json:"problems"`
	// Signer is the fingerprint of the trusted key whose signature holds, if one does.
	Signer string `json:"signer,omitempty"`
	sign.Attested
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
	// Custody says how authentic evidence was made.
	Custody *Custody `json:"custody,omitempty"`

	path   string
	signed layout.Digests
	// cautions are the warnings that comparing the claim gave.
	cautions []schema.Warning
}

// Verify checks the evidence in a folder or a zip. Evidence that is not authentic is a
// result, not an error.
func Verify(path string, options VerifyOptions) (*Verification, error) {
	if err := options.Require.validate(); err != nil {
		return nil, err
	}
	folder, closer, err := archive.Open(path)
	if errors.Is(err, archive.ErrZip) {
		v := newVerification()
		v.fail("zip", "", err.Error())
		return v, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = closer.Close() }()
	if options.Trust, err = sign.TrustedKeys(options.Trust, options.Authorities); err != nil {
		return nil, err
	}
	v, err := VerifyFS(folder, options)
	if err != nil {
		return nil, err
	}
	v.path = path
	return v, nil
}

func newVerification() *Verification {
	return &Verification{Problems: []layout.Problem{}, Files: []string{}, Unsigned: []string{}}
}

// VerifyFS is [Verify] for evidence that is already open. It does not fall back on the
// default key.
func VerifyFS(folder fs.FS, options VerifyOptions) (*Verification, error) {
	v := newVerification()
	signed, ok := v.checkSignature(folder, options)
	if !ok {
		return v, nil
	}
	if signed.Files[layout.SummaryFile] != "" {
		return v, v.verifySuite(folder, signed, options)
	}
	content := v.checkFiles(folder, signed.Files, layout.ReportFile)
	if len(v.Problems) > 0 {
		return v, nil
	}
	report, err := v.checkReport(content, signed)
	if err == nil && len(v.Problems) == 0 {
		err = v.require(options.Require, report)
	}
	if err == nil && len(v.Problems) == 0 {
		err = checkRules(report)
	}
	if err != nil {
		return nil, err
	}
	if len(v.Problems) == 0 {
		v.Authentic, v.Report, v.Judgement = true, report, rejudge(report, content, folder, signed.Files)
		v.Custody, v.Judgement.Warnings = custodyOf(report), append(v.Judgement.Warnings, v.cautions...)
		warned := len(v.Judgement.Warnings) > 0 || len(v.Unsigned) > 0
		v.Passed = report.Passed && len(v.Judgement.Differences) == 0 && (!options.Strict || !warned)
	}
	return v, nil
}

func (v *Verification) fail(code, file, message string) {
	v.Problems = append(v.Problems, layout.Problem{Code: code, File: file, Message: message})
}

func (v *Verification) checkSignature(folder fs.FS, options VerifyOptions) (sign.Statement, bool) {
	var data bytes.Buffer
	switch err := layout.CopyFile(&data, folder, layout.BundleFile, limits.BundleBytes); {
	case errors.Is(err, fs.ErrNotExist):
		v.fail("unsigned", layout.BundleFile, "there is no "+layout.BundleFile+", so nothing here is signed\nthe run was cut short or had --no-sign, the file was removed, or this is not a proof's folder")
		return sign.Statement{}, false
	case err != nil:
		v.fail("unreadable", layout.BundleFile, err.Error())
		return sign.Statement{}, false
	}
	signed, problem := sign.Verify(data.Bytes(), options.Trust, options.Authorities)
	if problem != nil {
		v.Problems = append(v.Problems, *problem)
		return sign.Statement{}, false
	}
	v.Signer, v.Attested = signed.Signer, signed.Attested
	return signed.Statement, true
}

func newerFormat(version int) error {
	return fmt.Errorf("%w: the proof has format %d, and this release reads format %d\nverify it with a newer browserproof",
		errors.ErrUnsupported, version, schema.FormatVersion)
}

// checkReport holds the content of a signed report against the rest of the statement.
func (v *Verification) checkReport(content []byte, signed sign.Statement) (*schema.Report, error) {
	if signed.Files[layout.ReportFile] == "" {
		v.fail("incomplete", layout.ReportFile, layout.ReportFile+" is not among the signed files")
		return nil, nil
	}
	report := &schema.Report{}
	err := json.Unmarshal(content, report)
	if report.FormatVersion > schema.FormatVersion {
		return nil, newerFormat(report.FormatVersion)
	}
	if err != nil || report.FormatVersion < 1 {
		v.fail("inconsistent", layout.ReportFile, layout.ReportFile+" is signed, but is not the report of a proof")
		return nil, nil
	}
	v.Problems = append(v.Problems, layout.CheckComplete(report, signed.Files)...)
	if report.Passed != (report.Verdict == schema.VerdictPassed) {
		v.fail("inconsistent", layout.ReportFile, fmt.Sprintf("the report has the verdict %q, but passed is %t", report.Verdict, report.Passed))
	}
	if want := layout.ResultOf(report); signed.Result != want {
		v.fail("inconsistent", layout.ReportFile, fmt.Sprintf("the signature says %q, but the report says %q", signed.Result, want))
	}
	return report, nil
}
