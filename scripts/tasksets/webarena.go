package main

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/quantity"
)

// A webArenaTask has a check for each kind of reference answer, one for its address, and one for each page.
type webArenaTask struct {
	Eval struct {
		Types   []string       `json:"eval_types"`
		Answers map[string]any `json:"reference_answers"`
		URL     string         `json:"reference_url"`
		Pages   []pageCheck    `json:"program_html"`
	}
}

type pageCheck struct {
	URL, Locator string
	Contents     struct {
		Exact   *string  `json:"exact_match"`
		Include []string `json:"must_include"`
	} `json:"required_contents"`
	Actions []string `json:"prep_actions"`
}

const or = " |OR| "

func webArenaChecks(task webArenaTask) (checks []check) {
	e := task.Eval
	if slices.Contains(e.Types, "string_match") {
		for _, kind := range slices.Sorted(maps.Keys(e.Answers)) {
			checks = append(checks, answerCheck(kind, e.Answers[kind]))
		}
	}
	if slices.Contains(e.Types, "url_match") {
		checks = append(checks, addressCheck(e.URL))
	}
	if slices.Contains(e.Types, "program_html") {
		for _, page := range e.Pages {
			checks = append(checks, page.check())
		}
	}
	return checks
}

func answerCheck(kind string, reference any) (c check) {
	answer := object{"type": "answer", "ignoreCase": true}
	if text, ok := reference.(string); ok {
		if kind == "fuzzy_match" {
			c.caveat = "only N/A is accepted, where a model would also accept the right reason"
		}
		c.assertions, c.answer = []any{with(answer, object{"equals": text})}, &text
		return c
	}
	var texts []string
	for _, item := range reference.([]any) {
		texts = append(texts, item.(string))
	}
	if kind == "must_include" {
		return check{assertions: containing([]object{answer}, texts), answer: new(strings.Join(texts, " "))}
	}
	for _, kind := range []quantity.Kind{quantity.Date, quantity.Duration} {
		if found := (quantity.Notation{}).Find(kind, texts[0]); len(texts) == 1 && len(found) == 1 && found[0].End-found[0].Start == len(texts[0]) {
			return check{assertions: []any{object{"type": "answer", string(kind): texts[0]}}, answer: &texts[0], caveat: "a date or a duration is compared by value, and not by a model"}
		}
	}
	return check{lacking: "a model judges the meaning of the answer"}
}

// containing wants each text, or one of its alternatives, in one of the places.
func containing(places []object, texts []string) (assertions []any) {
	for _, text := range texts {
		var alternatives []any
		for alternative := range strings.SplitSeq(text, or) {
			for _, place := range places {
				alternatives = append(alternatives, with(place, object{"contains": alternative, "ignoreCase": true}))
			}
		}
		assertions = append(assertions, anyOf(alternatives))
	}
	return assertions
}

// addressCheck wants one of the paths, and for each parameter one of its values.
func addressCheck(reference string) check {
	var paths []any
	values := map[string][]any{}
	for address := range strings.SplitSeq(reference, or) {
		path, query, _ := strings.Cut(strings.TrimRight(address, "/"), "?")
		paths = append(paths, object{"type": "url", "contains": path})
		parameters, _ := url.ParseQuery(query)
		for name, list := range parameters {
			for _, value := range list {
				values[name] = append(values[name], object{"type": "url", "part": "query", "matches": "(^|&)" + regexp.QuoteMeta(name+"="+value) + "(&|$)"})
			}
		}
	}
	c := check{assertions: []any{anyOf(paths)}}
	for _, alternatives := range values {
		c.assertions = append(c.assertions, anyOf(alternatives))
	}
	return c
}

var (
	locatorStep = regexp.MustCompile(`querySelector(?:All)?\((?:'(.*?)'|"(.*?)")\)(?:\[(\d)\])?|(first|last)ElementChild`)
	argument    = regexp.MustCompile(`'([^']*)'\)$`)
)

func (p pageCheck) check() (c check) {
	where := object{}
	switch {
	case len(p.Actions) > 0:
		return check{lacking: "a script acts on the page before the check"}
	case strings.HasPrefix(p.URL, "func:reddit_get_post_url"):
		where["at"], c.caveat = ".", "the final address is opened, and not the post's own that is cut from it"
	case strings.HasPrefix(p.URL, "func:"):
		return check{lacking: "the page's address comes from an API, after the task"}
	case p.URL != "last":
		where["at"] = p.URL
	}
	places, caveat := p.places(where)
	switch c.caveat += caveat; {
	case places == nil:
		c.lacking = "one text node of an element is compared"
	case places[0]["is"] != nil:
		c.assertions = []any{places[0]}
	case p.Contents.Exact != nil:
		c.assertions = []any{with(places[0], object{"equals": *p.Contents.Exact, "ignoreCase": true})}
	default:
		c.assertions = containing(places, p.Contents.Include)
	}
	return c
}

// places returns assertions, still without a comparison, that read what the locator's script reads.
func (p pageCheck) places(where object) (places []object, caveat string) {
	selectors := func(script string) string {
		var parts []string
		for _, step := range locatorStep.FindAllStringSubmatch(script, -1) {
			css := step[1] + step[2]
			switch css += strings.Repeat("]", max(0, strings.Count(css, "[")-strings.Count(css, "]"))); {
			case step[4] != "":
				parts = append(parts, ":scope > :"+step[4]+"-child")
			case step[3] != "":
				parts = append(parts, css, "nth="+step[3])
			default:
				parts = append(parts, css, "nth=0")
			}
		}
		return strings.Join(parts, " >> ")
	}
	first, second, joined := strings.Cut(p.Locator, " + ")
	at := func(kind, selector string, more object) object {
		return with(with(where, object{"type": kind, "selector": selector}), more)
	}
	switch l, selector, name := p.Locator, selectors(first), argument.FindStringSubmatch(p.Locator); {
	case l == "":
		return []object{with(where, object{"type": "text"})}, "the text must be seen, where the page's HTML is searched"
	case strings.HasPrefix(l, "func:gitlab"):
		return []object{at("text", `tr:has-text("@`+name[1]+`") td.col-max-role`, nil)}, ""
	case strings.HasPrefix(l, "func:shopping"):
		path := map[bool]string{true: "$[-1].nickname", false: "$[-1].ratings[0].percent"}[strings.Contains(l, "author")]
		return []object{{"type": "api", "url": "/rest/V1/products/" + name[1] + "/reviews", "path": path, "headers": object{"Authorization": "Bearer ${secret:TOKEN}"}}}, ""
	case strings.Contains(l, "[href],[src]"):
		links := ".submission__inner >> nth=0 >> [href],[src]"
		places = []object{at("attribute", links, object{"attribute": "href"}), at("attribute", links, object{"attribute": "src"})}
		if joined {
			places = append(places, at("text", selector, nil))
		}
		return places, ""
	case joined:
		return []object{at("text", selector, nil), at("text", selectors(second), nil)}, ""
	case strings.HasSuffix(l, ".outerText"):
		return []object{at("text", selector, nil)}, ""
	case strings.HasSuffix(l, ".value"):
		return []object{at("value", selector, nil)}, ""
	case strings.HasSuffix(l, ".selectedIndex"):
		return []object{at("state", selector+" >> option >> nth="+*p.Contents.Exact, object{"is": "selected"})}, ""
	case strings.HasSuffix(l, ".checked.toString()"):
		return []object{at("state", selector, object{"is": "checked"})}, ""
	case strings.Contains(l, ".getAttribute("):
		return []object{at("attribute", selector, object{"attribute": name[1]})}, ""
	}
	return nil, ""
}
