package challenge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"browserproof/capture"
)

// errorText is all that our errors say.
const errorText = "Internal Server Error"

// errorAnswer fails a request in the way of its protocol.
func errorAnswer(e *exchange) *capture.Answer {
	status, media, body := http.StatusInternalServerError, "application/json", `{"error":%[1]q,"message":%[1]q}`
	switch {
	case e.Document:
		media, body = "text/html", "<!doctype html><title>%[1]s</title><h1>%[1]s</h1>"
	case e.GraphQL && e.Writes:
		status, body = http.StatusOK, `{"data":null,"errors":[{"message":%q}]}`
	}
	header := http.Header{"Content-Type": {media}, "Cache-Control": {"no-store"}}
	// Without these, a page on another origin of the site would not get to read it.
	if e.Origin != "" {
		header.Set("Access-Control-Allow-Origin", e.Origin)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	return &capture.Answer{Status: status, Header: header, Body: fmt.Appendf(nil, body, errorText)}
}

var (
	// transportHeaders describe one transfer, and would be wrong for another.
	transportHeaders = []string{"Content-Length", "Content-Encoding", "Transfer-Encoding", "Connection", "Date", "Etag"}
	namesAddress     = regexp.MustCompile(`(?i)location|redirect|url`)
	namesID          = regexp.MustCompile(`(?i)(id|ids|number|key|pk|index)$`)
	looksLikeTime    = regexp.MustCompile(`^\d{4}-\d\d-\d\d|\d:\d\d:\d\d`)
	token            = regexp.MustCompile(`[\w-]+`)
)

// successAnswer imitates what the server said to a write in the controls, so that the page goes on as after a true success.
func successAnswer(w *write, e *exchange) *capture.Answer {
	m := newImitation(w, e)
	first, second := w.twin.answer, w.seen.answer
	answer := &capture.Answer{Status: second.Status, Header: http.Header{}, Body: m.body(first.Body, second.Body)}
	for name, values := range second.Header {
		for _, value := range values {
			switch {
			case slices.Contains(transportHeaders, name):
			case name == "Set-Cookie" && !m.isLastingCookie(first.Header, value):
			case namesAddress.MatchString(name):
				answer.Header.Add(name, m.text(first.Header.Get(name), value, true))
			default:
				answer.Header.Add(name, m.current(value))
			}
		}
	}
	return answer
}

// An imitation turns the second control's answer into one for the present run. What differs between
// the two controls' answers is an id. If the request or its page has that id too, it is replaced by the
// present run's. Otherwise it names the new record, and is replaced by one that names none: the
// control's own would lead the page to the control's record, as if the write had been saved.
type imitation struct {
	firstRun, secondRun, presentRun string
	// known has the present run's ids, by those of the second control.
	known map[string]string
}

func newImitation(w *write, e *exchange) imitation {
	m := imitation{w.twin.RunID, w.seen.RunID, e.RunID, map[string]string{}}
	for _, pair := range [][2]string{{w.seen.Body, e.Body}, {w.seen.Page, e.Page}, {w.seen.URL, e.URL}} {
		then, now := token.FindAllString(m.current(pair[0]), -1), token.FindAllString(pair[1], -1)
		for i := range then {
			if len(then) == len(now) && then[i] != now[i] {
				m.known[then[i]] = now[i]
			}
		}
	}
	return m
}

// current gives a text of either control the present ${run:id}.
func (m imitation) current(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, m.firstRun, m.presentRun), m.secondRun, m.presentRun)
}

// isLastingCookie reports whether the first control got the same cookie. That is so for a notice such as "Saved", and not for a session.
func (m imitation) isLastingCookie(first http.Header, cookie string) bool {
	pair := func(line string) string {
		pair, _, _ := strings.Cut(m.current(line), ";")
		return pair
	}
	return slices.ContainsFunc(first["Set-Cookie"], func(other string) bool { return pair(other) == pair(cookie) })
}

// text replaces the ids in second. Without invent, those that are not known stay.
func (m imitation) text(first, second string, invent bool) string {
	earlier, second := token.FindAllString(m.current(first), -1), m.current(second)
	if len(earlier) != len(token.FindAllString(second, -1)) {
		return second
	}
	i := -1
	return token.ReplaceAllStringFunc(second, func(word string) string {
		switch i++; {
		case word == earlier[i]:
		case m.known[word] != "":
			return m.known[word]
		case invent:
			return unusedID(word)
		}
		return word
	})
}

func (m imitation) body(first, second []byte) []byte {
	earlier, errFirst := decode(first)
	later, errSecond := decode(second)
	if errFirst == nil && errSecond == nil && !bytes.Equal(first, second) {
		if data, err := json.Marshal(m.value("id", earlier, later)); err == nil {
			return []byte(m.current(string(data)))
		}
	}
	return []byte(m.text(string(first), string(second), false))
}

func decode(data []byte) (value any, err error) {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// value replaces the ids in decoded JSON. Times and counts differ between runs too, and have to stay believable.
func (m imitation) value(key string, first, second any) any {
	switch second := second.(type) {
	case map[string]any:
		earlier, _ := first.(map[string]any)
		for name, child := range second {
			second[name] = m.value(name, earlier[name], child)
		}
	case []any:
		earlier, _ := first.([]any)
		for i := range min(len(earlier), len(second)) {
			second[i] = m.value(key, earlier[i], second[i])
		}
	case string:
		if earlier, ok := first.(string); ok && !looksLikeTime.MatchString(second) {
			return m.text(earlier, second, true)
		}
	case json.Number:
		if earlier, ok := first.(json.Number); ok && namesID.MatchString(key) {
			if renewed := m.text(earlier.String(), second.String(), true); json.Valid([]byte(renewed)) {
				return json.Number(renewed)
			}
		}
	}
	return second
}

// unusedID returns an id of the same form that is most unlikely to name a record.
func unusedID(id string) string {
	if n, err := strconv.ParseInt(id, 10, 32); err == nil {
		return strconv.FormatInt(n+1_000_000, 10)
	}
	// Each of the last characters moves on within its class, so that a hexadecimal id stays one.
	changed := []byte(id)
	for i := max(1, len(changed)-8); i < len(changed); i++ {
		for _, class := range []string{"0123456789", "abcdef", "ABCDEF", "ghijklmnopqrstuvwxyz", "GHIJKLMNOPQRSTUVWXYZ"} {
			if at := strings.IndexByte(class, id[i]); at >= 0 {
				changed[i] = class[(at+3)%len(class)]
			}
		}
	}
	return string(changed)
}
