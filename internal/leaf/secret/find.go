package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// echoes are the ways in which one secret may come back from a page.
type echoes struct {
	forms []form
	// short is true for a secret that would match inside ordinary words, and so must stand alone.
	short bool
	// spelled are its usual spellings in full, and blurred the same without case or signs.
	spelled, blurred []string
	// fragments are the hashes of its long fragments.
	fragments []uint64
}

// A form is a secret, or one encoding of it, with any of its characters escaped.
type form struct {
	// anchor is in every match, once that is in lower case. Looking for it is far
	// quicker than compiling or running the pattern, which most texts never need.
	anchor  string
	pattern func() *regexp.Regexp
}

var neverEscaped = regexp.MustCompile(`[A-Za-z0-9]+`)

func echoesOf(value string, onlyLikely bool) *echoes {
	e := &echoes{short: len(value) < minInWordLength, spelled: spell(value)}
	for _, text := range e.spelled {
		e.blurred = append(e.blurred, blur(text))
	}
	for _, text := range formsOf(value) {
		runs := append(neverEscaped.FindAllString(text, -1), "")
		longest := slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })
		e.forms = append(e.forms, form{strings.ToLower(longest), sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression(text)) })})
	}
	for _, part := range privateParts(value, onlyLikely) {
		for _, text := range spell(part) {
			eachFragment(text, func(hash uint64, _, _ int) { e.fragments = append(e.fragments, hash) })
		}
	}
	return e
}

func spell(value string) []string {
	return slices.Compact(append(encoded(value), url.QueryEscape(value), url.PathEscape(value), value))
}

// A finder looks for some secrets. It does not change once it is in use.
type finder struct {
	secrets   []*echoes
	fragments fragmentIndex
}

func (f *finder) add(e *echoes) {
	f.secrets = append(f.secrets, e)
	f.fragments.add(e.fragments)
}

// places returns the places of whole secrets, of long fragments and of credentials in addresses, in no order.
func (f *finder) places(text string) [][]int {
	places := credentials(text)
	if len(f.secrets) == 0 || text == "" {
		return places
	}
	lower := strings.ToLower(text)
	for _, e := range f.secrets {
		for _, form := range e.forms {
			if !strings.Contains(lower, form.anchor) {
				continue
			}
			for _, at := range form.pattern().FindAllStringIndex(text, -1) {
				if at[0] < at[1] && (!e.short || standsAlone(text, at[0], at[1])) {
					places = append(places, at)
				}
			}
		}
	}
	return append(places, f.fragments.places(text)...)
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
