package assert

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// warnings returns what weakens assertions that all passed together.
func warnings(assertions []schema.Assertion, results []schema.Result, moments []schema.Moment) (list []schema.Warning) {
	for _, result := range results {
		if result.Warning != nil {
			list = append(list, *result.Warning)
		}
	}
	for _, m := range moments {
		checked := slices.ContainsFunc(assertions, func(a schema.Assertion) bool { return a.Type == "status" && a.At == m.At })
		if m.Status >= 400 && !checked {
			list = append(list, schema.Warning{Code: "error-page", Message: fmt.Sprintf(`%s answered %d; add a "status" assertion if that is expected`, m.URL, m.Status)})
		}
	}
	return list
}

func weakness(a schema.Assertion, o schema.Observation) (code, message string) {
	switch {
	case a.Not && o.Interrupted:
		return "came-and-went", "it held, then for a moment it did not, and then it held again"
	case a.Not:
		return "", ""
	}
	switch a.Type {
	case "url":
		if onlyInQuery(a, *o.Text) {
			return "only-in-query", "it matches only an address that is carried in the query, as a sign-in page does"
		}
		return partial(a, placesIn(a, spellings(*o.Text, a.Part)...))
	case "title":
		return partial(a, placesIn(a, *o.Text))
	case "text":
		seen := filter(occurrences(a, o), isSeen)
		if code, message = partial(a, seen); code != "" {
			return code, message
		}
		return obscured(seen)
	case "accessibility":
		return undecided(a, o)
	case "visible", "count", "aria":
		return obscured(filter(o.Matches, isSeen))
	case "value", "state", "attribute", "style":
		matches := preferred(o)
		if others := len(matches) - len(filter(matches, wants(a))); others > 0 {
			return "matches-disagree", fmt.Sprintf("it does not hold for %d of the %d matches; name one", others, len(matches))
		}
	}
	return "", ""
}

// placesIn returns where an assertion's comparison matches in texts.
func placesIn(a schema.Assertion, texts ...string) (matches []schema.Match) {
	for _, text := range texts {
		text = textmatch.Fold(text)
		for _, at := range pattern(a).Folded().Places(text) {
			before, after := textmatch.Around(text, at[0], at[1])
			matches = append(matches, schema.Match{Value: new(text[at[0]:at[1]]), Before: before, After: after})
		}
	}
	return matches
}

// partial warns if every match is a part of something longer. A regular expression sets its own bounds.
func partial(a schema.Assertion, matches []schema.Match) (code, message string) {
	if a.Contains == nil {
		return "", ""
	}
	for _, m := range slices.Backward(matches) {
		whole := quote(m.Before + *m.Value + m.After)
		switch {
		case textmatch.InsideNumber(m.Before, *m.Value, m.After):
			code, message = "inside-number", "it is only part of a longer number, in "+whole
		case textmatch.InsideWord(m.Before, *m.Value, m.After):
			code, message = "inside-word", "it is only part of a longer word, in "+whole
		default:
			return "", ""
		}
	}
	return code, message
}

func obscured(seen []schema.Match) (code, message string) {
	if len(seen) == 0 || slices.ContainsFunc(seen, func(m schema.Match) bool { return m.Behind == "" }) {
		return "", ""
	}
	return "behind-modal", "it is seen only behind " + seen[0].Behind
}

// carried matches a query parameter whose value is an address or a path, or whose name says that it is a destination.
var carried = regexp.MustCompile(`(?i)([?&](?:(?:next|continue|goto|[\w.-]*(?:redirect|return|callback)[\w.-]*)=|[^=&#?]*=(?:/|%2f|%252f|https?(?::|%3a|%253a))))[^&#]*`)

// onlyInQuery reports whether the assertion stops holding once the addresses
// that the query carries are taken out. Naming the parameter shows that it is meant.
func onlyInQuery(a schema.Assertion, address string) bool {
	if a.Part != "" || strings.Contains(pattern(a).Text, "=") {
		return false
	}
	return !slices.ContainsFunc(spellings(carried.ReplaceAllString(address, "?"), ""), pattern(a).Holds)
}

// runWarnings returns what weakens a run whose steps and assertions all passed.
func runWarnings(spec *schema.Spec, r *schema.Report) (list []schema.Warning) {
	if len(r.Moments) > 0 {
		list = writeWarnings(spec, r.Moments[0].Writes)
	}
	if held := r.Browser.Reached == "attached" || r.Browser.Reached == "lent" || r.Browser.Reached == "driven" && r.ClaimFrom == "file"; held && spec.URL != "" {
		if want, got := spellings(r.URL, "origin"), spellings(r.FinalURL, "origin"); want != nil && got != nil && !sameOrigin(want[0], got[0]) {
			list = append(list, schema.Warning{Code: "other-origin", Message: fmt.Sprintf("the tab is at %s, and the spec's url at %s", got[0], want[0])})
		}
	}
	for i, result := range r.Assertions {
		if result.Before == nil || !result.Observation.Withheld && !Judge(spec.Assertions[i], *result.Before).Passed {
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

func writeWarnings(spec *schema.Spec, writes []schema.Request) (list []schema.Warning) {
	assertions := slices.Clone(spec.Assertions)
	for _, step := range slices.Concat(spec.Setup, spec.Steps) {
		assertions = append(assertions, step.Assertions...)
	}
	for i, w := range writes {
		foreseen := slices.ContainsFunc(assertions, func(a schema.Assertion) bool {
			return a.Type == "request" && !a.Not && a.Status.IsSet() && (a.Source.Secret || names(a, w)) && inRange(a.Status, w.Status) ||
				a.Type == "status" && !a.Not && inRange(a.Range, w.Status)
		})
		madeGood := slices.ContainsFunc(writes[i+1:], func(later schema.Request) bool {
			return later.Method == w.Method && samePath(later.URL, w.URL) && later.Status > 0 && later.Status < 400
		})
		switch {
		case isAwaited(w):
			list = append(list, schema.Warning{Code: "write-unanswered", Message: requestOutcome(w)})
		case (w.Status >= 400 || w.Status == 0) && !foreseen && !madeGood:
			list = append(list, schema.Warning{Code: "write-failed", Message: requestOutcome(w) + `; add a "request" assertion if that is expected`})
		}
	}
	return slices.Compact(list)
}

func samePath(a, b string) bool {
	first, errA := url.Parse(a)
	second, errB := url.Parse(b)
	return errA == nil && errB == nil && first.Host == second.Host && first.Path == second.Path
}
