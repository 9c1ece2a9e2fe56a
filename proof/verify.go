package proof

import (
	"browserproof/proof/internal/check"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
)

// Verify checks a proof offline. The path is its folder, the report or bundle in
// that folder, or a zip. Evidence that is not authentic is a result, not an error: an
// error means that there was nothing to check, or no way to check it. For a
// format or rules newer than this release, the error wraps [errors.ErrUnsupported].
func Verify(path string, options VerifyOptions) (*Verification, error) {
	return check.Verify(path, options)
}

// VerifyOptions say whom [Verify] trusts and what it requires.
type VerifyOptions = check.VerifyOptions

// Authorities name the third parties whose word [Verify] takes.
type Authorities = sign.Authorities

// Requirements keep an old proof, or one of another claim or site, from standing
// in for the one that is wanted. A zero field requires nothing.
type Requirements = check.Requirements

// A Verification is what [Verify] established.
type Verification = check.Verification

// A Problem is one reason why evidence is not authentic.
type Problem = layout.Problem

// Attested is what trusted third parties say of a signature.
type Attested = sign.Attested

// Custody says how a proof was made: who held the browser, and which steps were skipped.
type Custody = check.Custody

// A Judgement is what the recorded observations come to, by the rules that the evidence was made under.
type Judgement = check.Judgement
