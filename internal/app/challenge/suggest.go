package challenge

import (
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"browserproof/assert"
	"browserproof/internal/leaf/plain"
	"browserproof/schema"
)

// longestText is the length of a suggested text, in bytes.
const longestText = 120

// A place is a page on which a fault may show. loaded and written are its "at"; both are "" for the tab as the steps leave it.
type place struct{ loaded, written string }

// placesOf returns the tab, and then the pages to open afresh: the final one, the last that a step opened, and the first.
func placesOf(spec *schema.Spec) []place {
	places := []place{{}, {".", "."}}
	for _, step := range slices.Backward(spec.Steps) {
		if address, _ := writtenKeys(step)["url"].(string); step.Traits().LeavesPage && strings.HasPrefix(address, "/") && !step.Source.Secret {
			return append(places, place{step.URL, address})
		}
	}
	var top struct{ URL string }
	_ = json.Unmarshal(spec.Written, &top)
	if u, err := url.Parse(spec.URL); err == nil && u.Host != "" && !strings.Contains(top.URL, "${secret:") {
		// The loader marks a variable that is filled in later with a word joiner.
		_, rest, _ := strings.Cut(spec.URL, u.Host)
		places = append(places, place{spec.URL, "/" + strings.TrimPrefix(strings.ReplaceAll(rest, "${\u2060", "${"), "/")})
	}
	return places
}

// suggest looks for an assertion that catches a missed fault. It takes none on trust: each
// has to fail in a run with the fault, and to pass with no warning in a run without.
func (c *challenge) suggest(ctx context.Context, f *fault) {
	for _, candidate := range c.candidates(f) {
		healthy, known := c.healthy[candidate.json()]
		if known && !healthy || ctx.Err() != nil {
			continue
		}
		spec := candidate.addedTo(c.spec)
		last := len(spec.Assertions) - 1
		faulty := c.run(ctx, spec, f, false)
		if outcome, _ := outcomeOf(f, faulty); outcome != Caught || faulty.Report.Assertions[last].Status != schema.StatusFailed {
			continue
		}
		if !known {
			control := c.run(ctx, spec, nil, false).Report
			healthy = control.Passed && control.Assertions[last].Warning == nil
			c.healthy[candidate.json()] = healthy
		}
		if healthy {
			f.Suggestion, f.paste = json.RawMessage(candidate.json()), candidate.paste(c.spec.File)
			break
		}
	}
	f.Hints = c.hints(f)
}

// candidates returns assertions that tell the fault's run from the controls, best first. What
// outlives the page comes before what only shows in it, and what a person sees before a request.
func (c *challenge) candidates(f *fault) []candidate {
	var gained, gone []object
	for _, p := range c.places[1:] {
		gained, gone = append(gained, c.gained(f, p)...), append(gone, c.gone(f, p)...)
	}
	var lasting []object
	if f.Kind != DataError {
		lasting = slices.Concat(first(2, gained), first(1, c.keptFields(f)), first(1, gone))
	}
	shown, sent := slices.Concat(first(2, c.gained(f, place{})), first(1, c.gone(f, place{}))), c.requests(f)
	all := slices.Concat(lasting, shown, sent)
	if f.Kind == WriteError {
		// What the page shows after an error is often chance, and the request is the cause.
		all = slices.Concat(lasting, sent, shown)
	}
	return load(c.spec, slices.DeleteFunc(all, c.isUnfit)...)
}

func first(n int, list []object) []object { return list[:min(n, len(list))] }

