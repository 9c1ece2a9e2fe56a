// Package secret knows a run's secrets and takes them out of text.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Mark stands where a secret was.
const Mark = "[secret]"

const (
	// minLikelyLength is how long a value that only may be a secret, such as a
	// cookie's, must be to be treated as one. Shorter ones are settings like "dark".
	minLikelyLength = 12
	// minFragmentLength is how much of a secret must be left at the edge of a
	// shortened text for it to be removed.
	minFragmentLength = 6
)

// A Set is the secrets known so far. The zero value is empty, and several goroutines may use it.
type Set struct {
	mu       sync.Mutex
	values   []string
	patterns map[string]*regexp.Regexp
	// typed are the values that were only found in a password field.
	typed []string
}

// Add makes values secrets.
func (s *Set) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		value = strings.ToValidUTF8(strings.TrimSpace(value), "\uFFFD")
		if value != "" && !slices.Contains(s.values, value) {
			s.values = append(s.values, value)
		}
	}
}

// AddTyped adds the values of password fields. A field may be read while someone is
// still typing, so a value replaces any earlier typed value that is its prefix.
func (s *Set) AddTyped(values ...string) {
	for _, value := range values {
		s.mu.Lock()
		s.values = slices.DeleteFunc(slices.Clone(s.values), func(old string) bool {
			return old != value && strings.HasPrefix(value, old) && slices.Contains(s.typed, old)
		})
		if !slices.Contains(s.values, value) && value != "" {
			s.typed = append(s.typed, value)
		}
		s.mu.Unlock()
		s.Add(value)
	}
}

// AddLikely adds values that only may be secrets, such as those of cookies. It ignores
// short ones.
func (s *Set) AddLikely(values ...string) {
	s.Add(slices.DeleteFunc(slices.Clone(values), func(v string) bool { return len(v) < minLikelyLength })...)
}

// Holds reports whether text is a secret, or has a long one in it.
func (s *Set) Holds(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.values, func(value string) bool {
		return strings.TrimSpace(text) == value || len(value) >= minLikelyLength && strings.Contains(text, value)
	})
}

// Values returns the secrets.
func (s *Set) Values() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.values)
}

// Len is the number of secrets.
func (s *Set) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.values)
}

func (s *Set) compiled() (values []string, patterns []*regexp.Regexp) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.patterns == nil {
		s.patterns = map[string]*regexp.Regexp{}
	}
	for _, value := range s.values {
		if s.patterns[value] == nil {
			s.patterns[value] = regexp.MustCompile(expression(value))
		}
		patterns = append(patterns, s.patterns[value])
	}
	return s.values, patterns
}

// Places returns the start and end of each stretch of text that is a secret, in order and without overlap.
func (s *Set) Places(text string) [][]int {
	values, patterns := s.compiled()
	var places [][]int
	for i, pattern := range patterns {
		if utf8.RuneCountInString(values[i]) > len(text) {
			continue
		}
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			// A very short secret would match inside ordinary words, so it must stand alone.
			if len(values[i]) >= 4 || standsAlone(text, at[0], at[1]) {
				places = append(places, at)
			}
		}
	}
	return merge(append(places, credentials(text)...))
}

var endsInWord, startsWithWord = regexp.MustCompile(`[\pL\pN]$`), regexp.MustCompile(`^[\pL\pN]`)

func standsAlone(text string, start, end int) bool {
	return !endsInWord.MatchString(text[max(0, start-utf8.UTFMax):start]) && !startsWithWord.MatchString(text[end:])
}

func merge(places [][]int) (merged [][]int) {
	slices.SortFunc(places, func(a, b []int) int { return a[0] - b[0] })
	for _, at := range places {
		if last := len(merged) - 1; last >= 0 && at[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], at[1])
		} else {
			merged = append(merged, at)
		}
	}
	return merged
}

// Redact returns text with [Mark] for each secret.
func (s *Set) Redact(text string) string { return Replace(text, s.Places(text), Mark) }

// RedactExcerpt is Redact for a text in which quoted parts may have been cut
// from something longer, perhaps through a secret.
func (s *Set) RedactExcerpt(text string) string {
	values, _ := s.compiled()
	var forms []string
	for _, value := range values {
		forms = append(append(forms, encoded(value)...), url.QueryEscape(value), url.PathEscape(value), value)
	}
	places := s.Places(text)
	for _, cut := range cuts.FindAllStringIndex(text, -1) {
		for _, value := range forms {
			start, end := cut[0], cut[1]
			for start > 0 && strings.Contains(value, text[start-1:cut[0]]) {
				start--
			}
			for end < len(text) && strings.Contains(value, text[cut[1]:end+1]) {
				end++
			}
			for start < cut[0] && !utf8.RuneStart(text[start]) {
				start++
			}
			for end > cut[1] && end < len(text) && !utf8.RuneStart(text[end]) {
				end--
			}
			for _, at := range [][]int{{start, cut[0]}, {cut[1], end}} {
				if at[1]-at[0] >= minFragmentLength {
					places = append(places, at)
				}
			}
		}
	}
	return Replace(text, merge(places), Mark)
}

var cuts = regexp.MustCompile(`^|$|["…]`)

// Replace returns text with mark in place of each of places, which are in order.
func Replace(text string, places [][]int, mark string) string {
	var out strings.Builder
	done := 0
	for _, at := range places {
		out.WriteString(text[done:at[0]] + mark)
		done = at[1]
	}
	return out.String() + text[done:]
}
