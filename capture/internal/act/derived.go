package act

import (
	"regexp"
	"strings"

	"browserproof/schema"
)

// RoleWithin returns the target for the elements of a role inside another target. name is
// as an ARIA snapshot writes it, in quotes or between slashes, or "" for any.
func RoleWithin(outer schema.Target, role, name string) schema.Target {
	selector := selectorOf(outer) + " >> internal:role=" + role
	if strings.HasPrefix(name, `"`) {
		name += "s"
	}
	if name != "" {
		selector += "[name=" + name + "]"
	}
	return schema.Target{Selector: selector}
}

var (
	textFilter     = regexp.MustCompile(`:(has-text|text|text-is|text-matches|has|nth-child|nth-of-type)\((?:"[^"]*"|'[^']*'|\([^()]*\)|[^()])*\)|\s*>>\s*(text|nth|internal:has-text)=.*`)
	attributeValue = regexp.MustCompile(`\[([\w-]+)[~|^$*]?=[^\]]*\]`)
	numberedID     = regexp.MustCompile(`#([\w-]*?[a-zA-Z_-])\d+`)
	firstWord      = regexp.MustCompile(`^[a-zA-Z]+`)
)

// Kindred returns the target for all elements of the same kind as a target's, whatever they say: every row, for the row of one order.
func Kindred(t schema.Target) schema.Target {
	kindred := schema.Target{Frame: t.Frame, Role: t.Role}
	switch {
	case t.Role != "":
	case t.Label != "":
		kindred.Selector = "input, select, textarea, [aria-label]"
	case t.TestID != "":
		kindred.Selector = "[data-testid^=" + attributeString(firstWord.FindString(t.TestID)) + "]"
	case strings.HasPrefix(t.Selector, "text=") || strings.HasPrefix(t.Selector, ":") || strings.HasPrefix(t.Selector, `"`):
		kindred.Selector = "*"
	default:
		general := attributeValue.ReplaceAllStringFunc(textFilter.ReplaceAllString(t.Selector, ""), func(test string) string {
			if strings.HasPrefix(test, "[role=") || strings.HasPrefix(test, "[type=") || strings.HasPrefix(test, "[class") {
				return test
			}
			return attributeValue.ReplaceAllString(test, "[$1]")
		})
		kindred.Selector = numberedID.ReplaceAllString(general, `[id^="$1"]`)
	}
	return kindred
}
