package challenge

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/schema"
)

// A candidate is an assertion that may catch a fault.
type candidate struct {
	keys   object
	loaded schema.Assertion
}

// An object is a part of a spec as it is written, with its keys in order.
type object []entry

type entry struct {
	key   string
	value any
}

// A word is a text that needs no quotes in YAML.
type word string

// written spells a text of a page or an address so that it names no variable but ${run:id}.
func written(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "${", "$${"), runMark, "${run:id}")
}

// spell returns o on one line, as JSON or as YAML.
func (o object) spell(yaml bool) string {
	parts := make([]string, len(o))
	for i, e := range o {
		parts[i] = spell(word(e.key), yaml) + ": " + spell(e.value, yaml)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func spell(value any, yaml bool) string {
	if inner, ok := value.(object); ok {
		return inner.spell(yaml)
	} else if bare, ok := value.(word); ok && yaml {
		return string(bare)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is a text, a number or a truth value
	return strings.TrimSpace(out.String())
}

func (c candidate) json() string { return c.keys.spell(false) }

// paste returns the line to add to the assertions in a file.
func (c candidate) paste(file string) string {
	if ext := strings.ToLower(filepath.Ext(file)); ext == ".yaml" || ext == ".yml" {
		return "- " + c.keys.spell(true)
	}
	return c.json()
}

// load reads each assertion as the loader would read it in spec, and leaves out those that it refuses.
func load(spec *schema.Spec, assertions ...object) (candidates []candidate) {
	// The stand-in is never run. It has the spec's variables, and an assertion that states no absence.
	standIn := map[string]any{"url": "http://localhost/"}
	var steps []any
	for _, step := range slices.Concat(spec.Setup, spec.Steps) {
		if step.As != "" {
			steps = append(steps, map[string]string{"action": "remember", "from": "url", "as": step.As})
			standIn["steps"] = steps
		}
	}
	for _, keys := range assertions {
		standIn["assertions"] = []json.RawMessage{json.RawMessage(keys.spell(false)), json.RawMessage(`{"type": "status", "equals": 200}`)}
		data, _ := json.Marshal(standIn)
		if parsed, err := schema.Parse(data, "", schema.LoadOptions{}); err == nil {
			candidates = append(candidates, candidate{keys, parsed.Assertions[0]})
		}
	}
	return candidates
}

// addedTo returns the spec with the candidate as its last assertion.
func (c candidate) addedTo(spec *schema.Spec) *schema.Spec {
	var tree map[string]json.RawMessage
	var assertions []json.RawMessage
	// The spec has been loaded, so its written form has both.
	_ = json.Unmarshal(spec.Written, &tree)
	_ = json.Unmarshal(tree["assertions"], &assertions)
	tree["assertions"], _ = json.Marshal(append(assertions, json.RawMessage(c.json())))
	with := *spec
	with.Written, _ = json.Marshal(tree)
	with.Assertions = append(slices.Clone(spec.Assertions), c.loaded)
	return &with
}

// writtenKeys returns a step as it was written, with its variables unfilled.
func writtenKeys(step schema.Step) (keys map[string]any) {
	_ = json.Unmarshal(step.Source.Written, &keys)
	return keys
}

// fieldProbes returns an assertion for each field that the steps set, which says that it is still so in the page opened afresh.
func fieldProbes(spec *schema.Spec) []candidate {
	var probes []object
	for _, step := range spec.Steps {
		if !step.IsSet() || step.Source.Secret {
			continue
		}
		keys := writtenKeys(step)
		var target object
		for _, key := range []string{"selector", "role", "name", "label", "testId", "exact", "frame", "nth"} {
			if value, ok := keys[key]; ok {
				target = append(target, entry{key, value})
			}
		}
		kind, claim := word("state"), object{{"is", word("checked")}}
		switch {
		case step.Value != "":
			kind, claim = "value", object{{"equals", keys["value"]}}
		case step.Action == "uncheck":
			claim = append(claim, entry{"not", true})
		case step.Action != "check":
			continue
		}
		probes = append(probes, slices.Concat(object{{"type", kind}}, target, claim, object{{"at", "."}}))
	}
	return load(spec, probes...)
}
