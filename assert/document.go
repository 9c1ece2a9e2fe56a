package assert

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"browserproof/schema"
)

// addressForms returns a part of an address as it is, and percent-decoded.
func addressForms(address, part string) []string {
	rest, fragment, _ := strings.Cut(address, "#")
	rest, query, _ := strings.Cut(rest, "?")
	text := address
	switch u, err := url.Parse(rest); {
	case part == "fragment":
		text = fragment
	case part == "query":
		text = query
	case part != "" && err != nil:
		return nil
	case part == "origin":
		text = u.Scheme + "://" + u.Host
	case part == "path":
		text = u.EscapedPath()
	}
	list := []string{text}
	if decoded, err := url.PathUnescape(text); err == nil {
		list = append(list, decoded)
	}
	// In a query, a plus stands for a space.
	if decoded, err := url.PathUnescape(strings.Replace(text, query, strings.ReplaceAll(query, "+", " "), 1)); err == nil {
		list = append(list, decoded)
	}
	return slices.Compact(list)
}

func judgeURL(a schema.Assertion, o schema.Observation) finding {
	var forms []string
	if o.Text != nil {
		forms = addressForms(*o.Text, a.Part)
	}
	if forms == nil {
		return finding{cannotTell: "the address could not be read"}
	}
	return finding{holds: slices.ContainsFunc(forms, pattern(a).Holds), actual: forms[0], failure: different, reason: "it is " + quote(forms[0])}
}

func judgeTitle(a schema.Assertion, o schema.Observation) finding {
	if o.Text == nil {
		return finding{cannotTell: "the title could not be read"}
	}
	return finding{holds: pattern(a).Holds(*o.Text), actual: *o.Text, failure: different, reason: "it is " + quote(*o.Text)}
}

func judgeStatus(a schema.Assertion, o schema.Observation) finding {
	if o.Number == nil {
		return finding{cannotTell: "the document came with no HTTP status"}
	}
	actual := strconv.Itoa(*o.Number)
	return finding{holds: inRange(a.Range, *o.Number), actual: actual, failure: different, reason: "it is " + actual}
}

// judgeEntry judges a cookie or a storage entry. A cookie's value is a secret, so it is not repeated.
func judgeEntry(a schema.Assertion, o schema.Observation) finding {
	if o.Text == nil {
		return finding{actual: "absent", failure: missing, reason: withNearest("there is none of that name", o), nothingToJudge: a.Comparison.IsSet()}
	}
	f := finding{holds: pattern(a).HoldsExactly(*o.Text), actual: *o.Text, failure: different, reason: "it is " + quote(*o.Text)}
	if a.Traits().SecretValue {
		f.actual, f.reason = "present; its value is withheld", "it has another value"
	}
	return f
}
