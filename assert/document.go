package assert

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"browserproof/schema"
)

// addressForms returns a part of an address as it is, and percent-decoded. A
// separator stays encoded, because /files/a%2Fb is not /files/a/b.
func (v rules) addressForms(address, part string) []string {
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
	if v == firstRules {
		return wholeDecodings(text, query)
	}
	// In a query, a plus stands for a space.
	spaced := strings.ReplaceAll(query, "+", " ")
	switch part {
	case "query":
		return slices.Compact([]string{text, decodeQuery(text), decodeQuery(spaced)})
	case "fragment":
		return slices.Compact([]string{text, decodeFragment(text)})
	}
	return slices.Compact([]string{text, decodeAddress(text), decodeAddress(strings.Replace(text, "?"+query, "?"+spaced, 1))})
}

// wholeDecodings are the forms of the first rules, which decoded separators too.
func wholeDecodings(text, query string) []string {
	list := []string{text}
	if decoded, err := url.PathUnescape(text); err == nil {
		list = append(list, decoded)
	}
	if decoded, err := url.PathUnescape(strings.Replace(text, query, strings.ReplaceAll(query, "+", " "), 1)); err == nil {
		list = append(list, decoded)
	}
	return slices.Compact(list)
}

func decodeAddress(address string) string {
	rest, fragment, hasFragment := strings.Cut(address, "#")
	path, query, hasQuery := strings.Cut(rest, "?")
	decoded := decodePath(path)
	if hasQuery {
		decoded += "?" + decodeQuery(query)
	}
	if hasFragment {
		decoded += "#" + decodeFragment(fragment)
	}
	return decoded
}

// decodeFragment takes a fragment for parameters if it begins with one, and else for a route.
func decodeFragment(fragment string) string {
	if i := strings.IndexAny(fragment, "/?="); i >= 0 && fragment[i] == '=' {
		return decodeQuery(fragment)
	}
	return decodeAddress(fragment)
}

func decodePath(path string) string { return decodeExcept(path, "/?#") }

// valueEnd matches the padding or the question mark that ends a value, and so separates nothing.
var valueEnd = regexp.MustCompile(`(?i)(%3D|%3F)+$`)

func decodeQuery(query string) string {
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		end := ""
		if strings.Contains(parameter, "=") {
			end = valueEnd.FindString(parameter)
		}
		parameters[i] = decodeExcept(strings.TrimSuffix(parameter, end), "&=?#") + decodeExcept(end, "")
	}
	return strings.Join(parameters, "&")
}

// percentEscape takes a twice-encoded character as one escape, so that it is not decoded into another.
var percentEscape = regexp.MustCompile(`%(25)?[[:xdigit:]]{2}`)

// decodeExcept percent-decodes all of text but the separators.
func decodeExcept(text, separators string) string {
	return percentEscape.ReplaceAllStringFunc(text, func(escape string) string {
		decoded, _ := url.PathUnescape(escape) // The pattern admits only sound escapes.
		if strings.Contains(separators, decoded) || len(decoded) > 1 && strings.Contains(separators, decodeExcept(decoded, "")) {
			return strings.ToUpper(escape)
		}
		return decoded
	})
}

func (v rules) judgeURL(a schema.Assertion, o schema.Observation) finding {
	var forms []string
	if o.Text != nil {
		forms = v.comparedForms(a, *o.Text)
	}
	if forms == nil {
		return finding{cannotTell: "the address could not be read"}
	}
	return finding{holds: slices.ContainsFunc(forms, meets(a, pattern(a).Holds)), actual: forms[0], failure: different, reason: "it is " + quote(forms[0])}
}

func (v rules) judgeTitle(a schema.Assertion, o schema.Observation) finding {
	if o.Text == nil {
		return finding{cannotTell: "the title could not be read"}
	}
	return finding{holds: meets(a, v.asRead(a).Holds)(*o.Text), actual: *o.Text, failure: different, reason: "it is " + quote(*o.Text)}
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
	f := finding{holds: meets(a, pattern(a).HoldsExactly)(*o.Text), actual: *o.Text, failure: different, reason: "it is " + quote(*o.Text)}
	if a.Traits().SecretValue {
		f.actual, f.reason = "present; its value is withheld", "it has another value"
	}
	return f
}
