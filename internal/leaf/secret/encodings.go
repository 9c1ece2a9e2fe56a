package secret

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// formsOf returns value in both of Unicode's normal forms, in Base64 and in hexadecimal.
func formsOf(value string) []string {
	return append(slices.Compact([]string{value, norm.NFC.String(value), norm.NFD.String(value)}), encoded(value)...)
}

// expression matches form as a page may echo it: in any letter case, and with any
// of its characters escaped for an address, a script or HTML.
func expression(form string) string {
	var expr strings.Builder
	for _, part := range parts.FindAllStringSubmatch(form, -1) {
		if part[1] != "" {
			expr.WriteString(spaceSpellings(part[1]))
		} else {
			expr.WriteString(spellings([]rune(part[0])[0]))
		}
	}
	return "(?i)" + expr.String()
}

func encoded(value string) []string {
	if len(value) < 4 {
		return nil
	}
	return append(base64Forms(value), hex.EncodeToString([]byte(value)))
}

// parts splits a text into runs of white space and other characters.
var parts = regexp.MustCompile(`([\s\p{Z}]+)|.`)

// spaceSpellings matches any white space, since a page may fold it, and the escapes of that in run.
func spaceSpellings(run string) string {
	forms := `[\s\p{Z}\x{85}\v+]|%(?:25)*(?:2[0B]|0[9AD])|\\[fnrt]|&nbsp;|&#(?:32|x20);`
	for _, r := range slices.Compact(slices.Sorted(slices.Values([]rune(run)))) {
		forms += "|" + spellings(r)
	}
	return "(?:" + forms + ")+"
}

var entities = map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}

func spellings(r rune) string {
	if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return string(r)
	}
	var percent, escape string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf("%%(?:25)*%02X", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		escape += fmt.Sprintf(`(?:\\|%%(?:25)*5C)u%04x`, unit)
	}
	forms := []string{`(?:%(?:25)*5C)*` + percent, escape, fmt.Sprintf(`&#(?:0*%d|x0*%x);|\\x%02x`, r, r, r)}
	if name := entities[r]; name != "" {
		forms = append(forms, "&"+name+";")
	}
	// The character itself comes last, or a & or a % would match only the start of its own escape.
	forms = append(forms, `\\*`+regexp.QuoteMeta(string(r)))
	if unicode.Is(unicode.Cf, r) {
		forms = append(forms, "")
	}
	return "(?:" + strings.Join(forms, "|") + ")"
}

// base64Forms returns value in both alphabets, alone and at each offset within
// a longer text, less the characters that depend on its neighbours.
func base64Forms(value string) (forms []string) {
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		forms = append(forms, alphabet.EncodeToString([]byte(value)), alphabet.WithPadding('=').EncodeToString([]byte(value)))
		for offset := range 3 {
			encoded := alphabet.EncodeToString([]byte("\x00\x00"[:offset] + value))
			if form := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]; len(form) >= 6 {
				forms = append(forms, form)
			}
		}
	}
	slices.SortFunc(forms, func(a, b string) int { return 2*(len(b)-len(a)) + strings.Compare(a, b) })
	return slices.Compact(forms)
}
