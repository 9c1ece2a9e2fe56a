package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
)

// A recording is the UserFlow of @puppeteer/replay, which is what the Recorder exports as JSON.
type recording struct {
	Title   string
	Timeout float64
	Steps   []json.RawMessage
}

// A step has the fields of every type of step.
type step struct {
	Type    string
	Timeout float64
	// Target is "main", or the address of another tab. Frame is a path of indexes among child frames.
	Target string
	Frame  []int
	// Selectors are alternatives.
	Selectors      []selector
	AssertedEvents []struct{ Type, URL string }

	URL, Key, Button, Name string
	Value                  *string
	X, Y, OffsetX, OffsetY float64
	Width, Height          int
	IsMobile, HasTouch     bool

	Operator   string
	Count      *int
	Visible    *bool
	Attributes map[string]string
	Properties map[string]any
}

// A selector has a part for each ancestor or shadow host on the way to its element.
type selector []string

func (s *selector) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*s = selector{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(s))
}

const exportHint = "in the Recorder panel of Chrome's DevTools, choose Export, then JSON"

var script = regexp.MustCompile(`(?m)^\s*(import|const) .*puppeteer`)

func readFile(path string) (*recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limits.SpecBytes+1))
	if err != nil {
		return nil, err
	}
	r, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return r, nil
}

// parse never quotes the file, which may hold passwords. An error completes the file's name.
func parse(data []byte) (*recording, error) {
	var r struct {
		recording
		Assertions json.RawMessage
	}
	err := json.Unmarshal(data, &r)
	syntax, isBroken := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(data) > limits.SpecBytes:
		return nil, fmt.Errorf("is larger than %d bytes\nrecord the flow in several parts", limits.SpecBytes)
	case !utf8.Valid(data) || strings.ContainsRune(string(data), 0):
		return nil, errors.New("is neither UTF-8 nor UTF-16 with a byte order mark\nsave the file as UTF-8")
	case isBroken && script.Match(data):
		return nil, errors.New("is a Puppeteer script\n" + exportHint)
	case isBroken:
		return nil, fmt.Errorf("is not JSON, from line %d on\n%s", 1+strings.Count(string(data[:syntax.Offset]), "\n"), exportHint)
	case r.Assertions != nil:
		return nil, errors.New("is a spec already\nprove it with: browserproof run")
	case err != nil || len(r.Steps) == 0:
		return nil, errors.New("is no Recorder file with a \"title\" and \"steps\"\n" + exportHint)
	}
	return &r.recording, nil
}
