package observe

import (
	"regexp"
	"strings"

	"browserproof/internal/leaf/textmatch"
)

// unknown stands in a reading for a CSS counter or quote whose text the engine cannot tell.
const unknown = "\uFFFC"

// counterText matches what a counter or a quote may show: a number, a Roman numeral, a letter or a quotation mark.
var counterText = regexp.MustCompile(`\d+(\.\d+)*|(?i:\b([ivxlcdm]+|[a-z])\b)|["'\p{Pi}\p{Pf}„‚「」『』]`)

// counterDoubt says why a text may be in a scope all the same, if a part of it could be an unknown counter or quote.
func (s scope) counterDoubt(q *query) string {
	if !couldBeShownBy(s.text.Text(), textmatch.New(q.Equals, q.Contains, q.Matches, q.IgnoreCase), q.IsTyped()) {
		return ""
	}
	return "a part of it may be drawn by a CSS counter or quote, whose text this browser does not tell"
}

func couldBeShownBy(text string, wanted textmatch.Pattern, isTyped bool) bool {
	if !strings.Contains(text, unknown) {
		return false
	} else if isTyped || wanted.Mode == textmatch.Matches {
		return true
	}
	// Each part that looks like a counter may be one, or may be text.
	var pattern strings.Builder
	folded, from := textmatch.Fold(wanted.Text), 0
	parts := counterText.FindAllStringIndex(folded, -1)
	for _, part := range parts {
		pattern.WriteString(regexp.QuoteMeta(folded[from:part[0]]) + "(" + regexp.QuoteMeta(folded[part[0]:part[1]]) + "|" + unknown + `(\.` + unknown + ")*)")
		from = part[1]
	}
	search, err := regexp.Compile("(?i)" + pattern.String() + regexp.QuoteMeta(folded[from:]))
	if err != nil {
		return true
	}
	for _, found := range search.FindAllString(textmatch.Fold(text), -1) {
		if strings.Contains(found, unknown) {
			return true
		}
	}
	return false
}
