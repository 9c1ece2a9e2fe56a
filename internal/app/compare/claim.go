package compare

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema"
)

// A claim is a recorded spec without the words that are only for people, and with the inputs that give it its meaning.
type claim map[string]any

// A Difference is one key of a claim that changed, or one step or assertion that was removed or added.
type Difference struct {
	// Place is the key, such as "url" or "assertions". "env.NAME" is a variable, and "baseline.NAME" a picture's digest.
	Place string `json:"place"`
	// Old is nil for what was added, and New for what was removed.
	Old any `json:"old,omitempty"`
	New any `json:"new,omitempty"`
}

// lists are the keys that hold steps or assertions.
var lists = []string{"setup", "steps", "assertions", "teardown"}

func claimOf(r *schema.Report) (claim, error) {
	c := claim{}
	if err := json.Unmarshal(r.Spec, &c); err != nil || c == nil {
		return nil, fmt.Errorf("the report of %s holds no spec", r.SpecFile)
	}
	for _, key := range []string{"$schema", "name", "story", "tags"} {
		delete(c, key)
	}
	if c["browser"] == browsername.Chromium {
		delete(c, "browser") // it means the same as naming none
	}
	dropDescriptions(c)
	for name, value := range r.Inputs.Env {
		c["env."+name] = value
	}
	for name, digest := range r.Inputs.Baselines {
		c["baseline."+name] = digest
	}
	return c, nil
}

// dropDescriptions leaves alone a field of that name in what a request sends, or in a value that is expected.
func dropDescriptions(node map[string]any) {
	delete(node, "description")
	for _, key := range lists {
		items, _ := node[key].([]any)
		for _, item := range items {
			if item, ok := item.(map[string]any); ok {
				dropDescriptions(item)
			}
		}
	}
}

// differences compares the claims of one spec's proofs. Only a Playwright test has another number of them than one.
func differences(before, after []claim) (list []Difference) {
	if before == nil || after == nil {
		return nil
	}
	if len(before) != len(after) {
		return differentItems("proofs", before, after)
	}
	for i := range before {
		prefix := ""
		if len(before) > 1 {
			prefix = fmt.Sprintf("proofs[%d].", i)
		}
		keys := slices.AppendSeq(slices.Collect(maps.Keys(before[i])), maps.Keys(after[i]))
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			was, is := before[i][key], after[i][key]
			if slices.Contains(lists, key) {
				oldItems, _ := was.([]any)
				newItems, _ := is.([]any)
				list = append(list, differentItems(prefix+key, oldItems, newItems)...)
			} else if !reflect.DeepEqual(was, is) {
				list = append(list, Difference{prefix + key, was, is})
			}
		}
	}
	return list
}

// differentItems lists what was removed from a list, and then what was added. A step that
// moved is both. Assertions all hold together, so their order is no part of the claim.
func differentItems[T any](place string, before, after []T) []Difference {
	var removed, added []Difference
	kept, next := make([]bool, len(after)), 0
	for _, item := range before {
		i := next
		for i < len(after) && (kept[i] || !reflect.DeepEqual(item, after[i])) {
			i++
		}
		if i == len(after) {
			removed = append(removed, Difference{Place: place, Old: item})
			continue
		}
		if kept[i] = true; !strings.HasSuffix(place, "assertions") {
			next = i + 1
		}
	}
	for i, item := range after {
		if !kept[i] {
			added = append(added, Difference{Place: place, New: item})
		}
	}
	return append(removed, added...)
}

// compact writes a decoded value as one line of JSON, with its keys in order.
func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	return strings.TrimSpace(text.String())
}
