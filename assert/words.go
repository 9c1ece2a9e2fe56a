package assert

import (
	"cmp"
	"fmt"
	"strings"

	"browserproof/schema"
)

func quote(s string) string { return `"` + s + `"` }

func expected(a schema.Assertion) string {
	words := a.Type
	if k, ok := kinds[a.Type]; ok {
		words = k.words(a)
	} else if a.Traits().HasBranches {
		words = anyOfWords(a)
	}
	if a.Not {
		words = "not: " + words
	}
	switch a.At {
	case "":
		return words
	case ".":
		return words + ", opened afresh"
	}
	return words + ", at " + a.At
}

// TargetWords names a target as messages do, such as `button "Pay"`.
func TargetWords(t schema.Target) string {
	words := t.Selector
	switch {
	case t.Role != "" && t.Name != "":
		words = t.Role + " " + quote(t.Name)
	case t.Role != "":
		words = "role " + t.Role
	case t.Label != "":
		words = "label " + quote(t.Label)
	case t.TestID != "":
		words = "test id " + quote(t.TestID)
	}
	if t.Nth != nil {
		words += fmt.Sprintf(" (nth %d)", *t.Nth)
	}
	if t.Frame != "" {
		words = cmp.Or(words, "the page") + " in frame " + t.Frame
	}
	return words
}

func comparisonWords(c schema.Comparison) string {
	words := "is present"
	switch {
	case c.IsTyped():
		words = typedWords(c)
	case c.Equals != nil:
		words = "is " + quote(*c.Equals)
	case c.Contains != nil:
		words = "contains " + quote(*c.Contains)
	case c.Matches != nil:
		words = "matches /" + *c.Matches + "/"
	}
	if c.IgnoreCase && c.List != nil {
		words += " and case"
	} else if c.IgnoreCase {
		words += " in any case"
	}
	return words
}

func rangeWords(r schema.Range) string {
	switch {
	case r.AtMost == nil && r.AtLeast == nil:
		return "any"
	case r.AtMost == nil:
		return fmt.Sprintf("at least %d", *r.AtLeast)
	case r.AtLeast == nil:
		return fmt.Sprintf("at most %d", *r.AtMost)
	case *r.AtLeast == *r.AtMost:
		return fmt.Sprint(*r.AtLeast)
	}
	return fmt.Sprintf("%d to %d", *r.AtLeast, *r.AtMost)
}

func phrase(parts ...string) string {
	return strings.Join(filter(parts, func(s string) bool { return s != "" }), " ")
}

func urlWords(a schema.Assertion) string {
	return phrase("address", a.Part, comparisonWords(a.Comparison))
}

func titleWords(a schema.Assertion) string { return "title " + comparisonWords(a.Comparison) }

func textWords(a schema.Assertion) string {
	words := "text " + strings.TrimPrefix(comparisonWords(a.Comparison), "contains ")
	if a.IsTyped() {
		words = "text shows" + strings.TrimPrefix(words, "text is")
	}
	if target := TargetWords(a.Target); target != "" {
		words += " in " + target
	}
	if a.Drawn {
		words += ", written or drawn"
	}
	return words
}

func visibleWords(a schema.Assertion) string { return TargetWords(a.Target) + " is seen" }

func countWords(a schema.Assertion) string {
	return phrase("count of", TargetWords(a.Target), "is", rangeWords(a.Range))
}

func valueWords(a schema.Assertion) string {
	return phrase("value of", TargetWords(a.Target), comparisonWords(a.Comparison))
}

func stateWords(a schema.Assertion) string { return phrase(TargetWords(a.Target), "is", a.Is) }

func attributeWords(a schema.Assertion) string {
	return phrase("attribute", a.Attribute, "of", TargetWords(a.Target), comparisonWords(a.Comparison))
}

func styleWords(a schema.Assertion) string {
	return phrase(a.Property, "of", TargetWords(a.Target), comparisonWords(a.Comparison))
}

func ariaWords(a schema.Assertion) string {
	return phrase(cmp.Or(TargetWords(a.Target), "the page"), "matches the ARIA snapshot")
}

func statusWords(a schema.Assertion) string { return "HTTP status is " + rangeWords(a.Range) }

func requestWords(a schema.Assertion) string {
	request := phrase("request", a.Method, a.URL)
	if a.Last {
		request = "the last " + request
	}
	if a.Matches != nil {
		request += " matching /" + *a.Matches + "/"
	}
	if a.Status.IsSet() {
		return phrase(request, sentWords(a), "answered", rangeWords(a.Status))
	}
	return phrase(request, "was made", sentWords(a))
}

func noErrorsWords(schema.Assertion) string { return "no errors in the page" }

func entryWords(a schema.Assertion) string {
	if a.Traits().SecretValue && a.Comparison.IsSet() {
		return phrase(a.Type, quote(a.Key), "has the expected value")
	}
	return phrase(a.Area, a.Type, quote(a.Key), comparisonWords(a.Comparison))
}

func downloadWords(a schema.Assertion) string {
	words := "download"
	if a.Filename != "" {
		words += " " + quote(a.Filename)
	}
	if a.Size.IsSet() {
		words += " of " + rangeWords(a.Size) + " bytes"
	}
	if a.SHA256 != "" {
		words += " with SHA-256 " + a.SHA256
	}
	if a.Content.IsSet() {
		words += " whose text " + comparisonWords(a.Content)
	}
	if a.Content.IsTyped() {
		words = strings.Replace(words, " whose text is ", " whose text has ", 1)
	}
	return words
}
