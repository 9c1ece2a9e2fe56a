// Package secret knows a run's secrets and takes them out of text.
package secret

import (
	"slices"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[secret]"

const (
	// minLikelyLength is how long a value that only may be a secret, such as a
	// cookie's, must be to be treated as one. Shorter ones are settings like "dark".
	minLikelyLength = 12
	// minInWordLength is how long a secret must be to be found inside a word.
	minInWordLength = 4
)

// A source says how a secret became known. A secret with several sources has the highest.
type source int

const (
	// keystroke is for what a password field held after a key was pressed.
	keystroke source = iota
	// likely is for a value that only may be a secret.
	likely
	// field is for what a password field held when the page was read.
	field
	stated
)

type entry struct {
	value  string
	source source
	// drafts counts the fields in which the value is the last thing that was typed.
	drafts int
	// echoes is nil until the secret is first looked for.
	echoes *echoes
}

// A Set is the secrets known so far. The zero value is empty, and several goroutines may use it.
type Set struct {
	mu      sync.Mutex
	entries []*entry
	// finder is nil if the entries have changed since the last search.
	finder *finder
}

func tidy(value string) string { return strings.ToValidUTF8(strings.TrimSpace(value), "\uFFFD") }

func (s *Set) entryOf(value string) *entry {
	if at := slices.IndexFunc(s.entries, func(e *entry) bool { return e.value == value }); at >= 0 {
		return s.entries[at]
	}
	return nil
}

func (s *Set) add(value string, from source) {
	switch e := s.entryOf(value); {
	case value == "":
	case e == nil:
		s.entries, s.finder = append(s.entries, &entry{value: value, source: from}), nil
	case from > e.source:
		e.source, e.echoes, s.finder = from, nil, nil
	}
}

func (s *Set) forget(unwanted func(*entry) bool) {
	before := len(s.entries)
	if s.entries = slices.DeleteFunc(s.entries, unwanted); len(s.entries) < before {
		s.finder = nil
	}
}

// Add makes values secrets.
func (s *Set) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		s.add(tidy(value), stated)
	}
}

// AddLikely adds values that only may be secrets, such as those of cookies. It ignores
// short ones.
func (s *Set) AddLikely(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) >= minLikelyLength {
			s.add(tidy(value), likely)
		}
	}
}

// AddTyped adds what the password fields of a document hold at one moment. One password may
// begin another, so all are kept, but for the first few letters of one that was still being typed.
func (s *Set) AddTyped(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		s.forgetFirstLetters(value, values)
		// The next keystroke in its field will say whether a draft was a whole password.
		if e := s.entryOf(tidy(value)); e == nil || e.source != keystroke {
			s.add(tidy(value), field)
		}
	}
}

// AddKeystroke adds what a password field holds after an edit. If the edit only went on
// typing, earlier is what the field held before, which was then no password. Otherwise it is "".
func (s *Set) AddKeystroke(earlier, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forgetFirstLetters(value, nil)
	s.add(tidy(value), keystroke)
	if e := s.entryOf(tidy(value)); e != nil {
		e.drafts++
	}
	if e := s.entryOf(tidy(earlier)); e != nil {
		e.drafts--
		s.forget(func(e *entry) bool { return e.source == keystroke && e.drafts <= 0 })
	}
}

// forgetFirstLetters drops the very short beginnings of value that a reading caught, unless a field still holds them.
func (s *Set) forgetFirstLetters(value string, held []string) {
	s.forget(func(e *entry) bool {
		return e.source == field && len(e.value) < minInWordLength && e.value != tidy(value) && strings.HasPrefix(value, e.value) && !slices.Contains(held, e.value)
	})
}

// Holds reports whether text is a secret, or has a long one in it.
func (s *Set) Holds(text string) bool {
	return slices.ContainsFunc(s.Values(), func(value string) bool {
		return strings.TrimSpace(text) == value || len(value) >= minLikelyLength && strings.Contains(text, value)
	})
}

// Values returns the secrets.
func (s *Set) Values() (values []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		values = append(values, e.value)
	}
	return values
}

// Len is the number of secrets.
func (s *Set) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.entries)
}

// current returns a finder for the secrets known now.
func (s *Set) current() *finder {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finder == nil {
		s.finder = &finder{}
		for _, e := range s.entries {
			if e.echoes == nil {
				e.echoes = echoesOf(e.value, e.source == likely)
			}
			s.finder.add(e.echoes)
		}
	}
	return s.finder
}

// Places returns the start and end of each stretch of text that is a secret or
// a long fragment of one, in order and without overlap.
func (s *Set) Places(text string) [][]int { return merge(s.current().places(text)) }

// Redact returns text with [Mark] for each of its [Set.Places], and for what is left of a secret beside an ellipsis.
func (s *Set) Redact(text string) string {
	f := s.current()
	return Replace(text, merge(append(f.places(text), f.remnants(text, cutsAt(text, "…"))...)), Mark)
}

// RedactExcerpt is Redact for a text that may have been cut from something
// longer, perhaps through a secret, or whose quoted parts may have been.
func (s *Set) RedactExcerpt(text string) string {
	f := s.current()
	cuts := append(cutsAt(text, `"…`), [2]int{0, 0}, [2]int{len(text), len(text)})
	return Replace(text, merge(append(f.places(text), f.remnants(text, cuts)...)), Mark)
}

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
