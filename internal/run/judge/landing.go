package judge

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// A tabAt is a tab that was opened for an "at". What is missing from it proves nothing if it shows some other page, or none.
type tabAt struct {
	browserTab
	address string
}

const landingAdvice = `; if that is the right page, add an assertion with the same "at" for something that it shows`

var (
	signInWords = regexp.MustCompile(`(?i)\b(sign|log)[ _-]?(in|on)\b`)
	placeholder = regexp.MustCompile(`(?i)^(loading|please wait)?[\s.…]*$`)
)

func (t tabAt) look(ctx context.Context, assertions []schema.Assertion, o capture.LookOptions) (look, error) {
	if !slices.ContainsFunc(assertions, schema.Assertion.StatesAbsence) {
		return t.browserTab.look(ctx, assertions, o)
	}
	// This comes first, since a later reading would end the look's own.
	doubt, err := t.doubtAboutContent(ctx, o)
	l, errLook := t.browserTab.look(ctx, assertions, o)
	if err != nil || errLook != nil {
		return l, cmp.Or(err, errLook)
	}
	if !samePage(t.address, l.moment.URL) && l.moment.URL != "about:blank" {
		doubt = fmt.Sprintf("%s led to another page, %s", t.address, l.moment.URL)
	}
	if doubt != "" && !isRecognised(assertions, l.observations) {
		for i := range l.observations {
			l.observations[i].Doubt = doubt + landingAdvice
		}
	}
	return l, nil
}

// doubtAboutContent says if the page is blank, or asks for a password in the place of its content.
func (t tabAt) doubtAboutContent(ctx context.Context, o capture.LookOptions) (string, error) {
	const signInPageBytes = 600
	text, err := t.Text(ctx)
	switch {
	case err != nil:
		return "", err
	case placeholder.MatchString(text):
		return "the page at " + t.address + " is blank", nil
	case len(text) > signInPageBytes || !signInWords.MatchString(text) || signInWords.MatchString(t.address):
		return "", nil
	}
	password := schema.Assertion{Type: "visible", Target: schema.Target{Selector: "input[type=password]"}}
	l, err := t.browserTab.look(ctx, []schema.Assertion{password}, capture.LookOptions{Deadline: o.Deadline})
	if err != nil || !assert.Judge(password, l.observations[0]).Passed {
		return "", err
	}
	return "the page at " + t.address + " asks to sign in", nil
}

// isRecognised reports whether an assertion holds that says which page this is. A cookie, or the status 200, does not.
func isRecognised(assertions []schema.Assertion, observations []schema.Observation) bool {
	for i, a := range assertions {
		o := observations[i]
		telling := a.Traits().NeedsText || a.Traits().NeedsPixels || a.Target.IsSet() || a.Snapshot != "" || a.Key == "" && o.Text != nil || o.Number != nil && *o.Number != 200
		if telling && !a.StatesAbsence() && assert.Judge(a, o).Passed {
			return true
		}
	}
	return false
}

var (
	pathEnding     = regexp.MustCompile(`(/index)?(\.(html?|php|aspx?))?/*$`)
	languagePrefix = regexp.MustCompile(`^/[a-z]{2}([-_][a-z]{2,4})?$`)
	slugAfterID    = regexp.MustCompile(`^(.*/\d+)(-[^/]*|/[^/]*-[^/]*)$`)
)

// samePage reports whether a tab that was sent to one address and is at another has only had its address tidied.
func samePage(wanted, landed string) bool {
	from, errFrom := url.Parse(wanted)
	to, errTo := url.Parse(landed)
	if errFrom != nil || errTo != nil {
		return wanted == landed
	}
	host := func(u *url.URL) string { return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.") }
	if host(from) != host(to) || from.Scheme == to.Scheme && to.Port() != "" && from.Port() != to.Port() {
		return false
	}
	// Some sites name the page in the query. A parameter that is only added or dropped changes nothing.
	query := to.Query()
	for name, values := range from.Query() {
		if query.Has(name) && !slices.Equal(values, query[name]) {
			return false
		}
	}
	asksToSignIn := signInWords.MatchString(landed) && !signInWords.MatchString(wanted)
	return !asksToSignIn && samePath(from.Path, to.Path) && samePath(routeOf(from), routeOf(to))
}

// routeOf returns the path that a single-page application keeps in the fragment, or "".
func routeOf(u *url.URL) string {
	route, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?")
	if !strings.HasPrefix(route, "/") {
		return ""
	}
	return route
}

func samePath(wanted, landed string) bool {
	tidy := func(path string) string {
		return slugAfterID.ReplaceAllString(pathEnding.ReplaceAllString(strings.ToLower(path), ""), "$1")
	}
	prefix, ok := strings.CutSuffix(tidy(landed), tidy(wanted))
	return ok && (prefix == "" || languagePrefix.MatchString(prefix))
}
