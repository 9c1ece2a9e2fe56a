package variables

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// A Notation writes a value so that it is plain text at the end of before. The
// error completes the words "the value of ${var:…}".
type Notation func(before, value string) (string, error)

// Plain is the notation of a text in which no character means anything.
func Plain(_, value string) (string, error) { return value, nil }

// Pattern is the notation of a regular expression.
func Pattern(_, value string) (string, error) { return "(?:" + regexp.QuoteMeta(value) + ")", nil }

// JSON is the notation of a string within JSON.
func JSON(_, value string) (string, error) {
	quoted, err := json.Marshal(value)
	return string(quoted[1 : len(quoted)-1]), err
}

// Body is the notation of a request's body, which is JSON if it begins as JSON does.
func Body(before, value string) (string, error) {
	if start := strings.TrimSpace(before); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return JSON(before, value)
	}
	return value, nil
}

// Address is the notation of an address. A value at its start is an address itself, such as
// the target of a link, and anywhere else it is one segment or one parameter.
func Address(before, value string) (string, error) {
	if strings.TrimSpace(before) == "" {
		if u, err := url.Parse(value); err != nil || u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https" {
			return "", errors.New("is no http:// or https:// address, and no path")
		}
		return value, nil
	}
	// No encoding keeps a browser from reading these as a move up the path.
	if strings.Trim(value, ".") == "" && len(value) <= 2 && !strings.ContainsAny(before, "?#") {
		return "", errors.New("is only dots, and cannot be a part of a path")
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
}

// JSONPath is the notation of a path into JSON.
func JSONPath(before, value string) (string, error) {
	switch quote, _ := openQuote(before); {
	case quote != 0 && !strings.ContainsFunc(value, unicode.IsControl):
		return inQuotes(quote, value), nil
	case quote == 0 && isWord(value):
		return value, nil
	}
	return "", errors.New("would change the meaning of the path\nput the variable in quotes")
}

// Snapshot is the notation of an ARIA snapshot, which is YAML with quotes and patterns inside.
func Snapshot(_, value string) (string, error) {
	if strings.ContainsAny(value, "\"'\\/:#[]{}&*!|>%@`\n") {
		return "", errors.New("has a symbol that an ARIA snapshot would read as its own\ncheck it with a \"text\" assertion")
	}
	return value, nil
}

var (
	xpathPart   = regexp.MustCompile(`^\s*(xpath\s*=|\(*//|\.\.)`)
	enginePart  = regexp.MustCompile(`^\s*[\w:-]+\s*=`)
	patternPart = regexp.MustCompile(`=\s*/[^/]*$|:text-matches\([^)]*$`)
	// nameStart matches where a CSS name begins, which a digit may not do unescaped.
	nameStart = regexp.MustCompile(`([#.]|\[[^\]]*=)$`)
)

// Selector is the notation of a Playwright selector, which chains CSS, XPath and engines of its own.
func Selector(before, value string) (string, error) {
	quote, part := openQuote(before)
	part = strings.TrimPrefix(strings.TrimSpace(part), "css=")
	switch {
	case strings.ContainsFunc(value, unicode.IsControl), patternPart.MatchString(part) && !isWord(value):
	case xpathPart.MatchString(part):
		// XPath has no escapes.
		if quote != 0 && !strings.ContainsAny(value, string(quote)+`\`) || isWord(value) {
			return value, nil
		}
	case quote != 0:
		return inQuotes(quote, value), nil
	case !enginePart.MatchString(part):
		return cssName(value, nameStart.MatchString(part)), nil
	case isWord(value), strings.HasPrefix(part, "text=") && !strings.ContainsAny(value, "\"'`\\/>"):
		return value, nil
	}
	return "", errors.New("would change the meaning of the selector\nuse \"name\" or \"label\", or CSS with the variable in quotes")
}

// openQuote returns the quote that is open at the end of a text, or 0, and what follows the last >> outside quotes.
func openQuote(text string) (quote byte, lastPart string) {
	lastPart = text
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		case quote == 0 && strings.HasPrefix(text[i:], ">>"):
			lastPart = text[i+2:]
		}
	}
	return quote, lastPart
}

func inQuotes(quote byte, value string) string {
	return strings.NewReplacer(`\`, `\\`, string(quote), `\`+string(quote)).Replace(value)
}

func isWord(value string) bool { return !strings.ContainsFunc(value, isNoWordLetter) }

func isNoWordLetter(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

// cssName escapes by number, since Playwright looks for quotes and >> before CSS is read.
func cssName(value string, first bool) (name string) {
	for i, r := range value {
		if isNoWordLetter(r) || first && i == 0 && !unicode.IsLetter(r) {
			name += fmt.Sprintf(`\%06x `, r)
		} else {
			name += string(r)
		}
	}
	return name
}
