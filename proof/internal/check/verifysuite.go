package check

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

// verifySuite checks a signed summary, and then each proof that it names as if it stood alone.
func (v *Verification) verifySuite(folder fs.FS, signed sign.Statement, options VerifyOptions) error {
	// The spec is required of the suite as a whole, and not of each proof in it.
	required, reports := options.Require, []*schema.Report(nil)
	if required.Spec != "" {
		options.Require.Spec, options.Require.BaseURL = "", ""
	}
	content := v.checkFiles(folder, signed.Files, layout.SummaryFile)
	if len(v.Problems) > 0 {
		return nil
	}
	summary := &schema.Summary{}
	err := json.Unmarshal(content, summary)
	if summary.FormatVersion > schema.SummaryFormatVersion {
		return newerFormat(summary.FormatVersion)
	}
	dirs, membersErr := layout.ProofDirs(summary)
	if err != nil || membersErr != nil || summary.FormatVersion < summary.OldestFormat() || signed.Files[layout.IndexFile] == "" || !summary.Consistent() || signed.Result != layout.SuiteResult(summary) {
		v.fail("inconsistent", layout.SummaryFile, layout.SummaryFile+" is signed, but disagrees with itself or with the signature")
		return nil
	}
	v.listUnlistedProofs(folder, dirs)
	judgement, passed := &Judgement{Differences: []string{}, Warnings: []schema.Warning{}}, summary.Passed
	custody := &Custody{}
	for _, entry := range summary.Specs {
		for i, attempt := range entry.Attempts {
			// A retry replaces the attempts before it, but in a score each one counts.
			counts := summary.Scoring != nil || i == len(entry.Attempts)-1 && attempt.Verdict != schema.VerdictSkipped
			for _, proof := range attempt.Proofs() {
				member, err := v.verifyAttempt(folder, proof, options)
				if err != nil {
					return err
				}
				if member != nil && summary.Scoring != nil {
					v.checkScored(proof, member.Report, summary.Scoring)
				}
				if member != nil && counts {
					passed = passed && member.Passed
					judgement.add(attemptLabel(entry, i), member.Judgement)
					custody.add(member.Custody)
					reports = append(reports, member.Report)
				}
			}
		}
	}
	// A shard may hold no proofs. The requirements are then checked against the summary.
	if len(dirs) == 0 {
		options.Require.OwnSteps = false
		err = v.require(options.Require, &schema.Report{Commit: summary.Commit, Nonce: summary.Nonce, FinishedAt: summary.FinishedAt})
	}
	if err == nil && required.Spec != "" && len(v.Problems) == 0 {
		err = v.requireMatrix(required, reports)
		judgement.Warnings = append(judgement.Warnings, v.cautions...)
	}
	if slices.Sort(v.Files); len(v.Problems) == 0 {
		v.Authentic, v.Summary, v.Judgement, v.Custody = true, summary, judgement, custody
		v.Passed = passed && summary.Totals.Proved() > 0 && (!options.Strict || summary.Whole() && len(v.Unsigned) == 0)
	}
	return err
}

func attemptLabel(entry schema.Entry, index int) string {
	if entry.Score == nil {
		return entry.Label()
	}
	return fmt.Sprintf("%s, attempt %d", entry.Label(), index+1)
}

// checkScored holds what a score is worked out from against the attempt's own report.
func (v *Verification) checkScored(attempt schema.Attempt, report *schema.Report, scoring *schema.Scoring) {
	again := attempt.Scored(report)
	if again.Outcome != attempt.Outcome || again.AgentMs != attempt.AgentMs || report.Strict != scoring.Strict || report.Browser.Reached != "lent" {
		v.fail("inconsistent", attempt.Dir, "the score does not count "+attempt.Dir+" as what it is")
	}
}

func (j *Judgement) add(file string, other *Judgement) {
	j.Rejudged, j.Withheld = j.Rejudged+other.Rejudged, j.Withheld+other.Withheld
	for _, difference := range other.Differences {
		j.Differences = append(j.Differences, file+": "+difference)
	}
	for _, difference := range other.Today {
		j.Today = append(j.Today, file+": "+difference)
	}
	for _, warning := range other.Warnings {
		warning.Message = file + ": " + warning.Message
		j.Warnings = append(j.Warnings, warning)
	}
}

// listUnlistedProofs lists as unsigned whatever is under proofs/ and not in the
// summary. The folder proofs/ itself is expected, so it is taken off the list.
func (v *Verification) listUnlistedProofs(folder fs.FS, dirs []string) {
	v.Unsigned = slices.DeleteFunc(v.Unsigned, func(name string) bool { return name == layout.ProofsDir+"/" })
	entries, _ := fs.ReadDir(folder, layout.ProofsDir)
	for _, entry := range entries {
		name := path.Join(layout.ProofsDir, entry.Name())
		if _, named := slices.BinarySearch(dirs, name); !named && !layout.IsSystemFile(name) {
			v.Unsigned = append(v.Unsigned, name)
		}
	}
}

// verifyAttempt verifies one proof of a suite. If that is not authentic, or not the
// one that the summary names, it records the problem and returns nil.
func (v *Verification) verifyAttempt(folder fs.FS, attempt schema.Attempt, options VerifyOptions) (*Verification, error) {
	if attempt.Verdict == schema.VerdictError && attempt.BundleSHA256 == "" {
		return nil, nil // the summary itself says that it has no signed proof
	}
	for _, name := range []string{layout.ProofsDir, attempt.Dir} {
		if info, err := fs.Lstat(folder, name); err != nil || !info.IsDir() {
			v.fail("missing", attempt.Dir, attempt.Dir+" is missing, or is not a plain folder")
			return nil, nil //nolint:nilerr // It is a finding about the evidence.
		}
	}
	inside, err := fs.Sub(folder, attempt.Dir)
	if err != nil {
		return nil, err
	}
	bundle, _ := layout.ReadFile(inside, layout.BundleFile, "")
	if layout.DigestOf(bundle) != attempt.BundleSHA256 {
		v.fail("changed", attempt.Dir, attempt.Dir+" is not the proof that the summary names")
		return nil, nil
	}
	member, err := VerifyFS(inside, options)
	if err != nil {
		return nil, err
	}
	for _, p := range member.Problems {
		v.fail(p.Code, path.Join(attempt.Dir, p.File), attempt.Dir+": "+p.Message)
	}
	if !member.Authentic {
		return nil, nil
	}
	if member.Report == nil || member.Report.Verdict != attempt.Verdict || member.signed[layout.ReportFile] != attempt.ReportSHA256 {
		v.fail("inconsistent", attempt.Dir, "the summary does not say what "+attempt.Dir+" does")
		return nil, nil
	}
	member.signed[layout.BundleFile] = attempt.BundleSHA256
	for name, digest := range member.signed {
		v.Files, v.signed[attempt.Dir+"/"+name] = append(v.Files, attempt.Dir+"/"+name), digest
	}
	for _, name := range member.Unsigned {
		v.Unsigned = append(v.Unsigned, attempt.Dir+"/"+strings.TrimPrefix(name, "./"))
	}
	return member, nil
}
