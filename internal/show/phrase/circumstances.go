package phrase

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"browserproof/schema"
)

// These keep the hint under a failure short enough to read.
const (
	maxCauses      = 3
	maxCauseLength = 160
)

// MomentOf returns the index of the moment in which res was judged, or -1.
func MomentOf(res *schema.Result, moments []schema.Moment) int {
	var written struct{ At string }
	if len(res.Assertion) > 0 && json.Unmarshal(res.Assertion, &written) != nil {
		return -1
	}
	return slices.IndexFunc(moments, func(m schema.Moment) bool { return m.At == written.At })
}

// Circumstances hints at the cause of a failure in the moment m, as in
// "waited 10 s; POST /api/pay answered 502". It is "" if nothing stands out.
func Circumstances(r *schema.Report, m schema.Moment) string {
	var parts []string
	if m.WaitedMs >= 1000 {
		parts = append(parts, "waited "+Duration(m.WaitedMs))
	}
	likely, others := LikelyCauses(r, m)
	for _, c := range likely {
		parts = append(parts, Shorten(c.Text, maxCauseLength))
	}
	if others > 0 {
		parts = append(parts, fmt.Sprintf("%d more in the report", others))
	}
	return strings.Join(parts, "; ")
}

// Shorten cuts s to n characters and marks the cut.
func Shorten(s string, n int) string {
	if runes := []rune(s); len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return s
}

// Request says how a request of the page at pageURL ended.
func Request(q schema.Request, pageURL string) string {
	subject := q.Method + " " + relative(q.URL, pageURL)
	switch {
	case q.Status != 0:
		return fmt.Sprintf("%s answered %d", subject, q.Status)
	case q.Failure != "":
		return subject + " failed: " + q.Failure
	default:
		return subject + " has no answer yet"
	}
}

// withAddress returns message with the short form of address in it, which it appends if the
// message does not name the address.
func withAddress(message, address, pageURL string) string {
	short := relative(address, pageURL)
	if message = strings.Replace(message, address, short, 1); strings.Contains(message, short) {
		return message
	}
	return fmt.Sprintf("%s (%s)", message, short)
}

// relative drops the origin from an address on the page's own.
func relative(address, pageURL string) string {
	page, err := url.Parse(pageURL)
	if err != nil || page.Host == "" {
		return address
	}
	if path, ok := strings.CutPrefix(address, page.Scheme+"://"+page.Host+"/"); ok {
		return "/" + path
	}
	return address
}
