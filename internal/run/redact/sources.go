package redact

import (
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

var (
	anyVariable = regexp.MustCompile(`\$\{\w+:[\w-]+\}`)
	// riskyComment matches a comment that may hold a secret which the run never met: one that
	// speaks of a credential, and a step, a value or an address with a query that was commented out.
	riskyComment = regexp.MustCompile(`(?i)passw|passphrase|passcode|secret|token|credential|cookie|bearer|authorization|api[ _-]?key|private[ _-]?key|` +
		`\b(?:pw|pwd|pin|otp|totp|jwt|cvv|cvc)\b|\b(?:pass|key|value|equals|contains|with|json|form|body|headers)["']?\s*[:=]|://\S*[@?]|\?\S+=`)
)

// A loss is a value of the claim as it was written, and what is left of it in the evidence.
type loss struct{ written, left string }

// hideSources takes out of the files' texts all that hideSpec took out of the claim. A file
// in which that cannot be done for certain is left out, and the report then shows the claim.
func (r Redactor) hideSources() {
	all := losses(r.Spec.Written, r.Report.Spec)
	// An assertion may well expect a text that a skipped step would have typed.
	var asserted []loss
	r.eachResult(func(a schema.Assertion, result *schema.Result) {
		asserted = append(asserted, losses(a.Source.Written, result.Assertion)...)
	})
	value := func(keys []string, text string) string {
		if slices.Contains(keys, "assertions") {
			return r.hideInSource(keys, text, asserted)
		}
		return r.hideInSource(keys, text, all)
	}
	comment := func(text string) string {
		lost := slices.ContainsFunc(all, func(l loss) bool { return len(l.written) >= shortestCredential && strings.Contains(text, l.written) })
		if lost || riskyComment.MatchString(text) {
			return " [withheld]"
		}
		return text
	}
	r.Report.Sources = nil
	if r.Report.SpecFile == "" {
		return
	}
	for _, file := range r.Spec.Sources {
		if hidden, ok := file.Rewritten(value, comment); ok {
			r.Report.Sources = append(r.Report.Sources, hidden)
		}
	}
}

func (r Redactor) hideInSource(keys []string, text string, lost []loss) string {
	literals := slices.DeleteFunc(anyVariable.Split(text, -1), func(part string) bool { return strings.TrimSpace(part) == "" })
	if len(keys) == 0 || len(literals) == 0 {
		return text
	}
	key := keys[len(keys)-1]
	// The claim holds neither a flow's arguments nor a scenario's own words, but only what was made of them.
	indirect := slices.Contains(keys, "with") || strings.Contains(text, "${param:") || r.Spec.Scenario != nil
	if indirect && secret.NamesCredential(key) {
		return withheld
	} else if !indirect && slices.Contains(keywords, key) {
		return text
	}
	for _, l := range lost {
		isLost := func(part string) bool { return strings.Contains(l.written, part) && !strings.Contains(l.left, part) }
		switch {
		case l.written == text && (l.left != withheld || indirect || key == "key" || slices.Contains(compared, key)):
			return l.left
		case indirect && (slices.ContainsFunc(literals, isLost) || strings.Contains(text, l.written)):
			return withheld
		}
	}
	return r.hideWithin("", text)
}

// losses compares a JSON text with its redacted copy, which has the same values in the same order.
func losses(written, redacted []byte) (lost []loss) {
	values := func(data []byte) (all []string) {
		rewrite(data, func(_, text string) string {
			all = append(all, text)
			return text
		})
		return all
	}
	left := values(redacted)
	for i, text := range values(written) {
		if i >= len(left) {
			lost = append(lost, loss{text, withheld})
		} else if left[i] != text {
			lost = append(lost, loss{text, left[i]})
		}
	}
	return lost
}
