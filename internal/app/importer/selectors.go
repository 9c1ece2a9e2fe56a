package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/schema"
)

var (
	ariaPart = regexp.MustCompile(`(?s)^aria/(.*?)(?:\[role=["']([\w-]+)["']\])?$`)
	testID   = regexp.MustCompile(`^\[data-testid=(?:"([^"\\]+)"|'([^'\\]+)'|([\w-]+))\]$`)
	// generatedID matches the ids that frameworks count out or draw at random, which differ from run to run.
	generatedID = regexp.MustCompile(`#[\w-]*(\d{3}|[-_]\d+\b|\\:|\\3\d)`)
	// roles are those that Chrome and Playwright call the same.
	roles = strings.Fields("alert button cell checkbox columnheader combobox dialog form heading link listbox main menu menuitem " +
		"navigation option radio row searchbox slider spinbutton switch tab table textbox treeitem")
)

// target returns the best of a step's alternatives. It is not set if none can be stated.
func (s step) target() (best schema.Target) {
	bestRank := 0
	for _, alternative := range s.Selectors {
		if t, rank := alternative.target(s.Type == "change"); rank > bestRank {
			best, bestRank = t, rank
		}
	}
	var frames []string
	for _, index := range s.Frame {
		frames = append(frames, fmt.Sprintf("iframe, frame >> nth=%d", index))
	}
	best.Frame = strings.Join(frames, " >>> ")
	return best
}

// How likely each kind of selector is to find the same element in a later run. A name with no role
// comes late, since Playwright has no selector for that, and ours only comes close.
const (
	unusable = iota
	byText
	byGeneratedID
	byNameAlone
	byXPath
	byCSS
	byTestID
	byRole
)

func (s selector) target(isField bool) (t schema.Target, rank int) {
	if len(s) == 0 {
		return t, unusable
	} else if m := ariaPart.FindStringSubmatch(s[0]); len(s) == 1 && m != nil && m[1] != "" && slices.Contains(roles, m[2]) {
		return schema.Target{Role: m[2], Name: m[1], Exact: true}, byRole
	} else if m := testID.FindStringSubmatch(s[0]); len(s) == 1 && m != nil {
		return schema.Target{TestID: cmp.Or(m[1:]...)}, byTestID
	}
	parts := make([]string, len(s))
	rank = byCSS
	for i, part := range s {
		var partRank int
		parts[i], partRank = translate(part, isField)
		rank = min(rank, partRank)
	}
	// Playwright's XPath does not look into shadow roots.
	if len(s) > 1 && strings.HasPrefix(s[len(s)-1], "xpath/") {
		rank = unusable
	}
	return schema.Target{Selector: strings.Join(parts, " >> ")}, rank
}

// translate returns one part of a selector in Playwright's notation.
func translate(part string, isField bool) (string, int) {
	kind, rest, _ := strings.Cut(part, "/")
	switch kind {
	case "aria":
		return byName(ariaPart.FindStringSubmatch(part))
	case "text":
		if isField || strings.TrimSpace(rest) == "" { // a field's text is what was typed into it
			return "", unusable
		}
		return ":text(" + quote(rest) + ")", byText
	case "xpath":
		if generatedID.MatchString(strings.ReplaceAll(rest, `@id="`, "#")) {
			return "xpath=" + rest, byGeneratedID
		}
		return "xpath=" + rest, byXPath
	case "pierce":
		part = rest
	}
	switch {
	case strings.TrimSpace(part) == "" || strings.Contains(part, "::-p-"):
		return "", unusable
	case generatedID.MatchString(part):
		return part, byGeneratedID
	}
	// Puppeteer's own combinators step into shadow roots, as all of Playwright's CSS does.
	return strings.NewReplacer(">>>>", ">", ">>>", " ").Replace(part), byCSS
}

func byName(parts []string) (string, int) {
	name, role := parts[1], parts[2]
	switch isKnown := slices.Contains(roles, role); {
	case isKnown && name == "":
		return "role=" + role, byNameAlone
	case isKnown:
		return "role=" + role + "[name=" + quote(name) + "]", byNameAlone
	case name == "":
		return "", unusable
	}
	// A label's text finds the label, and a step on that reaches its control.
	return fmt.Sprintf(":is(:text-is(%[1]s), [aria-label=%[1]s], [placeholder=%[1]s], [alt=%[1]s]):visible", quote(name)), byNameAlone
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ").Replace(text) + `"`
}

// name returns the accessible name that the Recorder saw, or "".
func (s step) name() string {
	for _, part := range slices.Backward(slices.Concat(s.Selectors...)) {
		if m := ariaPart.FindStringSubmatch(part); m != nil && m[1] != "" {
			return strings.TrimSpace(m[1])
		}
	}
	return ""
}

// secretWords are what fields for secrets are called. A Recorder file does not say of which type a field was.
var secretWords = regexp.MustCompile(`(?i)passw|passphrase|passcode|passe\b|pwd|secret|token|api.?key|one.?time|card.?number|` +
	`(^|[^a-z])(pass|pw|pin|t?otp|cv[vc])([^a-z]|$)|(?-i:[a-z](Pass|Pw|Pin|Otp)([^a-z]|$))|` +
	`kennwort|contraseña|senha|wachtwoord|lösenord|hasło|heslo|şifre|parola|пароль|密码|密碼|パスワード|비밀번호`)

// takesSecret reports whether a step's selectors sound like those of a field for a secret, or hold one of marks.
func (s step) takesSecret(marks []string) bool {
	return slices.ContainsFunc(slices.Concat(s.Selectors...), func(part string) bool {
		holds := func(mark string) bool { return strings.Contains(strings.ToLower(part), strings.ToLower(mark)) }
		return !strings.HasPrefix(part, "text/") && (secretWords.MatchString(part) || slices.ContainsFunc(marks, holds))
	})
}
