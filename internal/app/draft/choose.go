package draft

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// tries is how many candidates of one kind are checked on the page.
	tries = 12
	// longest is the length of a drafted text, in characters.
	longest = 80
)

// A group is candidates of one kind, best first, of which at most a few are kept.
type group struct {
	claims     []claim
	most       int
	onlyIfNone bool
}

func groups(nodes []node) []group {
	taken := map[string]bool{}
	pick := func(most int, write func(node) claim, roles ...string) group {
		g := group{most: most}
		for _, main := range []bool{true, false} {
			for _, n := range nodes {
				if n.main == main && slices.Contains(roles, n.role) && len(g.claims) < tries && !taken[n.text] && suits(n) {
					g.claims, taken[n.text] = append(g.claims, write(n)), true
				}
			}
		}
		return g
	}
	shown := func(n node) claim { return claim{Type: "text", Value: text(opening(n.text))} }
	control := func(n node) claim { return claim{Type: "visible", Role: n.role, Name: text(n.text), Exact: true} }
	headings := pick(3, shown, "heading")
	controls := pick(4, control, "button", "textbox", "searchbox", "combobox", "checkbox", "tab")
	links := pick(2, control, "link")
	return []group{headings, pick(3, shown, "text"), controls, links}
}

// suits leaves out a name that is too long, and a scrap of a sentence between two links.
func suits(n node) bool {
	if n.role == "text" {
		first, _ := utf8.DecodeRuneInString(n.text)
		return steady(n.text) && !unicode.IsLower(first) && !unicode.IsPunct(first)
	}
	return steady(n.text) && (n.role == "heading" || opening(n.text) == n.text)
}

// fallbackGroup is for a page with nothing better: any text, with its numbers left open.
func fallbackGroup(nodes []node) group {
	g := group{most: 3, onlyIfNone: true}
	for _, n := range nodes {
		if len(g.claims) < tries && strings.ContainsFunc(n.text, unicode.IsLetter) && !passing.MatchString(n.text) {
			pattern := digits.ReplaceAllLiteralString(regexp.QuoteMeta(opening(n.text)), `\d+`)
			g.claims = append(g.claims, claim{Type: "text", Matches: text(pattern)})
		}
	}
	return g
}

// opening cuts a long text, after a word if it has spaces. It drops the mark of a heading's own link.
func opening(s string) string {
	s = strings.TrimRight(s, "¶ ")
	if runes := []rune(s); len(runes) > longest {
		s = string(runes[:longest])
		if end := strings.LastIndexByte(s, ' '); end > 0 {
			return s[:end]
		}
	}
	return s
}

var (
	digits = regexp.MustCompile(`\d+`)
	// passing matches English words of time and of waiting.
	passing = regexp.MustCompile(`(?i)\b(ago|just now|today|yesterday|tomorrow|(last|next) (week|month|year)|good (morning|afternoon|evening)|loading|please wait|` +
		`(mon|tues|wednes|thurs|fri|satur|sun)day|january|february|(?-i:March|May)|april|june|july|august|september|october|november|december)\b`)
	// secretPattern matches a secret that is introduced as one, an e-mail address, and what looks like a token.
	secretPattern = regexp.MustCompile(`(?i)\b(password|passphrase|secret|token|key|code|pin)( is\b|\s*[:=])|\w@\w|\w{24}|[a-z]\d+[a-z]+\d|[a-z]{4}\d`)
)

// steady reports whether s is words with no number, date or time among them.
func steady(s string) bool {
	return strings.ContainsFunc(s, unicode.IsLetter) && !strings.ContainsFunc(s, unicode.IsDigit) && !passing.MatchString(s)
}

func private(s string, secrets []string) bool {
	return secretPattern.MatchString(s) || repeats(s, secrets)
}

// repeats reports whether s holds one of values. A letter or two occur anywhere, and do not count.
func repeats(s string, values []string) bool {
	return slices.ContainsFunc(values, func(v string) bool { return len(v) > 2 && strings.Contains(s, v) })
}
