package compare

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"browserproof"
	"browserproof/internal/run/fault"
	"browserproof/internal/show/phrase"
	"browserproof/proof"
	"browserproof/schema"
)

// A Suite is one side of a comparison.
type Suite struct {
	Path string `json:"path"`
	// Signer is the trusted key's fingerprint, or the identity.
	Signer       string         `json:"signer"`
	Verdict      schema.Verdict `json:"verdict"`
	Error        string         `json:"error,omitempty"`
	Totals       schema.Totals  `json:"totals"`
	Score        *schema.Score  `json:"score,omitempty"`
	FinishedAt   time.Time      `json:"finishedAt"`
	Commit       string         `json:"commit,omitempty"`
	Sites        []string       `json:"sites,omitempty"`
	Environments []string       `json:"environments,omitempty"`
	Browsers     []string       `json:"browsers,omitempty"`
	// Strict is true if it was run with --strict.
	Strict bool `json:"strict,omitempty"`
	// Part is set if the suite has only some of the specs that were chosen, as in "only shard 1 of 4".
	Part string `json:"part,omitempty"`

	specs []*spec
}

// A spec is one entry of a suite, with what its evidence says of it.
type spec struct {
	schema.Entry
	outcome State
	// claims has the claim of each proof that decides it. It is nil if they are not known, and empty for a test that made no proof.
	claims []claim
}

// A State is the outcome of a spec in one suite.
type State struct {
	// Verdict is the summary's, but "error" for a pass that its own evidence does not bear out.
	Verdict schema.Verdict `json:"verdict"`
	Flaky   bool           `json:"flaky,omitempty"`
	// NeverBegun is true if the suite was interrupted before it came to the spec.
	NeverBegun bool              `json:"neverBegun,omitempty"`
	Skip       string            `json:"skip,omitempty"`
	Score      *schema.TaskScore `json:"score,omitempty"`
	// Report is the path of its report within the suite.
	Report string `json:"report,omitempty"`
	// Reasons say why it did not pass, or why the first attempt of a flaky pass did not.
	Reasons     []schema.Reason `json:"reasons,omitempty"`
	MoreReasons int             `json:"moreReasons,omitempty"`
}

func (s *spec) state() *State {
	if s == nil {
		return nil
	}
	return &s.outcome
}

func (s *State) ran() bool { return s != nil && s.Verdict != schema.VerdictSkipped && !s.NeverBegun }

func (s *State) passed() bool { return s != nil && s.Verdict == schema.VerdictPassed }

// leftOut reports whether a spec's lack of a result may only be because the suite is incomplete.
func (s *Suite) leftOut(state *State) bool {
	return state == nil && s.Part != "" || state != nil && state.NeverBegun
}

// Load verifies the suite in a folder or a zip, and reads the claims of its specs.
func Load(location string, trust proof.VerifyOptions) (*Suite, error) {
	v, err := browserproof.Verify(location, trust)
	switch {
	case v == nil:
		return nil, fmt.Errorf("%s: %w", location, err)
	case !v.Authentic:
		return nil, fault.NotAuthentic.Wrap(fmt.Errorf("%s is not authentic: %s", location, v.Problems[0].Message))
	case v.Summary == nil:
		return nil, errors.New(location + " is one proof, and compare takes suites\nmake one by giving run a folder of specs")
	}
	claims, strict, err := readClaims(v)
	if err != nil {
		return nil, fault.CannotCheck.Wrap(fmt.Errorf("%s: %w", location, err))
	}
	s := newSuite(v.Summary, claims, v.Judgement.Differences)
	s.Path, s.Signer, s.Strict = location, v.Signer, strict
	return s, nil
}

// readClaims returns the claims of the signed proofs that decide a spec, by their folders, and whether a warning would have failed any of them.
func readClaims(v *proof.Verification) (claims map[string]claim, strict bool, err error) {
	var names []string
	for _, entry := range v.Summary.Specs {
		for _, member := range entry.Deciding().Proofs() {
			if member.BundleSHA256 != "" {
				names = append(names, path.Join(member.Dir, "report.json"))
			}
		}
	}
	claims = map[string]claim{}
	err = v.ReadFiles(names, func(name string, content []byte) error {
		report, err := schema.ParseReport(content)
		if err == nil {
			claims[path.Dir(name)], err = claimOf(report)
			strict = strict || report.Strict
		}
		return err
	})
	return claims, strict, err
}

// newSuite takes the differences that judging the suite again gave. Each begins with the label of its spec.
func newSuite(summary *schema.Summary, claims map[string]claim, differences []string) *Suite {
	s := &Suite{
		Verdict: summary.Verdict, Error: summary.Error, Totals: summary.Totals, Score: summary.Score, FinishedAt: summary.FinishedAt,
		Commit: summary.Commit, Sites: phrase.Sites(summary), Environments: phrase.Environments(summary), Browsers: phrase.Browsers(summary), Part: partOf(summary),
	}
	for _, entry := range summary.Specs {
		s.specs = append(s.specs, &spec{Entry: entry, outcome: stateOf(entry, differences), claims: claimsOf(entry, claims)})
	}
	return s
}

func partOf(s *schema.Summary) string {
	switch {
	case s.Whole():
		return ""
	case s.LastFailed:
		return phrase.LastFailed(s)
	case s.Shard != nil:
		return fmt.Sprintf("only shard %d of %d", s.Shard.Index, s.Shard.Total)
	}
	return fmt.Sprintf("only %d of the %d specs that were chosen", len(s.Specs), s.Plan.Specs)
}

func stateOf(entry schema.Entry, differences []string) State {
	state := State{Verdict: entry.Verdict, Flaky: entry.Flaky, Skip: entry.Skip, Score: entry.Score}
	state.NeverBegun = len(entry.Attempts) == 0 && entry.Verdict != schema.VerdictSkipped
	told := entry.Deciding()
	if told.Dir != "" {
		state.Report = path.Join(told.Dir, "report.html")
	}
	if entry.Flaky {
		told = entry.FirstFailure()
	}
	state.Reasons, state.MoreReasons = told.Reasons, told.MoreReasons
	for _, difference := range differences {
		rest, found := strings.CutPrefix(difference, entry.Label())
		if found && state.passed() && (strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, ", attempt ")) {
			state.Verdict, state.Flaky, state.MoreReasons = schema.VerdictError, false, 0
			state.Reasons = []schema.Reason{{Message: "it is recorded as a pass, but is judged differently when it is verified" + rest}}
		}
	}
	return state
}

func claimsOf(entry schema.Entry, known map[string]claim) []claim {
	// A test that did not pass may have ended before some of its proofs.
	if entry.Test != nil && entry.Verdict != schema.VerdictPassed {
		return nil
	}
	claims := []claim{}
	for _, member := range entry.Deciding().Proofs() {
		if known[member.Dir] == nil {
			return nil
		}
		claims = append(claims, known[member.Dir])
	}
	return claims
}
