package scenario

import (
	"cmp"
	"maps"
	"slices"

	"browserproof/schema/internal/address"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

// scenarioActions has the keys of each action, besides those that all take.
var scenarioActions = map[string][]string{
	"navigate":   {"url"},
	"click":      {"selector"},
	"fill":       {"selector", "value", "fields"},
	"assert":     {"selector", "text", "assertion"},
	"wait":       {"selector"},
	"screenshot": {},
}

func (t *translator) readSteps(root *read.Node) {
	steps := root.Get("steps")
	if steps == nil || steps.Kind != read.List || len(steps.Children) == 0 {
		t.Fail(cmp.Or(steps, root), `the scenario needs "steps", a list of at least one step`, "")
		return
	}
	for _, step := range steps.Children {
		step.Key = "steps"
		first := len(t.steps)
		t.readStep(step)
		t.scenario.Steps = append(t.scenario.Steps, len(t.steps)-first)
	}
}

func (t *translator) readStep(step *read.Node) {
	action := t.needText(step, "action")
	if action == nil {
		return
	}
	keys, known := scenarioActions[action.Text]
	if !known {
		t.Fail(action, `"action" cannot be `+read.Quote(action.Text), validate.Suggest(action.Text, slices.Sorted(maps.Keys(scenarioActions))))
		return
	}
	t.allowKeys(step, slices.Concat(keys, []string{"action", "name", "wait_for", "timeout", "screenshot"}))
	first := len(t.steps)
	t.addAction(step, action.Text)
	// The navigation that opens the page is no step of the spec; a picture stands for it.
	if len(t.steps) == first {
		t.add(step, "screenshot")
	}
	name, timeout := t.text(step, "name"), t.timeout(step)
	if name != nil {
		t.MayAdd(name, len(name.Text)*(len(t.steps)-first-1))
	}
	for _, part := range t.steps[first:] {
		part.With("description", name).With("timeoutMs", timeout)
	}
	t.steps[len(t.steps)-1].With("screenshot", nonEmpty(step, "screenshot"))
}

// addAction adds the steps for one action. The wait for "wait_for" comes after an
// action that changes the page, and before one that looks at it.
func (t *translator) addAction(step *read.Node, action string) {
	switch action {
	case "navigate":
		t.addNavigate(step)
	case "click":
		t.add(step, "click").With("selector", t.needText(step, "selector"))
	case "fill":
		t.addFill(step)
	case "wait":
		if t.addWait(step, "selector"); nonEmpty(step, "selector") == nil && nonEmpty(step, "wait_for") == nil && nonEmpty(step, "timeout") == nil {
			t.Fail(step, `the "wait" step needs "wait_for", "selector" or "timeout"`, "")
		}
	}
	t.addWait(step, "wait_for")
	switch action {
	case "assert":
		t.addAssert(step)
	case "screenshot":
		t.add(step, "screenshot")
	}
}

func (t *translator) add(at *read.Node, action string) *read.Node {
	step := objectAt(at.Line).With("action", textAt(at.Line, action))
	t.steps = append(t.steps, step)
	return step
}

func (t *translator) addUnchecked(claim *read.Node) {
	t.add(claim, "screenshot").With("unchecked", claim)
}

func (t *translator) addWait(step *read.Node, key string) {
	if nonEmpty(step, key) != nil {
		t.add(step.Get(key), "waitFor").With("selector", t.needText(step, key))
	}
}

// addNavigate makes a first navigation the spec's url, and any other a step. Loading
// the first address twice would spoil a link that works only once.
func (t *translator) addNavigate(step *read.Node) {
	link := t.resolve(t.needText(step, "url"))
	if link != nil && len(t.steps) == 0 && (t.base == nil || !address.IsPath(link.Text)) {
		t.start, t.scenario.Opens = link, true
		return
	}
	t.add(step, "navigate").With("url", link)
}

func (t *translator) addFill(step *read.Node) {
	fields := step.Get("fields")
	switch {
	case fields == nil:
		t.addField(step)
	case fields.Kind != read.List || len(fields.Children) == 0:
		t.Fail(fields, `"fields" must be a list of at least one "selector" with its "value"`, "")
	case step.Get("selector") != nil || step.Get("value") != nil:
		t.Fail(step, `the "fill" step takes either "fields", or "selector" and "value"`, "")
	default:
		for _, field := range fields.Children {
			field.Key = "fields"
			t.allowKeys(field, []string{"selector", "value"})
			t.addField(field)
		}
	}
}

func (t *translator) addField(field *read.Node) {
	if field.Kind == read.Object && nonEmpty(field, "value") == nil {
		t.Fail(field, field.Subject()+` needs "value"`, `write "" to empty the field`)
	}
	t.add(field, "fill").With("selector", t.needText(field, "selector")).With("value", t.text(field, "value"))
}

func (t *translator) addAssert(step *read.Node) {
	t.hasAssert = true
	// A key left empty must not weaken the check in silence.
	written := map[string]*read.Node{}
	for _, key := range scenarioActions["assert"] {
		if step.Get(key) != nil {
			written[key] = t.needText(step, key)
		}
	}
	if len(written) == 0 {
		t.Fail(step, `the "assert" step needs "selector", "text" or "assertion"`, "")
	}
	if selector, text := written["selector"], written["text"]; selector != nil || text != nil {
		kind := "text"
		if text == nil {
			kind = "visible"
		}
		check := objectAt(step.Line).With("type", textAt(step.Line, kind)).With("selector", selector).With("value", text)
		t.add(step, "assert").With("assertions", listOf(step.Line, check))
	}
	if prose := written["assertion"]; prose != nil {
		t.addUnchecked(prose)
	}
}
