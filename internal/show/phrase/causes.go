package phrase

import (
	"encoding/json"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"browserproof/schema"
)

// A Cause is something that went wrong in the page, and may explain a failure.
type Cause struct {
	Text string
	// Record is the index of the diagnostic that it comes from, or -1.
	Record   int
	distance int
}

// How far a cause is from a failure. A recent one came after the last step began to act.
const (
	recentOnSite = iota
	earlierOnSite
	elsewhere
	decoration
)

var decorationPath = regexp.MustCompile(`(?i)\.(?:ico|png|jpe?g|gif|svg|webp|avif|woff2?|ttf|otf|map|webmanifest)$`)

// LikelyCauses returns the few things that are closest to a failure in the moment m, without repeats, and counts
// the others. An error of another site or of an earlier step is named only if there is nothing closer.
func LikelyCauses(r *schema.Report, m schema.Moment) (likely []Cause, others int) {
	all := allCauses(r, m)
	slices.SortStableFunc(all, func(a, b Cause) int { return a.distance - b.distance })
	told := map[string]bool{}
	for _, c := range all {
		switch {
		case told[c.Text]:
		case c.distance == all[0].distance && len(likely) < maxCauses:
			likely = append(likely, c)
		default:
			others++
		}
		told[c.Text] = true
	}
	return likely, others
}

func allCauses(r *schema.Report, m schema.Moment) (all []Cause) {
	told := map[string]bool{}
	add := func(text, address string) {
		told[address] = true
		record := slices.IndexFunc(r.Diagnostics.Records, func(d schema.Diagnostic) bool { return d.URL == address && isRequest(d) })
		all = append(all, Cause{Text: text, Record: record})
	}
	if m.Status >= 400 {
		add(fmt.Sprintf("the page answered %d", m.Status), m.URL)
	}
	for _, w := range m.Writes {
		if w.Status == 0 || w.Status >= 400 {
			add(Request(w, m.URL), w.URL)
		}
	}
	since := lastActionMs(r)
	for i, d := range r.Diagnostics.Records {
		message, _, _ := strings.Cut(d.Message, "\n")
		switch distance := distanceOf(d, m.URL, since); {
		case d.Kind == "exception":
			all = append(all, Cause{"the page threw " + message, i, distance})
		case isRequest(d) && !told[d.URL]:
			all = append(all, Cause{withAddress(message, d.URL, m.URL), i, distance})
		}
	}
	return all
}

func isRequest(d schema.Diagnostic) bool { return d.Kind == "http" || d.Kind == "request" }

func distanceOf(d schema.Diagnostic, pageURL string, sinceMs int) int {
	address, errAddress := url.Parse(d.URL)
	page, errPage := url.Parse(pageURL)
	switch known := errAddress == nil && errPage == nil; {
	case known && isRequest(d) && decorationPath.MatchString(address.Path):
		return decoration
	case known && address.Host != "" && page.Host != "" && siteOf(address) != siteOf(page):
		return elsewhere
	case d.AtMs < sinceMs:
		return earlierOnSite
	}
	return recentOnSite
}

func siteOf(u *url.URL) string {
	if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
		return domain
	}
	return u.Hostname()
}

// lastActionMs is when the last step that did something began, or else an agent's last action.
func lastActionMs(r *schema.Report) int {
	for _, s := range slices.Backward(r.Steps) {
		if s.Status == schema.StatusPassed && !(schema.Step{Action: actionOf(s)}).Traits().OnlyLooks {
			return s.AtMs
		}
	}
	for _, e := range slices.Backward(r.Timeline) {
		if e.Kind == "action" && Shared(r) {
			return e.AtMs
		}
	}
	return 0
}

func actionOf(s schema.StepResult) string {
	var written struct{ Action string }
	_ = json.Unmarshal(s.Step, &written) // A step that cannot be read counts as one that acts.
	return written.Action
}
