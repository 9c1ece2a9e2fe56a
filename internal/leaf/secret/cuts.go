package secret

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"browserproof/internal/leaf/limits"
)

// minRemnantLength is how much of a secret must be left at a cut for it to be removed.
const minRemnantLength = 6

// Keep bounds a text of the page that has yet to be redacted. It leaves far more
// than [Cut] will, so that a secret across that cut is still whole when it is looked for.
func Keep(text string) string { return shorten(text, 4*limits.TextBytes) }

// Cut shortens a redacted text to the length that a report allows, and says so.
func Cut(text string) string { return shorten(text, limits.TextBytes) }

var cutNotice = regexp.MustCompile(`^… \((\d{1,10}) more bytes\)$`)

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	body, earlier := text, 0
	if at := strings.LastIndex(text, "…"); at >= 0 {
		if notice := cutNotice.FindStringSubmatch(text[at:]); notice != nil {
			body = text[:at]
			earlier, _ = strconv.Atoi(notice[1])
		}
	}
	if len(body) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(body[:limit], ""), len(body)-limit+earlier)
}

// cutsAt returns the start and end of each of signs in text.
func cutsAt(text, signs string) (cuts [][2]int) {
	for done := 0; ; {
		at := strings.IndexAny(text[done:], signs)
		if at < 0 {
			return cuts
		}
		_, size := utf8.DecodeRuneInString(text[done+at:])
		done += at + size
		cuts = append(cuts, [2]int{done - size, done})
	}
}

// remnants returns the places of what is left of secrets on either side of cuts, where the
// browser or the page shortened a text. So close to a cut, less than a fragment is enough.
func (f *finder) remnants(text string, cuts [][2]int) (places [][]int) {
	if len(f.secrets) == 0 || len(cuts) == 0 {
		return nil
	}
	blurred := blur(text)
	for _, e := range f.secrets {
		for i, spelled := range e.spelled {
			places = append(places, remnantsOf(spelled, text, cuts)...)
			// In another case or with other signs, a few plain words may be there by chance.
			places = append(places, slices.DeleteFunc(remnantsOf(e.blurred[i], blurred, cuts), func(at []int) bool {
				return at[1]-at[0]-strings.Count(blurred[at[0]:at[1]], " ") < minRemnantLength || plainWords.MatchString(text[at[0]:at[1]])
			})...)
		}
	}
	return places
}

var plainWords = regexp.MustCompile(`^\W*(?:\pL\p{Ll}*(?:\W+|$))+$`)

// blur puts ASCII letters in lower case and a space for each ASCII sign, so that every byte keeps its place.
func blur(text string) string {
	blurred := []byte(text)
	for i, b := range blurred {
		switch {
		case 'A' <= b && b <= 'Z':
			blurred[i] += 'a' - 'A'
		case b < utf8.RuneSelf && (b < 'a' || b > 'z') && (b < '0' || b > '9'):
			blurred[i] = ' '
		}
	}
	return string(blurred)
}

func remnantsOf(spelled, text string, cuts [][2]int) (places [][]int) {
	for _, cut := range cuts {
		if start := remnantBefore(text, cut[0], spelled); start < cut[0] {
			places = append(places, []int{start, cut[0]})
		}
		if end := remnantAfter(text, cut[1], spelled); end > cut[1] {
			places = append(places, []int{cut[1], end})
		}
	}
	return places
}

func remnantBefore(text string, cut int, spelled string) int {
	start := cut
	for next := cut - minRemnantLength; next >= 0 && strings.Contains(spelled, text[next:cut]); next-- {
		if utf8.RuneStart(text[next]) {
			start = next
		}
	}
	return start
}

func remnantAfter(text string, cut int, spelled string) int {
	end := cut
	for next := cut + minRemnantLength; next <= len(text) && strings.Contains(spelled, text[cut:next]); next++ {
		if next == len(text) || utf8.RuneStart(text[next]) {
			end = next
		}
	}
	return end
}
