package assert

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"browserproof/schema"
)

// writeWarnings warns of requests that should have changed data, and that failed or
// got no answer.
func (v rules) writeWarnings(spec *schema.Spec, writes []schema.Request) (list []schema.Warning) {
	assertions := slices.Clone(spec.Assertions)
	for _, step := range slices.Concat(spec.Setup, spec.Steps) {
		assertions = append(assertions, step.Assertions...)
	}
	assertions = schema.Leaves(assertions...)
	for i, w := range writes {
		expectedBySpec := slices.ContainsFunc(assertions, func(a schema.Assertion) bool {
			expects := kindsUnder[v][a.Type].expectsAnswer
			return expects != nil && !a.Not && expects(a, w)
		})
		succeededLater := slices.ContainsFunc(writes[i+1:], func(later schema.Request) bool {
			return succeeded(later) && v.sameOperation(later, w)
		})
		switch {
		case isUnanswered(w):
			list = append(list, schema.Warning{Code: "write-unanswered", Message: requestOutcome(w)})
		case succeeded(w) || succeededLater:
		case isRefused(w):
			// No status can expect this failure, since its status is that of a success.
			list = append(list, schema.Warning{Code: "write-failed", Message: requestOutcome(w)})
		case !expectedBySpec:
			list = append(list, schema.Warning{Code: "write-failed", Message: requestOutcome(w) + `; add a "request" assertion if that is expected`})
		}
	}
	return slices.Compact(list)
}

func hasGoodStatus(r schema.Request) bool { return r.Status != 0 && r.Status < 400 }

func succeeded(r schema.Request) bool { return hasGoodStatus(r) && r.Refusal == "" }

func isRefused(r schema.Request) bool { return hasGoodStatus(r) && r.Refusal != "" }

func statusExpects(a schema.Assertion, r schema.Request) bool { return inRange(a.Range, r.Status) }

// requestExpects cannot compare an address that holds a secret, since the secret
// has been removed from the recorded request. It then goes by the status alone.
func (v rules) requestExpects(a schema.Assertion, r schema.Request) bool {
	return a.Status.IsSet() && inRange(a.Status, r.Status) && (a.Source.Secret || v.selectsRequest(a, r) && !v.onlyInsideNumber(a, r))
}

// sameOperation reports whether one request is another try at what the other did.
func (v rules) sameOperation(a, b schema.Request) bool {
	first, errA := url.Parse(a.URL)
	second, errB := url.Parse(b.URL)
	if errA != nil || errB != nil || a.Method != b.Method || a.Operation != b.Operation || first.Host != second.Host {
		return false
	}
	if v == firstRules {
		return first.Path == second.Path
	}
	return decodePath(first.EscapedPath()) == decodePath(second.EscapedPath()) && slices.Equal(lastingParameters(first), lastingParameters(second))
}

// perAttempt matches the query parameters that name neither a record nor an action, and so may
// differ between two tries. Any other is taken to matter, since a needless warning is the lesser fault.
var perAttempt = regexp.MustCompile(`(?i)^(?:` + strings.Join([]string{
	// Cache-busters and counts of tries.
	`_*(?:cb|cache[-_]?bust(?:er)?|bust|no[-_]?cache|rnd|rand|random|retry|retries|retry[-_]?count|attempts?|try)(?:=.*)?`,
	// Credentials, and names for the request itself.
	`_*(?:(?:wp)?nonce|[cx]srf[-_]?(?:token)?|access_token|sig|signature|x-(?:amz|goog)-(?:date|signature)|(?:req|request|trace|correlation)[-_]?id)=.*`,
	`_=.*`,
	// A clock's reading, under a name that does not make it a record's number.
	`(?:_*(?:t|ts|time|timestamp|now|v|r|dc)=)?\d{10,}`,
	// A random fraction, under any name.
	`(?:[^=]*=)?0\.\d{10,}`,
	// What a stand-in server is told about how to answer.
	`status=[1-5]\d\d|(?:ms|delay)=\d+`,
}, "|") + `)$`)

// lastingParameters returns, in order, the parameters that two tries at one operation share.
func lastingParameters(u *url.URL) []string {
	parameters := strings.Split(decodeQuery(strings.ReplaceAll(u.RawQuery, "+", " ")), "&")
	return slices.Sorted(slices.Values(filter(parameters, func(p string) bool { return p != "" && !perAttempt.MatchString(p) })))
}
