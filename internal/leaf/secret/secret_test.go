package secret

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEveryListedEncodingIsRedacted(t *testing.T) {
	quoted := func(s string) string {
		data, _ := json.Marshal(s)
		return string(data[1 : len(data)-1])
	}
	encodings := []func(string) string{
		func(s string) string { return s }, url.QueryEscape, url.PathEscape, html.EscapeString, quoted,
		func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
		func(s string) string { return url.QueryEscape(quoted(s)) },
		func(s string) string { return hex.EncodeToString([]byte(s)) },
		func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z]{2}[a-zA-Z0-9&<>"'%+/\\é😀 ]{4,20}[0-9&%]`).Draw(t, "value")
		encoded := rapid.SampledFrom(encodings).Draw(t, "encoding")(value)
		var s Set
		s.Add(value)
		if got := s.Redact("(" + encoded + ")"); got != "("+Mark+")" {
			t.Fatalf("%q became %q", encoded, got)
		}
	})
}

func TestRedact(t *testing.T) {
	var s Set
	s.Add("hunter2-horse", "42")
	s.AddLikely("dark", "sess-0123456789abcdef")
	s.AddHeader("Authorization", "Bearer tok_live_9999")
	s.AddHeader("Accept", "text/html;charset=utf-8")
	for text, want := range map[string]string{
		"HUNTER2-HORSE":               "[secret]",
		"pin 42, order 1420":          "pin [secret], order 1420",
		"dark sess-0123456789abcdef":  "dark [secret]",
		"tok_live_9999 text/html":     "[secret] text/html",
		"https://ada:pw@shop.test/":   "https://ada:[secret]@shop.test/",
		"/cb?access_token=abc&page=2": "/cb?access_token=[secret]&page=2",
		"/list?code=PT&key=name":      "/list?code=PT&key=name",
		"Basic " + base64.StdEncoding.EncodeToString([]byte("ada:hunter2-horse")): "Basic YWRhOm[secret]U=",
	} {
		if got := s.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAnExcerptThatCutsASecret(t *testing.T) {
	var s Set
	s.Add("sk_live_0123456789abcdef")
	for text, want := range map[string]string{
		`"Your key is sk_live_0123" is seen`: `"Your key is [secret]" is seen`,
		`6789abcdef was copied`:              `[secret] was copied`,
		`<input value="sk_live_01…">`:        `<input value="[secret]…">`,
		`is c2tfbGl2ZV8wMTIz`:                `is [secret]`,
		`is SK-LIVE-012`:                     `is [secret]`,
		`it is "Sk live"`:                    `it is "Sk live"`,
		`we are live`:                        `we are live`,
	} {
		if got := s.RedactExcerpt(text); got != want {
			t.Errorf("RedactExcerpt(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("p@ss wörd", "before ", " after")
	f.Add("abababab", `"https://u:abab`, "ab@a.test/?token=…")
	f.Add("a\tb\u200b\u0301\n😀<'>", "&#", ";")
	f.Add("no\u00a0break \u3000wide", "?q=", "")
	f.Add("%25&amp;", "%", `\`)
	f.Fuzz(func(t *testing.T, value, before, after string) {
		value = strings.TrimSpace(value)
		if len(value) < 4 || len(value) > 100 || !utf8.ValidString(before+" "+value+" "+after) || strings.ContainsAny(value, "[]") || strings.Contains(Mark, value) {
			return
		}
		var s Set
		s.Add(value)
		for _, echo := range []string{value, url.QueryEscape(value), html.EscapeString(value), hex.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value))} {
			text := before + echo + after
			for _, got := range []string{s.Redact(text), s.RedactExcerpt(text)} {
				if strings.Contains(got, echo) || !strings.Contains(got, Mark) || !utf8.ValidString(got) {
					t.Fatalf("%q became %q", text, got)
				}
			}
		}
	})
}

func TestLongFragments(t *testing.T) {
	var s Set
	s.Add("Tq4nB8xLw2Vd/Rk7sP/m3Hc", "Administrator-7", "https://hooks.shop-example.test/T0Z9y8X7w6V5u4", "clerk@shop-example.test")
	s.AddLikely("back=/orders/overview/latest&id=9f8e7d6c5b4a39281706")
	for text, want := range map[string]string{
		"got Tq4nB8xLw2Vd_Rk7sP_m3Hc.txt":      "got [secret].txt",
		"key TQ4N B8XL W2VD is set":            "key [secret] is set",
		"ends in xLw2Vd/Rk7sP/m3 now":          "ends in [secret] now",
		"ends in m3Hc here":                    "ends in m3Hc here",
		"the Administrator is in":              "the Administrator is in",
		"at https://hooks.shop-example.test/a": "at https://hooks.shop-example.test/a",
		"hook T0Z9y8X7w6V5u4 ran":              "hook [secret] ran",
		"at /orders/overview/latest now":       "at /orders/overview/latest now",
		"session 9f8e7d6c5b4a39 ended":         "session [secret] ended",
		"{key: Tq4nB8x…P/m3Hc}":                "{key: [secret]…[secret]}",
	} {
		if got := s.Redact(text); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAPasswordThatBeginsAnotherIsKept(t *testing.T) {
	var s Set
	s.AddTyped("pl")
	s.AddTyped("plum")
	s.AddTyped("plum-71")
	s.AddTyped("123", "1234")
	if got := strings.Join(s.Values(), " "); got != "plum plum-71 123 1234" {
		t.Error(got)
	}
}

func TestOnlyWhatWasTypedToItsEndIsAPassword(t *testing.T) {
	var s Set
	for _, password := range []string{"pass word", "pass word2"} {
		for i := range password {
			s.AddKeystroke(password[:i], password[:i+1])
			s.AddTyped(password[:i+1])
		}
	}
	if got := strings.Join(s.Values(), ","); got != "pass word,pass word2" {
		t.Error(got)
	}
}

func TestStoredCredentials(t *testing.T) {
	var s Set
	s.AddStored("refresh_token", "r-0123456789ab")
	s.AddStored("user", `{"id":"eyJhbGciOiJI.eyJzdWIiOiI0.c2lnbmF0dXJl"}`)
	s.AddStored("todos", "water the plants")
	if got := strings.Join(s.Values(), " "); got != "r-0123456789ab eyJhbGciOiJI.eyJzdWIiOiI0.c2lnbmF0dXJl" {
		t.Error(got)
	}
}

func TestTwoCutsCountAllThatWasLeftOut(t *testing.T) {
	got := Cut(Keep(strings.Repeat("x", 100_000)))
	if want := strings.Repeat("x", 4096) + "… (95904 more bytes)"; got != want || Cut(got) != want {
		t.Error(got[4090:])
	}
}

func BenchmarkALargePage(b *testing.B) {
	var s Set
	s.Add("tr0ub&dor horse", "sk_live_0123456789abcdef")
	s.AddLikely("9f8e7d6c5b4a392817069f8e7d6c5b4a")
	text := strings.Repeat("Order 1042 was sent to ada@shop.test on Monday, and paid in full. Nothing more is due for it.\n", 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		s.Places(text)
	}
}
