package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/schema"
)

// A wildcard is a place where the recorded spec matches the required one only because
// it withholds a secret there. Whoever made the proof chose what that secret was.
type wildcard struct{ place, recorded, wanted string }

var (
	secretVariable = regexp.MustCompile(`\$\{secret:\w+\}`)
	// wordsForPeople and addresses match places in a spec.
	wordsForPeople = regexp.MustCompile(`^(name|story|tags\[\d+\])$|(^|\.)description$`)
	addresses      = regexp.MustCompile(`^((setup|steps|teardown)\[\d+\]\.)?url$|\.at$`)
	// sent matches what a request sends, which is an input like a typed text.
	sent = regexp.MustCompile(`^(setup|steps|teardown)\[\d+\]\.(headers|json|form|body)\b|^((setup|steps|teardown)\[\d+\]\.)?(assertions\[\d+\]\.)+headers\.`)
	// userInfo and parameterValue match the parts of an address that may hold a credential.
	userInfo       = regexp.MustCompile(`^(\w+://)[^/?#]*@`)
	parameterValue = regexp.MustCompile(`([?&#][^=&#]+=)[^&#]*`)
)

// sameWithout reports whether the two texts are equal once some parts are taken out of both.
func (w wildcard) sameWithout(parts ...*regexp.Regexp) bool {
	for _, part := range parts {
		w.recorded, w.wanted = part.ReplaceAllString(w.recorded, "${1}\x00"), part.ReplaceAllString(w.wanted, "${1}\x00")
	}
	return w.recorded == w.wanted
}

// weighWildcards sorts the wildcards of a comparison. One that stands for what the required
// spec claims openly is a difference. The cautions are for those that come close to that.
func (c *comparison) weighWildcards(recorded *schema.Spec, report *schema.Report) (cautions []schema.Warning) {
	typed, unavoidable := secretPlaces(recorded, report)
	for _, w := range c.wildcards {
		isAddress := addresses.MatchString(w.place)
		switch {
		case w.sameWithout(secretVariable), wordsForPeople.MatchString(w.place), slices.Contains(typed, w.place), sent.MatchString(w.place):
		case isAddress && w.sameWithout(userInfo):
		case isAddress && w.sameWithout(userInfo, parameterValue), rulesOf(report) == 1 && slices.Contains(unavoidable, w.place):
			cautions = append(cautions, schema.Warning{Code: "claim-withheld", Message: "the proof withholds what the spec states in " + w.place + ", so it may be of another value"})
		default:
			c.differences, c.withholdsClaim = append(c.differences, w.place+" is withheld in the proof, and the spec states it openly"), true
		}
	}
	return cautions
}

// secretPlaces returns the places of what steps type, which is an input and no claim, and those
// of the values that every run withholds: what a cookie or a password field is to hold.
func secretPlaces(spec *schema.Spec, report *schema.Report) (typed, unavoidable []string) {
	note := func(prefix string, assertions []schema.Assertion, results []schema.Result) {
		for i, a := range assertions[:min(len(assertions), len(results))] {
			password := slices.ContainsFunc(results[i].Observation.Matches, func(m schema.Match) bool { return m.Secret })
			if a.Traits().SecretValue || a.Traits().MayReadPassword && password {
				unavoidable = append(unavoidable, keysOf(fmt.Sprintf("%sassertions[%d].", prefix, i), "equals contains matches")...)
			}
		}
	}
	note("", spec.Assertions, report.Assertions)
	for i, step := range slices.Concat(spec.Setup, spec.Steps, spec.Teardown) {
		prefix := fmt.Sprintf("setup[%d].", i)
		if before := len(spec.Setup) + len(spec.Steps); i >= before {
			prefix = fmt.Sprintf("teardown[%d].", i-before)
		} else if i >= len(spec.Setup) {
			prefix = fmt.Sprintf("steps[%d].", i-len(spec.Setup))
		}
		if step.Traits().Types {
			typed = append(typed, keysOf(prefix, "value key")...)
		}
		typed = append(typed, prefix+"promptText")
		if i < len(report.Steps) {
			note(prefix, step.Assertions, report.Steps[i].Assertions)
		}
	}
	return typed, unavoidable
}

func keysOf(prefix, keys string) (places []string) {
	for key := range strings.FieldsSeq(keys) {
		places = append(places, prefix+key)
	}
	return places
}
