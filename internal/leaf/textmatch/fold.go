// Package textmatch is the one place where text is compared: as a whole, and
// as the segments of a page.
package textmatch

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns s as it is compared: in NFC, trimmed, with each run of space
// made one space, and without invisible formatting characters.
func Fold(s string) string {
	return strings.TrimSpace(fold(s, nil))
}

// A textRange is a part of a text, in UTF-16 units as the browser counts.
type textRange struct{ start, end int }

// fold is Fold without trimming. If origins is not nil, it gets for each byte
// of the result the range of s that the byte came from.
func fold(s string, origins *[]textRange) string {
	if origins == nil && isFolded(s) {
		return s
	}
	out := make([]byte, 0, len(s))
	var at textRange
	for s != "" {
		cluster := s[:clusterLen(s)]
		s = s[len(cluster):]
		at = textRange{at.end, at.end + utf16Len(cluster)}
		if len(cluster) > 1 {
			cluster = norm.NFC.String(strings.Map(dropInvisible, cluster))
		}
		for _, r := range cluster {
			switch {
			case unicode.IsSpace(r):
				if len(out) == 0 || out[len(out)-1] != ' ' {
					out = append(out, ' ')
				}
			default:
				out = utf8.AppendRune(out, r)
			}
		}
		for origins != nil && len(*origins) < len(out) {
			*origins = append(*origins, at)
		}
	}
	return string(out)
}

// clusterLen returns the length of the first character of s with all that
// combines with it, even from beyond an invisible character.
func clusterLen(s string) int {
	n := norm.NFC.NextBoundaryInString(s, true)
	for n < len(s) && s[n] >= utf8.RuneSelf {
		rest := strings.TrimLeftFunc(s[n:], isInvisible)
		if rest == "" || norm.NFC.PropertiesString(rest).BoundaryBefore() {
			if r, _ := utf8.DecodeRuneInString(s); isInvisible(r) {
				return len(s) - len(rest) // a long run is passed over once
			}
			break
		}
		n = len(s) - len(rest) + norm.NFC.NextBoundaryInString(rest, true)
	}
	return n
}

func dropInvisible(r rune) rune {
	if isInvisible(r) {
		return -1
	}
	return r
}

func isFolded(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' || s[i] == ' ' && i > 0 && s[i-1] == ' ' {
			return false
		}
	}
	return true
}

func isInvisible(r rune) bool {
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

func utf16Len(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
