package assert

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// ToRemember returns the assertion that must hold before a "remember" step reads its
// value, so that it reads only what a person would see.
func ToRemember(step schema.Step) schema.Assertion {
	a := schema.Assertion{Type: cmp.Or(step.From, "text"), Target: step.Target, Attribute: step.Attribute, EveryMatch: true}
	if step.Attribute != "" {
		a.Type = "attribute"
	}
	a.Matches = new(cmp.Or(step.Matches, `\S(?s:.*\S)?`))
	return a
}

// Readings returns the texts that the assertion of [ToRemember] held on.
func Readings(a schema.Assertion, o schema.Observation) (texts []string) {
	switch {
	case a.Type == "url":
		return today.addressForms(*o.Text, "")
	case o.Text != nil:
		return []string{textmatch.Fold(*o.Text)}
	case a.Traits().NeedsText:
		for _, m := range filter(occurrences(a, o), isSeen) {
			// A pattern may need the letters around its match, and must not match those instead.
			text := *m.Value
			if !pattern(a).Holds(text) {
				text = m.Before + text + m.After
			}
			texts = append(texts, text)
		}
		return texts
	}
	for _, m := range filter(preferredMatches(o), hasValue) {
		texts = append(texts, *m.Value)
	}
	return texts
}

// Remember returns the one value that a step keeps of some texts: what its pattern's first group,
// or else its whole pattern, matches there. An empty value would make a later assertion empty.
func Remember(step schema.Step, texts []string) (string, error) {
	values := slices.Clone(texts)
	if step.Matches != "" {
		pattern, err := regexp.Compile(step.Matches)
		if err != nil {
			return "", err
		}
		values = nil
		for _, text := range texts {
			for _, groups := range pattern.FindAllStringSubmatch(text, limits.Matches) {
				values = append(values, groups[min(1, len(groups)-1)])
			}
			// The other forms of an address only repeat it.
			if step.From == "url" && len(values) > 0 {
				break
			}
		}
		if len(values) == 0 && len(texts) > 0 {
			return "", fmt.Errorf("/%s/ does not match %s", step.Matches, quote(fmt.Sprintf("%.200s", texts[0])))
		}
	} else if step.From == "url" {
		values = values[:1]
	}
	for i := range values {
		values[i] = strings.TrimSpace(values[i])
	}
	values = slices.Compact(slices.Sorted(slices.Values(filter(values, func(v string) bool { return textmatch.Fold(v) != "" }))))
	switch {
	case len(values) == 0:
		return "", errors.New("the value is empty, so there is nothing to remember")
	case len(values) > 1:
		return "", fmt.Errorf("there are %d different values, such as %.100q and %.100q\nnarrow it down to one", len(values), values[0], values[1])
	case len(values[0]) > limits.TextBytes:
		return "", fmt.Errorf("the value is longer than %d bytes\ncut out what you need with \"matches\"", limits.TextBytes)
	}
	return values[0], nil
}