// isUnfit reports whether an assertion holds a secret, or a text that would not be printed as it is.
func (c *challenge) isUnfit(keys object) bool {
	return slices.ContainsFunc(keys, func(e entry) bool {
		text, _ := e.value.(string)
		// A pattern has the secret with backslashes in it.
		unquoted := strings.ReplaceAll(text, `\`, "")
		return c.redact(text) != text || c.redact(unquoted) != unquoted || plain.Line(text) != text
	})
}

// lines returns what a run read at a place, with the run's id marked.
func (a *attempt) lines(p place) (lines []string, read bool) {
	page, read := a.Pages[p.loaded]
	for _, line := range page {
		lines = append(lines, withoutRunID(line, a.RunID))
	}
	return lines, read
}

func (a *attempt) shows(p place, text string) bool {
	lines, _ := a.lines(p)
	return strings.Contains(strings.Join(lines, " "), text)
}

// typed returns the texts that the steps enter, the last first.
func (c *challenge) typed() (texts []string) {
	control := c.controls[1]
	for _, step := range slices.Backward(c.spec.Filled(control.Report).Steps) {
		if step.Traits().Types && step.Value != "" {
			texts = append(texts, withoutRunID(step.Value, control.RunID))
		}
	}
	return texts
}

// passing matches English words of time, which are the same in runs that follow each other and not for long.
var passing = regexp.MustCompile(`(?i)\b(ago|now|today|yesterday)\b|\d:\d\d|\b20\d\d\b`)

// claims returns a text assertion for each text that is fit for one. Those without digits come first, since they last longer.
func (c *challenge) claims(typed, lines []string, p place, more ...entry) (claims []object) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return len(line) < 3 || !strings.ContainsFunc(line, unicode.IsLetter) || passing.MatchString(line)
	})
	texts := slices.Concat(typed, slices.DeleteFunc(slices.Clone(lines), hasDigit), lines)
	for i, text := range texts {
		claim := slices.Concat(object{{"type", word("text")}, {"value", written(text)}}, more)
		if p.written != "" {
			claim = append(claim, entry{"at", p.written})
		}
		if len(text) <= longestText && slices.Index(texts, text) == i && !c.isUnfit(claim) {
			claims = append(claims, claim)
		}
	}
	return claims
}

// gained returns assertions on the texts that both controls show at a place, and the fault's run does not.
func (c *challenge) gained(f *fault, p place) []object {
	isCommon := func(text string) bool {
		return !c.controls[0].shows(p, text) || !c.controls[1].shows(p, text) || f.attempt.shows(p, text)
	}
	lines, _ := c.controls[1].lines(p)
	return c.claims(slices.DeleteFunc(c.typed(), isCommon), slices.DeleteFunc(lines, isCommon), p)
}

// gone returns assertions against the texts that only the fault's run shows at a place, as a record that was not removed.
func (c *challenge) gone(f *fault, p place) []object {
	if control, _ := c.controls[1].lines(p); len(control) == 0 {
		return nil
	}
	lines, _ := f.attempt.lines(p)
	lines = slices.DeleteFunc(lines, func(text string) bool {
		// The words of our own error page say nothing of how the site would fail.
		return c.controls[0].shows(p, text) || c.controls[1].shows(p, text) || strings.Contains(text, errorText)
	})
	return c.claims(nil, lines, p, entry{"not", true})
}

// probeHolds reports whether a run's page, opened afresh, met the probe at an index.
func (c *challenge) probeHolds(a *attempt, i int) bool {
	probe := (&schema.Spec{Assertions: []schema.Assertion{c.probes[i].loaded}}).Filled(a.Report).Assertions[0]
	return i < len(a.Probed) && assert.Judge(probe, a.Probed[i]).Passed
}

// keptFields returns the probes that hold in both controls and not in the fault's run.
func (c *challenge) keptFields(f *fault) (claims []object) {
	for i, probe := range c.probes {
		if c.probeHolds(c.controls[0], i) && c.probeHolds(c.controls[1], i) && !c.probeHolds(f.attempt, i) {
			claims = append(claims, probe.keys)
		}
	}
	return claims
}

// requests returns assertions on the requests that a fault fails or keeps from being made. A lost write looks like a true one to them.
func (c *challenge) requests(f *fault) (claims []object) {
	accepted := entry{"status", object{{"atMost", 399}}}
	switch f.Kind {
	case WriteError:
		w := f.write
		if w.seen.status() >= 400 {
			accepted.value = w.seen.status()
		}
		if w.total == 1 {
			claims = append(claims, requestTo(w.route, accepted))
		}
		// Another request to the same address may meet the one above.
		claims = append(claims, requestTo(w.route, entry{"status", object{{"atLeast", 500}}}, entry{"not", true}))
	case StepLeftOut:
		for _, w := range c.writes() {
			if w.seen.Step >= *f.leaveOut && w.nth == 0 {
				claims = append(claims, requestTo(w.route, accepted))
			}
		}
	case DataError:
		for _, r := range c.loads() {
			claims = append(claims, requestTo(r, accepted))
		}
	}
	return first(2, claims)
}

func requestTo(r route, more ...entry) object {
	address := entry{"url", written(r.path())}
	if slices.Contains(r.varies, true) {
		address = entry{"matches", written(r.pattern())}
	}
	return slices.Concat(object{{"type", word("request")}, {"method", word(r.method)}, address}, more)
}

// hints say what a suggestion cannot.
func (c *challenge) hints(f *fault) (hints []string) {
	if codes := warningCodes(f.attempt.Report); len(codes) > 0 && len(c.controls[1].Report.Warnings) == 0 {
		hints = append(hints, "--strict would catch it, by the warning "+codes[0])
	}
	switch {
	case f.Kind == DataError && len(c.gained(f, place{})) == 0:
		hints = append(hints, "the last page has the same text without this data; if the spec is not about it, name it in ignoreRequests")
	case f.Suggestion != nil:
	case f.Kind != DataError && c.findsLeftovers(f):
		hints = append(hints, "the site shows what an earlier run saved, so no assertion can tell; "+repeatHint)
	case f.write != nil:
		hints = append(hints, `no page that was tried shows this write; assert it with "api" or "at", or name it in ignoreRequests if it saves nothing`)
	default:
		hints = append(hints, "assert something that is true only after this has worked")
	}
	return hints
}

// findsLeftovers reports whether a page, opened afresh after the fault, has a value of the steps that is the same in each run.
func (c *challenge) findsLeftovers(f *fault) bool {
	for _, text := range c.typed() {
		if !strings.Contains(text, runMark) && slices.ContainsFunc(c.places[1:], func(p place) bool { return f.attempt.shows(p, text) }) {
			return true
		}
	}
	for i, probe := range c.probes {
		if c.probeHolds(f.attempt, i) && !strings.Contains(probe.json(), "${run:id}") {
			return true
		}
	}
	return false
}
