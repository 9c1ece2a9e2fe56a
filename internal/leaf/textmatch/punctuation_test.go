package textmatch

import "testing"

func TestPunctuationMatchesItsLookAlikes(t *testing.T) {
	for _, c := range []struct {
		mode          Mode
		pattern, text string
		want          bool
	}{
		{Contains, "couldn't", "We couldn’t load", true},
		{Equals, "It’s “here”…", `It's "here"...`, true},
		{Equals, "It's", "It’s here", false},
		{Equals, "It's", "It”s", false},
		{Equals, `"Oui"`, "«Oui»", true},
		{Contains, "»", `"`, false},
		{Equals, "a - b", "a — b", true},
		{Equals, "a--b", "a—b", true},
		{Equals, "a—b", "a--b", true},
		{Equals, "e-mail", "e\u2011mail", true},
		{Contains, "-5", "−5", true},
		{Contains, "−$5", "-$5", true},
		{Contains, "-5", "Total—5", false},
		{Contains, "Wait...", "Wait.", false},
		{Matches, `^(can't|won't) \d-\d\.\.\.$`, "won’t 3–5…", true},
		{Matches, `^Wait\.{3}$`, "Wait…", true},
		{Matches, `^Wait\.{2}$`, "Wait…", false},
		{Matches, `^(-|\+)\d$`, "−5", true},
		{Matches, `^[a-c]$`, "–", false},
		{Matches, `^[^"]+$`, `a"b`, false},
		{Matches, `^[ -~]+$`, "it’s", false},
		{Matches, `(?i)^IT'S [a-z'-]+$`, "it’s O’Neil", true},
	} {
		p := Pattern{Mode: c.mode, Text: c.pattern}
		found, _ := NewPage([]Segment{{Text: c.text}}).Find(p, false, 9)
		if holds := p.AsRead().Holds(c.text); holds != c.want || (len(found) > 0) != c.want {
			t.Errorf("%+v: it holds %t, and is found at %v", c, holds, found)
		}
	}
}

func TestMisreadsSign(t *testing.T) {
	for c, want := range map[[2]string]bool{
		{"Owed –", "5"}: true, {"$-", "5"}: true, {"3", "–5"}: true,
		{"3–", "5"}: false, {"Total – ", "5"}: false, {"Total —", "5"}: false, {"Owed ", "-5"}: false, {"INV", "-5"}: false,
	} {
		if MisreadsSign(c[0], c[1]) != want {
			t.Errorf("%q: want %t", c, want)
		}
	}
}
