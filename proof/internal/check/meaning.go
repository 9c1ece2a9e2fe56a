package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema"
)

// A comparison lists the places where two specs differ. withholdsClaim is true
// if one of the differences is a wildcard.
type comparison struct {
	differences    []string
	wildcards      []wildcard
	withholdsClaim bool
	cautions       []schema.Warning
}

func compareClaims(recorded, wanted *schema.Spec) (*comparison, error) {
	first, errFirst := plainData(recorded)
	second, errSecond := plainData(wanted)
	c := &comparison{}
	c.values("", first, second)
	return c, errors.Join(errFirst, errSecond)
}

// plainData returns a loaded spec as maps and lists, without the parts that do not
// affect its meaning. Inputs are left out because their values are already filled in,
// and baselines are compared separately.
func plainData(spec *schema.Spec) (value any, err error) {
	s := *spec
	s.File, s.Written, s.Inputs, s.Secrets = "", nil, schema.Inputs{}, nil
	s.Browser = browsername.OrDefault(s.Browser)
	s.Tags, s.Mask = sortedUnique(s.Tags), slices.Concat(s.Mask)
	data, err := json.Marshal(struct {
		schema.Spec
		Setup, Steps, Teardown []plainStep
	}{s, plainSteps(s.Setup), plainSteps(s.Steps), plainSteps(s.Teardown)})
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}

// A plainStep also shows where a drag ends, which a step's own JSON leaves out.
type plainStep struct {
	schema.Step
	To any `json:"to,omitempty"`
}

func plainSteps(steps []schema.Step) (plain []plainStep) {
	for _, step := range steps {
		p := plainStep{Step: step}
		if step.Drop != nil {
			p.To = step.Drop
		} else if step.To != "" {
			p.To = step.To
		}
		plain = append(plain, p)
	}
	return plain
}

func (c *comparison) values(place string, recorded, wanted any) {
	switch recorded := recorded.(type) {
	case map[string]any:
		if wanted, ok := wanted.(map[string]any); ok {
			for _, key := range sortedUnique(slices.AppendSeq(slices.Collect(maps.Keys(recorded)), maps.Keys(wanted))) {
				c.values(strings.TrimPrefix(place+"."+specKey(key), "."), recorded[key], wanted[key])
			}
			return
		}
	case []any:
		if wanted, ok := wanted.([]any); ok && len(wanted) == len(recorded) {
			for i := range recorded {
				c.values(fmt.Sprintf("%s[%d]", place, i), recorded[i], wanted[i])
			}
			return
		}
	case string:
		if wanted, ok := wanted.(string); ok && matchesRedacted(recorded, wanted) {
			if strings.Contains(recorded, withheldInSpec) {
				c.wildcards = append(c.wildcards, wildcard{place, recorded, wanted})
			}
			return
		}
	default:
		if recorded == wanted {
			return
		}
	}
	c.differences = append(c.differences, place+" "+describe(recorded))
}

// specKey spells a field of [schema.Spec] as a spec does.
func specKey(field string) string {
	if field == "URL" {
		return "url"
	}
	return strings.ToLower(field[:1]) + field[1:]
}

func describe(recorded any) string {
	switch recorded := recorded.(type) {
	case nil:
		return "is not in the proof"
	case map[string]any:
		return "is only in the proof"
	case []any:
		return fmt.Sprintf("is a list of %d in the proof", len(recorded))
	case string:
		return fmt.Sprintf("is %.200q in the proof", recorded)
	}
	return fmt.Sprintf("is %v in the proof", recorded)
}

func (c *comparison) summary() string {
	const shown = 3
	text := strings.Join(c.differences[:min(shown, len(c.differences))], "; ")
	if more := len(c.differences) - shown; more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	if c.withholdsClaim {
		text += "\na withheld value may have been anything; if it is a secret, write it as ${secret:NAME} and make the proof again"
	}
	return text
}

// matchesRedacted reports whether text equals recorded, where each placeholder for a
// secret in recorded stands for one or more characters.
func matchesRedacted(recorded, text string) bool {
	parts := strings.Split(recorded, withheldInSpec)
	text, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if text == "" {
			return false
		}
		if _, text, ok = strings.Cut(text[1:], part); !ok {
			return false
		}
	}
	text, ok = strings.CutSuffix(text, parts[len(parts)-1])
	return ok && text != ""
}
