package act

import (
	_ "embed"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

// This file finds a target for an element that a person can read and a later run can use.
// Playwright's generator picks well, but it writes in its private "internal:" notation.

//go:embed csspath.js
var cssPathScript string

// lastingTarget returns a target that matches only the element of a reference. It is not set if the element has gone.
func lastingTarget(page playwright.Page, ref reference) schema.Target {
	// playwright-go has no method that gives a locator's selector. It is unchanged if nothing matches.
	generated := reflect.ValueOf(page.Locator(ref.selector).Normalize()).Elem().FieldByName("selector").String()
	if generated == ref.selector {
		return schema.Target{}
	}
	documents := splitOutsideQuotes(generated, enterFrame)
	var frames []string
	for i, selector := range documents[:len(documents)-1] {
		frame := firstThatFits(page, strings.Join(documents[:i+1], enterFrame), frames, schema.Target{Selector: publicSelector(selector)})
		if !frame.IsSet() {
			return schema.Target{}
		}
		frame.Frame = ""
		frames = append(frames, selectorOf(frame))
	}
	return firstThatFits(page, ref.selector, frames, publicTarget(documents[len(documents)-1]), ref.described)
}

// firstThatFits returns the first candidate that, inside frames, matches the element meant and no other.
// Failing that, it names the element by its place. The generator's own choice may not fit, since it
// names the button or link around an element, and the public notation differs in small ways.
func firstThatFits(page playwright.Page, meant string, frames []string, candidates ...schema.Target) schema.Target {
	matchesOne := func(selector string) bool {
		count, err := page.Locator(selector).Count()
		return err == nil && count == 1
	}
	fits := func(t schema.Target) bool {
		inDocument := selectorOf(t)
		t.Frame = strings.Join(frames, nestedFrame)
		return t.IsSet() && matchesOne(selectorOf(t)) && matchesOne(meant+" >> internal:and="+jsonString(inDocument))
	}
	at := slices.IndexFunc(candidates, fits)
	if at < 0 {
		answer, _ := page.Locator(meant).Evaluate(calling(cssPathScript, "cssPath"), nil, playwright.LocatorEvaluateOptions{Timeout: milliseconds(3 * time.Second)})
		path, _ := answer.(string)
		// A shadow root's children and its host's own can have the same path.
		candidates = []schema.Target{{Selector: path}, {Selector: path, Nth: new(0)}, {Selector: path, Nth: new(1)}}
		if at = slices.IndexFunc(candidates, fits); at < 0 {
			return schema.Target{}
		}
	}
	candidates[at].Frame = strings.Join(frames, nestedFrame)
	return candidates[at]
}

// quotedText is a text in Playwright's notation, and "s" if it must match exactly or else "i".
const quotedText = `("(?:[^"\\]|\\.)*")([si])`

var (
	rolePart      = regexp.MustCompile(`^internal:role=(\w+)(?:\[name=` + quotedText + `\])?$`)
	labelPart     = regexp.MustCompile(`^internal:label=` + quotedText + `$`)
	attributePart = regexp.MustCompile(`^internal:(?:attr|testid)=\[([\w-]+)=` + quotedText + `\]$`)
	textPart      = regexp.MustCompile(`^internal:(text|has-text)=` + quotedText + `$`)
)

// publicTarget rewrites a generated selector with a spec's own keys, if it can, or else as [publicSelector] does.
func publicTarget(generated string) (t schema.Target) {
	parts := splitOutsideQuotes(generated, " >> ")
	if index, found := strings.CutPrefix(parts[len(parts)-1], "nth="); found {
		nth, _ := strconv.Atoi(index)
		t.Nth, parts = &nth, parts[:len(parts)-1]
	}
	rest := strings.Join(parts, " >> ")
	if m := rolePart.FindStringSubmatch(rest); m != nil {
		t.Role, t.Name, t.Exact = m[1], unquote(m[2]), m[3] == "s"
	} else if m := labelPart.FindStringSubmatch(rest); m != nil {
		t.Label, t.Exact = unquote(m[1]), m[2] == "s"
	} else if m := attributePart.FindStringSubmatch(rest); m != nil && m[1] == "data-testid" {
		t.TestID = unquote(m[2])
	} else {
		t.Selector = publicSelector(rest)
	}
	return t
}

// publicSelector rewrites a generated selector in the notation that Playwright documents. It returns "" if that has no words for it.
func publicSelector(generated string) string {
	parts := splitOutsideQuotes(generated, " >> ")
	for i, part := range parts {
		if parts[i] = publicPart(part); parts[i] == "" {
			return ""
		}
	}
	return strings.Join(parts, " >> ")
}

func publicPart(part string) string {
	role, attribute, text := rolePart.FindStringSubmatch(part), attributePart.FindStringSubmatch(part), textPart.FindStringSubmatch(part)
	compared := func(name, quoted, mode string) string {
		if mode == "s" {
			return "[" + name + "=" + quoted + "]"
		}
		return "[" + name + "*=" + quoted + " i]"
	}
	switch {
	case role != nil && role[2] == "":
		return "role=" + role[1]
	case role != nil:
		return "role=" + role[1] + compared("name", role[2], role[3])
	case attribute != nil:
		return compared(attribute[1], attribute[2], attribute[3])
	case text != nil && text[1] == "has-text":
		return ":scope:has-text(" + text[2] + ")"
	case text != nil && text[3] == "s":
		return ":text-is(" + text[2] + ")"
	case text != nil:
		return ":text(" + text[2] + ")"
	case strings.HasPrefix(part, "internal:"):
		return ""
	}
	return part
}

// unquote returns "" for what is no JSON string.
func unquote(quoted string) (text string) {
	_ = json.Unmarshal([]byte(quoted), &text)
	return text
}
