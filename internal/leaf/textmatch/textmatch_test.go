package textmatch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func TestHolds(t *testing.T) {
	for _, c := range []struct {
		pattern Pattern
		text    string
		want    bool
	}{
		{Pattern{Equals, "Café au lait", false}, " Cafe\u0301\u00a0au\n la\u00adit ", true},
		{Pattern{Equals, "é", false}, "e\u200b\u0301", true},
		{Pattern{Equals, "Paid", false}, "Paid twice", false},
		{Pattern{Contains, "a.c", false}, "abc", false},
		{Pattern{Contains, "ÉTÉ", false}, "été", false},
		{Pattern{Contains, "ÉTÉ", true}, "été", true},
		{Pattern{Matches, `^\d+ items$`, false}, "12\titems", true},
		{Pattern{Matches, `(`, false}, "(", false},
	} {
		if got := c.pattern.Holds(c.text); got != c.want {
			t.Errorf("%v on %q: got %v", c.pattern, c.text, got)
		}
	}
}

func TestFindOverBlocks(t *testing.T) {
	page := NewPage([]Segment{{Text: "Total "}, {Text: "due", Shown: "DUE"}, {Text: "12", InSource: Break, OnScreen: Break}})
	for pattern, want := range map[Pattern]int{
		{Equals, "Total due", false}: 1, {Equals, "Total DUE", false}: 1, {Equals, "Total", false}: 0,
		{Contains, "due 12", false}: 1, {Contains, "due12", false}: 0, {Contains, "due", true}: 1,
		{Matches, "due.12", false}: 0, {Matches, "^12$", false}: 1,
	} {
		if found, _ := page.Find(pattern, false, 9); len(found) != want {
			t.Errorf("%v: got %v, want %d", pattern, found, want)
		}
	}
	if found, more := page.Find(Pattern{Matches, `\d`, false}, false, 1); len(found) != 1 || !more {
		t.Errorf("past the limit: got %v, %v", found, more)
	}
}

func TestNearest(t *testing.T) {
	for want, nearest := range map[string]string{"Order confirmd": "Order confirmed", "xyz": ""} {
		if got := Nearest("Home\nOrder confirmed", want); got != nearest {
			t.Errorf("%q: got %q", want, got)
		}
	}
}

// checkFindsItself checks that a text is found in itself, with a span that holds all of it.
func checkFindsItself(t *testing.T, text string) {
	t.Helper()
	folded := Fold(text)
	if again := Fold(folded); again != folded {
		t.Fatalf("%+q folds to %+q and then to %+q", text, folded, again)
	}
	if folded == "" {
		return
	}
	found, _ := NewPage([]Segment{{Text: text}}).Find(Pattern{Mode: Equals, Text: text}, false, 9)
	if len(found) != 1 {
		t.Fatalf("%+q: found %v", text, found)
	}
	span := found[0].Spans[0]
	if got := string(utf16.Decode(utf16.Encode([]rune(text))[span.Start:span.End])); Fold(got) != folded {
		t.Fatalf("%+q: the span holds %+q", text, got)
	}
}

func TestAnyTextFindsItself(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ae.( \n\u00a0\u200b\u00ad\u0301\u0323\ufe0fß😀한\u1100\u1161")
	for range 2000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteRune(alphabet[random.IntN(len(alphabet))])
		}
		checkFindsItself(t, text.String())
	}
}

// A text finds itself, and on a page of one block a search agrees with a comparison of the whole.
func FuzzFind(f *testing.F) {
	f.Add(" Cafe\u0301 😀\u200b x", "CAFÉ", uint8(Contains), true)
	f.Add("Total:\t12 items", `^\w+: (\d{1,3}|no) items?$`, uint8(Matches), false)
	f.Add("\u1100\u1161 stra\u00adße", "가 straße", uint8(Equals), false)
	f.Add("It’s –5… “a”", `it's [-+]\d\.+ "a--?"`, uint8(Matches), true)
	f.Fuzz(func(t *testing.T, text, want string, mode uint8, ignoreCase bool) {
		if !utf8.ValidString(text) || len(text) >= 60 || len(want) >= 60 {
			return
		}
		checkFindsItself(t, text)
		pattern, folded := Pattern{Mode(mode % 4), want, ignoreCase}, Fold(text)
		if pattern.Mode == Any {
			return
		}
		places := pattern.AsRead().Folded().Places(folded)
		holds := slices.ContainsFunc(places, func(at []int) bool { return strings.TrimSpace(folded[at[0]:at[1]]) != "" })
		if found, _ := NewPage([]Segment{{Text: text}}).Find(pattern, false, 99); holds != (len(found) > 0) {
			t.Fatalf("%+v in %+q: found %v, and the places are %v", pattern, text, found, places)
		}
	})
}
