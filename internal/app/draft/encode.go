package draft

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
)

// A Draft is a spec to be written.
type Draft struct {
	URL        string  `json:"url,omitempty"`
	Assertions []claim `json:"assertions"`
	// Notes are what its user should know.
	Notes []string `json:"-"`
}

// A claim is one assertion, in the order of its keys.
type claim struct {
	Type    string `json:"type"`
	Part    string `json:"part,omitempty"`
	Role    string `json:"role,omitempty"`
	Name    text   `json:"name,omitempty"`
	Exact   bool   `json:"exact,omitempty"`
	Value   text   `json:"value,omitempty"`
	Equals  any    `json:"equals,omitempty"`
	Matches text   `json:"matches,omitempty"`
	Drawn   bool   `json:"drawn,omitempty"`
}

// A text comes from the page, and is written so that it names no variable.
type text string

func literal(s string) string { return strings.ReplaceAll(s, "${", "$${") }

func (t text) MarshalText() ([]byte, error) { return []byte(literal(string(t))), nil }

// MarshalYAML always quotes, since a spec refuses some plain scalars as ambiguous.
func (t text) MarshalYAML() ([]byte, error) { return []byte(strconv.Quote(literal(string(t)))), nil }

// Encode returns the content for a spec of that name: YAML for .yaml and .yml, and otherwise JSON.
func (d *Draft) Encode(file string) ([]byte, error) {
	if ext := strings.ToLower(filepath.Ext(file)); ext == ".yaml" || ext == ".yml" {
		return yaml.MarshalWithOptions(d, yaml.IndentSequence(true))
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(d)
	return out.Bytes(), err
}

// CheckNewFile finds, before a browser starts, what would keep [WriteNewFile] from writing path.
func CheckNewFile(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists\nname a new file; none is ever overwritten", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("--out: %w\nname a file in a folder that exists", err)
	}
	return nil
}

// WriteNewFile saves a draft, whole or not at all. It never overwrites a file.
func WriteNewFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
