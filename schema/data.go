package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"golang.org/x/net/http/httpguts"

	"browserproof/schema/internal/address"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
	"browserproof/schema/internal/variables"
)

// This file loads what a spec says about data: requests, their answers, and remembered values.

// dataKeys hold keys that the author chooses, which the spec's JSON Schema therefore does not lead into.
var dataKeys, shapeKeys = []string{"json", "form", "headers"}, []string{"body", "query", "list"}

// expandData fills in the variables under an item's data keys.
func (l *loader) expandData(item *read.Node) {
	vars := variables.Expander{Problems: l.Problems, Lookup: l.options.Env, Env: l.spec.Inputs.Env, Secrets: l.spec.Secrets}
	var expand func(n *read.Node, isJSON bool)
	expand = func(n *read.Node, isJSON bool) {
		if isJSON && n.Unquoted && n.Kind == read.String {
			if n.Retype([]string{"integer", "boolean"}); n.Text == "null" {
				n.Kind = read.Null
			}
		}
		switch n.Kind {
		case read.String:
			vars.ExpandData(n)
		case read.Object:
			validate.CheckKeys(l.Problems, n, nil)
		}
		for _, child := range n.Children {
			expand(child, isJSON)
		}
	}
	for _, key := range slices.Concat(dataKeys, shapeKeys) {
		// The body of a step is a text, and has been filled in like any other.
		if n := item.Get(key); n != nil && !n.HasFault() && (key != "body" || n.Kind != read.String) {
			expand(n, key == "json" || slices.Contains(shapeKeys, key))
		}
	}
	l.spec.Inputs.Env, l.spec.Secrets = vars.Env, vars.Secrets
}

// jsonOf returns a value as JSON with its variables filled in. Numbers keep their digits, however many.
func jsonOf(n *read.Node) json.RawMessage {
	var expanded func(*read.Node) *read.Node
	expanded = func(n *read.Node) *read.Node {
		own := &read.Node{Kind: n.Kind, Key: n.Key, Text: n.Text}
		if n.Kind == read.String {
			own.Text = n.Expanded
		}
		for _, child := range n.Children {
			own.Children = append(own.Children, expanded(child))
		}
		return own
	}
	return expanded(n).AppendWritten(nil)
}

// completeRequest checks a request step, and fills in its defaults.
func (l *loader) completeRequest(n *read.Node, step *Step) {
	method := "GET"
	if body := n.Get("json"); body != nil {
		step.JSON = jsonOf(body)
	}
	if step.JSON != nil || step.Form != nil || step.Body != "" {
		method = "POST"
	}
	step.Method, step.URL = cmp.Or(strings.ToUpper(step.Method), method), l.serverAddress(n)
	l.refuseEmptyRange(n, step.Status)
}

// serverAddress checks what a request step and an api assertion have in common, and returns their address.
func (l *loader) serverAddress(n *read.Node) string {
	if path := n.Get("path"); path != nil {
		sample, _ := variables.Fill(path.Expanded, variables.Plain, func(variables.Late) (string, bool) { return "1", true })
		other, _ := variables.Fill(path.Expanded, variables.Plain, func(variables.Late) (string, bool) { return "a", true })
		if _, err := jsonpath.Parse(sample); err != nil {
			if _, err = jsonpath.Parse(other); err != nil {
				l.Fail(path, read.Quote(path.Text)+" is not a JSONPath", "write it from $, as in $.items[0].id or $.items[?@.name=='Tea'].price")
			}
		}
	}
	if headers := n.Get("headers"); headers != nil {
		for _, h := range headers.Children {
			if !httpguts.ValidHeaderFieldName(h.Key) || !httpguts.ValidHeaderFieldValue(strings.TrimSpace(h.Expanded)) {
				l.Fail(h, read.Quote(h.Key)+" cannot be sent as a header", "a name has no spaces or colons, and a value is one line")
			}
		}
	}
	url := n.Get("url")
	if text := strings.TrimSpace(url.Expanded); address.IsBesideSpec(text) || strings.HasPrefix(strings.ToLower(text), "file:") {
		l.FailOnce(url, "a request cannot go to a file", "give an http:// or https:// address, or a /path")
	}
	return l.resolveAddress(url)
}

