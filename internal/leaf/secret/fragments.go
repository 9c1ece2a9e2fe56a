package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A fragment is a run of a secret's letters and digits. Case and the signs between
// them do not count, since a browser changes those in a file's name, and a page may print a key in groups.
const (
	fragmentLength = 12
	// maxFragmentGap is how many other characters in a row a fragment may span.
	maxFragmentGap = 8
	hashBase       = 0x9E3779B97F4A7C15
)

// escapedSign matches an escape, whose letters and digits are not the text's own.
var escapedSign = regexp.MustCompile(`(?i)^(?:%(?:25)*[0-9a-f]{2}|\\u[0-9a-f]{4}|&(?:amp|lt|gt|quot|apos|#x?[0-9a-f]+);)`)

// eachFragment calls found with a rolling hash of every fragment of text, and its place.
func eachFragment(text string, found func(hash uint64, start, end int)) {
	var window [fragmentLength]struct {
		letter uint64
		start  int
	}
	oldestWeight := uint64(1)
	for range fragmentLength {
		oldestWeight *= hashBase
	}
	var hash uint64
	count, gap, escapeEnd := 0, 0, 0
	for at, r := range text {
		if at < escapeEnd {
			continue
		} else if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			if r == '%' || r == '&' || r == '\\' {
				escapeEnd = at + len(escapedSign.FindString(text[at:min(len(text), at+12)]))
			}
			if gap++; gap > maxFragmentGap {
				hash, count = 0, 0
			}
			continue
		}
		slot := &window[count%fragmentLength]
		if count >= fragmentLength {
			hash -= slot.letter * oldestWeight
		}
		slot.letter, slot.start = uint64(unicode.ToLower(r)), at
		hash, count, gap = (hash+slot.letter)*hashBase, count+1, 0
		if count >= fragmentLength {
			found(hash, window[count%fragmentLength].start, at+utf8.RuneLen(r))
		}
	}
}

// A fragmentIndex finds the fragments of any number of secrets in one pass over a text.
type fragmentIndex struct {
	hashes map[uint64]bool
	// sieve has a bit for the top 16 bits of each hash, which spares most of a text the map.
	sieve [1 << 10]uint64
}

func (x *fragmentIndex) add(hashes []uint64) {
	for _, hash := range hashes {
		if x.hashes == nil {
			x.hashes = map[uint64]bool{}
		}
		x.hashes[hash] = true
		x.sieve[hash>>54] |= 1 << (hash >> 48 & 63)
	}
}

// oneWord matches what may be an everyday word, as in the password "Administrator-7".
var oneWord = regexp.MustCompile(`^\pL\p{Ll}{0,14}$`)

func (x *fragmentIndex) places(text string) (places [][]int) {
	if len(x.hashes) == 0 {
		return nil
	}
	eachFragment(text, func(hash uint64, start, end int) {
		if x.sieve[hash>>54]&(1<<(hash>>48&63)) != 0 && x.hashes[hash] {
			places = append(places, []int{start, end})
		}
	})
	return slices.DeleteFunc(merge(places), func(at []int) bool { return oneWord.MatchString(text[at[0]:at[1]]) })
}

var (
	token = regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	// host matches an address up to its path, or a mailbox. Its groups are what stands before the @.
	host = regexp.MustCompile(`^\w+://([^/\s@]*@)?[^/\s?#]*|^([^@\s]+)@(?:[a-z0-9-]+\.)+[a-z]{2,}$`)
)

// privateParts returns the parts of a secret whose fragments are secret too. A host's name is
// not, and a cookie may hold addresses and names that are all over the page, beside its tokens.
func privateParts(value string, onlyLikely bool) []string {
	if onlyLikely {
		return slices.DeleteFunc(token.FindAllString(value, -1), func(run string) bool { return !strings.ContainsAny(run, "0123456789") })
	}
	if found := host.FindStringSubmatch(value); found != nil {
		return []string{found[1], found[2], value[len(found[0]):]}
	}
	return []string{value}
}
