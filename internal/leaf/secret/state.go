package secret

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
)

var (
	sessionKey = regexp.MustCompile(`(?i)(token|secret|password|key|jwt|credentials?|auth|bearer|ticket|sess(ion)?([_.-]?id)?|sid)$`)
	opaque     = regexp.MustCompile(`^[\w+/=.~:|%$-]+$`)
	// ordinary matches words, names and slugs, with at most a short number at the end.
	ordinary = regexp.MustCompile(`^(?:\pL\p{Ll}*[ ._-]?){1,3}\d{0,2}$`)
	// public matches what looks random but is shown to people: a UUID, a time or an address.
	public = regexp.MustCompile(`(?i)^(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$|\d{4}-\d\d-\d\d|/|\w+://)`)
)

// A Sifter picks the credentials out of what a site keeps in a browser, and leaves settings and names alone.
type Sifter struct {
	// Found are the values that are named as credentials, and the first that only look like one.
	Found   []string
	guesses int
}

// Sift looks through a cookie or a stored value, which may be JSON or hold JSON.
func (s *Sifter) Sift(key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if name == "value" { // as in {"token": {"value": …}}
				s.Sift(key, value[name])
			} else {
				s.Sift(name, value[name])
			}
		}
	case []any:
		for _, item := range value {
			s.Sift(key, item)
		}
	case string:
		var inner any
		if strings.ContainsAny(value, `{["`) && json.Unmarshal([]byte(value), &inner) == nil {
			s.Sift(key, inner)
		} else {
			s.siftText(key, strings.TrimPrefix(value, "Bearer "))
		}
	}
}

func (s *Sifter) siftText(key, text string) {
	const shortest, longest = 8, 8 << 10
	switch {
	case len(text) < shortest || len(text) > longest || slices.Contains(s.Found, text):
	case !opaque.MatchString(text):
		s.Found = append(s.Found, webToken.FindAllString(text, -1)...)
	// A bare "key" names an entry far more often than a credential.
	case sessionKey.MatchString(key) && key != "key" && (len(text) >= 20 || !ordinary.MatchString(text)), webToken.MatchString(text):
		s.Found = append(s.Found, text)
	case looksRandom(text) && s.guesses < limits.SessionTokens:
		s.Found, s.guesses = append(s.Found, text), s.guesses+1
	}
}

// looksRandom reports whether text is long, and keeps changing between letters and digits.
func looksRandom(text string) bool {
	changes, wasDigit := 0, false
	for _, r := range text {
		if isDigit := '0' <= r && r <= '9'; isDigit != wasDigit {
			changes, wasDigit = changes+1, isDigit
		}
	}
	return len(text) >= 16 && changes >= 4 && !public.MatchString(text)
}

// AddSifted adds what a [Sifter] found. Only the random parts of such a value count as its fragments.
func (s *Set) AddSifted(values []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		s.add(tidy(value), likely)
	}
}
