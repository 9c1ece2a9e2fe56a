package pattern

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"testing"
)

func TestOnlyPatternsThatCannotFailAreRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", ".", "*", "?", "+", "^", "$", "|", "(", ")", ".*", `\b`, `\B`, "{0,2}"}
	for range 3000 {
		pattern := ""
		for range 1 + random.IntN(6) {
			pattern += pieces[random.IntN(len(pieces))]
		}
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err == nil && matchesEmpty(tree.Simplify()) != regexp.MustCompile(pattern).MatchString("") {
			t.Errorf("%q is misjudged on the empty text", pattern)
		}
		if err != nil || !matchesAll(tree.Simplify()) {
			continue
		}
		for _, text := range []string{"", "a", "b", "ab", "bab", "bbbbbbb"} {
			if !regexp.MustCompile(pattern).MatchString(text) {
				t.Errorf("%q is refused, and does not match %q", pattern, text)
			}
		}
	}
}
