package assert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// warnings returns the warnings for assertions that all passed together.
func warnings(assertions []schema.Assertion, results []schema.Result, moments []schema.Moment) (list []schema.Warning) {
	for _, result := range results {
		if result.Warning != nil {
			list = append(list, *result.Warning)
		}
	}
	for _, m := range moments {
		checked := slices.ContainsFunc(schema.Leaves(assertions...), func(a schema.Assertion) bool {
			return a.Traits().ReadsStatus && a.At == m.At && inRange(a.Range, m.Status) != a.Not
		})
		if m.Status >= 400 && !checked {
			list = append(list, schema.Warning{Code: "error-page", Message: fmt.Sprintf(`%s answered %d; add a "status" assertion if that is expected`, m.URL, m.Status)})
		}
	}
	return list
}

// warningFor returns the warning for one assertion that passed, or "" for none.
func (v rules) warningFor(a schema.Assertion, o schema.Observation) (code, message string) {
	if code, message = v.warnCustody(a, o); code != "" {
		return code, message
	}
	if code, message = warnFlaw(a, o); code != "" {
		return code, message
	}
	switch warn := kindsUnder[v][a.Type].warn; {
	case a.Not && o.Interrupted:
		return "came-and-went", "it holds now, but for a moment it did not"
	case a.Not, warn == nil:
		return "", ""
	default:
		return warn(a, o)
	}
}

func (v rules) warnURL(a schema.Assertion, o schema.Observation) (code, message string) {
	if v.onlyInQuery(a, *o.Text) {
		return "only-in-query", "it matches only an address that is carried in the query, as a sign-in page does"
	}
	return v.warnPartialMatch(a, matchesIn(pattern(a), v.addressForms(*o.Text, a.Part)...))
}

func (v rules) warnTitle(a schema.Assertion, o schema.Observation) (code, message string) {
	return v.warnPartialMatch(a, matchesIn(v.asRead(a), *o.Text))
}

func (v rules) warnText(a schema.Assertion, o schema.Observation) (code, message string) {
	o.Matches = filter(occurrences(a, v.withOwnMatches(a, o)), isSeen)
	if code, message = v.warnPartialMatch(a, o.Matches); code != "" {
		return code, message
	}
	return warnBehindModal(a, o)
}

// warnValue is for what a field or an attribute holds, where the class "inactive" contains "active".
func (v rules) warnValue(a schema.Assertion, o schema.Observation) (code, message string) {
	if code, message = warnDisagreement(hasExactValue)(a, o); code != "" || v == firstRules {
		return code, message
	}
	var values []string
	for _, m := range filter(preferredMatches(o), hasValue) {
		if !m.Secret {
			values = append(values, *m.Value)
		}
	}
	return v.warnPartialMatch(a, matchesIn(pattern(a), values...))
}

// warnDisagreement warns if one match meets the condition and another does not.
func warnDisagreement(meets condition) warningRule {
	return func(a schema.Assertion, o schema.Observation) (code, message string) {
		matches := preferredMatches(o)
		if others := len(matches) - len(filter(filter(matches, hasValue), meets(a))); others > 0 {
			return "matches-disagree", fmt.Sprintf("it does not hold for %d of the %d matches; name one", others, len(matches))
		}
		return "", ""
	}
}

// matchesIn returns where a pattern matches in texts.
func matchesIn(p textmatch.Pattern, texts ...string) (matches []schema.Match) {
	for _, text := range texts {
		text = textmatch.Fold(text)
		for _, at := range p.Folded().Places(text) {
			before, after := textmatch.Around(text, at[0], at[1])
			matches = append(matches, schema.Match{Value: new(text[at[0]:at[1]]), Before: before, After: after})
		}
	}
	return matches
}

// warnPartialMatch warns if every match is only part of a longer word or number. It
// spares regular expressions, whose author chose their bounds.
func (v rules) warnPartialMatch(a schema.Assertion, matches []schema.Match) (code, message string) {
	if a.Contains == nil {
		return "", ""
	}
	for _, m := range slices.Backward(matches) {
		whole := v.partOf(m.Before, *m.Value, m.After)
		if whole == "" {
			return "", ""
		}
		code, message = "inside-"+string(whole), fmt.Sprintf("it is only part of a longer %s, in %s", whole, quote(m.Before+*m.Value+m.After))
	}
	return code, message
}

// partOf is [textmatch.PartOf], of which the first rules knew only digits and letters that run on.
func (v rules) partOf(before, text, after string) textmatch.Whole {
	switch {
	case v != firstRules:
		return textmatch.PartOf(before, text, after)
	case textmatch.InsideNumber(before, text, after):
		return textmatch.Number
	case textmatch.InsideWord(before, text, after):
		return textmatch.Word
	}
	return ""
}

func warnBehindModal(_ schema.Assertion, o schema.Observation) (code, message string) {
	seen := filter(o.Matches, isSeen)
	if len(seen) == 0 || slices.ContainsFunc(seen, func(m schema.Match) bool { return m.Behind == "" }) {
		return "", ""
	}
	return "behind-modal", "it is seen only behind " + seen[0].Behind
}

// destinationParameter matches a query parameter whose value is an address or a path, or whose name says that it is a destination.
var destinationParameter = regexp.MustCompile(`(?i)([?&](?:(?:next|continue|goto|[\w.-]*(?:redirect|return|callback)[\w.-]*)=|[^=&#?]*=(?:/|%2f|%252f|https?(?::|%3a|%253a))))[^&#]*`)

// onlyInQuery reports whether a url assertion holds only because of a destination in
// the query, as in /login?next=/account. An assertion that names the parameter is
// taken to mean it.
func (v rules) onlyInQuery(a schema.Assertion, address string) bool {
	if a.Part != "" || strings.Contains(pattern(a).Text, "=") {
		return false
	}
	return !slices.ContainsFunc(v.addressForms(destinationParameter.ReplaceAllString(address, "?"), ""), pattern(a).Holds)
}

// runWarnings returns the warnings about a run as a whole, once its steps and
// assertions have all passed.
func (v rules) runWarnings(spec *schema.Spec, r *schema.Report) (list []schema.Warning) {
	if len(r.Moments) > 0 {
		list = v.writeWarnings(spec, r.Moments[0].Writes)
	}
	list = append(list, v.custodyWarnings(spec, r)...)
	if notOurs := r.Browser.Reached == "attached" || r.Browser.Reached == "lent" || r.Browser.Reached == "driven" && r.ClaimFrom == "file"; notOurs && spec.URL != "" {
		if want, got := v.addressForms(r.URL, "origin"), v.addressForms(r.FinalURL, "origin"); want != nil && got != nil && !sameOrigin(want[0], got[0]) {
			list = append(list, schema.Warning{Code: "other-origin", Message: fmt.Sprintf("the tab is at %s, and the spec's url at %s", got[0], want[0])})
		}
	}
	for i, result := range r.Assertions {
		if result.Before == nil || !result.Observation.Withheld && !v.judge(spec.Assertions[i], *result.Before).Passed {
			return list
		}
	}
	actor := "the steps"
	if r.Browser.Reached == "lent" {
		actor = "the agent"
	}
	return append(list, schema.Warning{Code: "true-before-steps", Message: fmt.Sprintf("every assertion already held before %s, so they do not show that %[1]s did anything", actor)})
}

var defaultPort = regexp.MustCompile(`^(http://.*):80$|^(https://.*):443$`)

func sameOrigin(a, b string) bool {
	return strings.EqualFold(defaultPort.ReplaceAllString(a, "$1$2"), defaultPort.ReplaceAllString(b, "$1$2"))
}
