package transcript

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"browserproof/schema"
)

// A Spec is a transcript as the content of a file.
type Spec struct {
	File string
	Data []byte
	// Secrets has the values of the variables that stand in Data for what was typed.
	Secrets map[string]string
}

// SecretNames returns the variables that a run needs, in order.
func (s Spec) SecretNames() []string { return slices.Sorted(maps.Keys(s.Secrets)) }

// Load reads the spec as a run would that has its secrets.
func (s Spec) Load(o schema.LoadOptions) (*schema.Spec, error) {
	o.Env = func(name string) (string, bool) {
		if value, ok := s.Secrets[name]; ok {
			return value, true
		}
		return os.LookupEnv(name)
	}
	return schema.Parse(s.Data, s.File, o)
}

// Encode returns the spec for a file of that name: YAML for .yaml and .yml, and otherwise JSON. Each step and assertion has one line.
func (t *Transcript) Encode(file string) Spec {
	extension := strings.ToLower(filepath.Ext(file))
	w := writer{vault: t.vault(), yaml: extension == ".yaml" || extension == ".yml"}
	members := w.members(struct {
		Name      string          `json:"name,omitempty"`
		URL       string          `json:"url"`
		Session   string          `json:"session,omitempty"`
		Viewport  schema.Viewport `json:"viewport,omitzero"`
		TimeoutMs int             `json:"timeoutMs,omitempty"`
	}{t.Name, t.URL, t.Session, t.Viewport, t.TimeoutMs})
	steps, checks := t.parts()
	if len(steps) > 0 {
		members = append(members, w.list("steps", steps))
	}
	members = append(members, w.list("assertions", checks))
	text := "{\n  " + strings.Join(members, ",\n  ") + "\n}\n"
	if w.yaml {
		text = strings.Join(members, "\n") + "\n"
	}
	return Spec{File: file, Data: []byte(text), Secrets: w.values}
}

// Lines returns each entry as the keys and values of its line in YAML.
func (t *Transcript) Lines() [][]string {
	w, lines := writer{vault: t.vault(), yaml: true}, [][]string{}
	for _, e := range t.Entries {
		lines = append(lines, w.members(e))
	}
	return lines
}

// A writer writes values on one line, in the order of their fields, and with no secret.
type writer struct {
	*vault
	yaml bool
}

func (w writer) list(key string, entries []Entry) string {
	var lines []string
	for _, e := range entries {
		lines = append(lines, "{"+strings.Join(w.members(e), ", ")+"}")
	}
	switch {
	case len(lines) == 0:
		return w.key(key) + " []"
	case w.yaml:
		return w.key(key) + "\n  - " + strings.Join(lines, "\n  - ")
	}
	return w.key(key) + " [\n    " + strings.Join(lines, ",\n    ") + "\n  ]"
}

func (w writer) key(name string) string {
	if w.yaml {
		return name + ":"
	}
	return `"` + name + `":`
}

// members returns each key of a struct with its value.
func (w writer) members(value any) []string {
	data, _ := json.Marshal(value) // it is plain data
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_, _ = decoder.Token()
	e, _ := value.(Entry)
	return w.object(decoder, e.Secret != "")
}

// object reads the rest of a JSON object. isSecret says that it is a step that types a secret.
func (w writer) object(d *json.Decoder, isSecret bool) (members []string) {
	for d.More() {
		token, _ := d.Token()
		key := fmt.Sprint(token)
		members = append(members, w.key(key)+" "+w.value(d, key, isSecret))
	}
	_, _ = d.Token()
	return members
}

func (w writer) value(d *json.Decoder, key string, isSecret bool) string {
	token, _ := d.Token()
	if text, ok := token.(string); ok {
		return w.scalar(key, text, isSecret)
	}
	switch token {
	case json.Delim('{'):
		return "{" + strings.Join(w.object(d, false), ", ") + "}"
	case json.Delim('['):
		var items []string
		for d.More() {
			items = append(items, w.value(d, key, false))
		}
		_, _ = d.Token()
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(token)
}

// wordKeys take one of the spec's own words.
var wordKeys = []string{"action", "type", "role", "part", "is", "button", "modifiers", "dialog", "to"}

func (w writer) scalar(key, text string, isSecret bool) string {
	switch {
	case slices.Contains(wordKeys, key) && w.yaml:
		return text
	case slices.Contains(wordKeys, key), key == "session", key == "key":
	case key == "url":
		text = w.address(text)
	case isSecret && key == "value" && text != "":
		text = w.variable(text, "")
	case isSecret && strings.Contains(strings.ToLower(text), "password") && w.text.Replace("password Password") != "password Password":
		// If the password is "password", a variable in the name of its field would give it away.
		text = strings.ReplaceAll(text, "${", "$${")
	default:
		text = w.text.Replace(text)
	}
	if w.yaml {
		return strconv.Quote(text) // a spec refuses some plain scalars as ambiguous
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(out.String(), "\n")
}
