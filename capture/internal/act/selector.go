package act

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"browserproof/internal/leaf/defects"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// captures finds Playwright's *engine= form, which makes an earlier part of a chain the result.
var captures = regexp.MustCompile(`(^|>>)\s*\*[\w:-]+=`)

// SelectorOf returns a target as one Playwright selector.
func SelectorOf(t schema.Target) string { return selectorOf(t) }

// selectorOf writes a target as one Playwright selector, the way Playwright's own getBy… methods do.
func selectorOf(t schema.Target) string {
	mode := "i"
	if t.Exact {
		mode = "s"
	}
	selector := t.Selector
	switch {
	case t.Role != "" && lookAlikes(t.Name, t.Exact) != "":
		selector = fmt.Sprintf("internal:role=%s[name=%s]", t.Role, lookAlikes(t.Name, t.Exact))
	case lookAlikes(t.Label, t.Exact) != "":
		selector = "internal:label=" + lookAlikes(t.Label, t.Exact)
	case t.Role != "" && t.Name != "":
		selector = fmt.Sprintf("internal:role=%s[name=%s%s]", t.Role, attributeString(t.Name), mode)
	case t.Role != "":
		selector = "internal:role=" + t.Role
	case t.Label != "":
		selector = "internal:label=" + jsonString(t.Label) + mode
	case t.TestID != "":
		selector = fmt.Sprintf("internal:testid=[data-testid=%ss]", attributeString(t.TestID))
	case captures.MatchString(selector):
		// Nested, it keeps its meaning whatever is chained after it.
		selector = handOverEngine + "=none >> internal:or=" + jsonString(selector)
	case selector == "":
		selector = ":root"
	}
	if t.Nth != nil {
		selector += fmt.Sprintf(" >> nth=%d", *t.Nth)
	}
	if t.Frame != "" {
		selector = strings.Join(append(splitOutsideQuotes(t.Frame, nestedFrame), selector), enterFrame)
	}
	return selector
}

// nestedFrame stands between a frame and one inside it in a spec, and enterFrame is Playwright's word for that.
const (
	nestedFrame = " >>> "
	enterFrame  = " >> internal:control=enter-frame >> "
)

// splitOutsideQuotes is [strings.Split] for a selector, whose quoted texts may hold anything.
func splitOutsideQuotes(selector, separator string) (parts []string) {
	start, quote := 0, byte(0)
	for at := 0; at < len(selector); at++ {
		switch char := selector[at]; {
		case char == '\\':
			at++
		case char == quote:
			quote = 0
		case quote != 0:
		case char == '"' || char == '\'':
			quote = char
		case strings.HasPrefix(selector[at:], separator):
			parts, start = append(parts, selector[start:at]), at+len(separator)
			at = start - 1
		}
	}
	return append(parts, selector[start:])
}

// lookAlikes returns a name as a JavaScript pattern in which typographic and typed quotes,
// dashes and ellipses match each other. It returns "" for a name that has none.
func lookAlikes(name string, exact bool) string {
	name = strings.Join(strings.Fields(name), " ")
	marks := textmatch.Marks(name)
	if marks == nil {
		return ""
	}
	// Every character is escaped, since Playwright looks for quotes and >> even inside a pattern.
	escaped := func(text string) (out string) {
		for _, unit := range utf16.Encode([]rune(text)) {
			out += fmt.Sprintf(`\u%04x`, unit)
		}
		return strings.ReplaceAll(out, `\u0020`, `\s+`)
	}
	pattern, done := "", 0
	for _, mark := range marks {
		var spellings []string
		for _, spelling := range mark.Spellings {
			spellings = append(spellings, escaped(spelling))
		}
		pattern, done = pattern+escaped(name[done:mark.Start])+"(?:"+strings.Join(spellings, "|")+")", mark.End
	}
	if pattern += escaped(name[done:]); exact {
		return `/^\s*` + pattern + `\s*$/`
	}
	return "/" + pattern + "/i"
}

// plain matches selectors with none of the pseudo-classes, lists and escapes that Playwright reads in its own way.
var plain = regexp.MustCompile(`^(?:[\w#. >-]|\[[\w-]+(?:=[\w-]+|="[\w ./-]*")?\])+$`)

// PlainCSS returns a target as CSS that, if it is valid and there is no shadow root,
// matches what Playwright would; or "" for a target that needs Playwright.
func PlainCSS(t schema.Target) string {
	css := t.Selector
	if t.TestID != "" {
		css = "[data-testid=" + attributeString(t.TestID) + "]"
	}
	if t.Frame != "" || t.Nth != nil || !plain.MatchString(css) {
		return ""
	}
	return css
}

// IsNeededFor reports whether a spec is likely to need Playwright, which is then best started early.
func IsNeededFor(spec *schema.Spec) bool {
	return len(spec.Setup)+len(spec.Steps)+len(spec.Mask) > 0 || slices.ContainsFunc(schema.Leaves(spec.Assertions...), func(a schema.Assertion) bool {
		ignoresElements := a.Traits().HasTarget && len(defects.Selectors(a.Ignore)) > 0
		return ignoresElements || a.Snapshot != "" || len(a.Mask) > 0 || a.Target != schema.Target{} && PlainCSS(a.Target) == ""
	})
}

func attributeString(s string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(s) + `"`
}

func jsonString(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}