// checkRemembering checks a step that keeps a value.
func (l *loader) checkRemembering(n *read.Node, step Step) {
	if pattern := n.Get("matches"); pattern != nil {
		if _, err := regexp.Compile(pattern.Expanded); err != nil {
			l.patterns.Check(l.Problems, pattern, false)
		}
	}
	ofPage := step.From == "url" || step.From == "title"
	switch {
	case step.Traits().AsksServer:
	case ofPage && (step.Target != Target{}):
		l.Fail(n, fmt.Sprintf(`"from": %q does not go with a target`, step.From), "")
	case !ofPage && !step.IsSet() && (step.Matches == "" || step.From == "value" || step.Attribute != ""):
		l.Fail(n, `the "remember" step needs a target`, `or give "matches" to search the page's text, or "from": "url"`)
	}
}

// fixedKeys are needed before the run, or their values are no plain text.
var fixedKeys = []string{"baseline", "files", "session", "mask", "method", "sha256", "property", "disableRules", "unchecked"}

// checkLateVariables refuses a variable that will have no value where it stands.
func (l *loader) checkLateVariables(root *read.Node) {
	known := map[string]bool{}
	lists := []string{"setup", "steps", "assertions", "teardown"}
	for _, n := range root.Children {
		if !slices.Contains(lists, n.Key) && n.Key != "task" {
			l.checkLate(n, known, func(v variables.Late) bool { return n.Key == "url" && v.Kind == variables.Run })
		}
	}
	for _, list := range lists {
		// The task is handed over once the setup is done.
		if task := root.Get("task"); task != nil && list == "steps" {
			l.checkLate(task, known, func(v variables.Late) bool { return v.Kind != variables.Code })
		}
		for _, item := range root.Get(list).Items() {
			for _, n := range item.Children {
				isClaim, isKey := list == "assertions" || n.Key == "assertions", n.Key == "key" && item.Get("action") != nil
				l.checkLate(n, known, func(v variables.Late) bool {
					return !isKey && !slices.Contains(fixedKeys, n.Key) && (v.Kind != variables.Code || !isClaim)
				})
			}
			if name := item.TextOf("as"); name != "" {
				known[name] = true
			}
		}
	}
}

func (l *loader) checkLate(n *read.Node, known map[string]bool, allowed func(variables.Late) bool) {
	n.Pending = false
	for _, v := range variables.LateIn(n.Expanded) {
		switch {
		case !allowed(v) && n.Key == "url":
			l.FailOnce(n, fmt.Sprintf("the spec's url is opened before %s has a value", v), `go there with a "navigate" step`)
		case !allowed(v):
			l.FailOnce(n, fmt.Sprintf("%s cannot stand in %s", v, read.Quote(n.Key)), "")
		case v.Kind == variables.Remembered && !known[v.Name] && len(known) > 0:
			l.FailOnce(n, fmt.Sprintf("no earlier step remembers %s", v), validate.Suggest(v.Name, slices.Sorted(maps.Keys(known))))
		case v.Kind == variables.Remembered && !known[v.Name]:
			l.FailOnce(n, fmt.Sprintf("no earlier step remembers %s", v), fmt.Sprintf(`add a "remember" or "request" step with "as": %q`, v.Name))
		}
	}
	for _, child := range n.Children {
		l.checkLate(child, known, allowed)
	}
}

// ExpectsStatus reports whether an api assertion takes an answer with a status: one in its range, or else any success.
func (a Assertion) ExpectsStatus(status int) bool {
	if a.Status.IsSet() {
		return a.Status.Holds(status)
	}
	return status/100 == 2
}
