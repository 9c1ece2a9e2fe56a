package plain

import "strings"

// Code returns text as one Markdown code span, inside which nothing is markup, a link or
// a mention. A backtick, which would end it, becomes an apostrophe. Markdown may be
// printed into a CI system's log, so the span is as safe as a [Line].
func Code(text string) string {
	return "` " + Line(strings.NewReplacer("`", "'", "\n", " ").Replace(strings.TrimSpace(text))) + " `"
}
