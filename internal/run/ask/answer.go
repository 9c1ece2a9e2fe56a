package ask

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"mime"
	"slices"
	"strings"

	"github.com/theory/jsonpath"
	"golang.org/x/text/encoding/htmlindex"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// toUTF8 decodes a body from the character set that its header names.
func toUTF8(body []byte, contentType string) []byte {
	_, parameters, _ := mime.ParseMediaType(contentType)
	if encoding, err := htmlindex.Get(parameters["charset"]); err == nil {
		body, _ = encoding.NewDecoder().Bytes(body)
	}
	return bytes.ToValidUTF8(bytes.TrimPrefix(body, []byte("\ufeff")), []byte("\ufffd"))
}

// decode keeps the digits of each number, since an id may have more than a float holds.
func (a Answer) decode() (document any, err error) {
	if !json.Valid(a.Body) {
		return nil, fmt.Errorf("the answer is not JSON; it begins with %.80q", bytes.TrimSpace(a.Body))
	}
	decoder := json.NewDecoder(bytes.NewReader(a.Body))
	decoder.UseNumber()
	return document, decoder.Decode(&document)
}

// selection is what a JSONPath picks out of an answer.
type selection struct {
	values []any
	// singular is true for a path that names one place, so that finding nothing there may be a slip of the pen.
	singular bool
	// nearest says what the answer does hold.
	nearest string
}

func (a Answer) pick(path string) (selection, error) {
	if path == "" {
		return selection{values: []any{string(a.Body)}}, nil
	}
	parsed, err := jsonpath.Parse(path)
	if err != nil {
		return selection{}, fmt.Errorf("%s is not a JSONPath", path)
	}
	document, err := a.decode()
	if err != nil {
		return selection{}, err
	}
	s := selection{values: parsed.Select(document), singular: parsed.Query().Singular() != nil}
	if object, ok := document.(map[string]any); ok && len(object) > 0 {
		s.nearest = fmt.Sprintf("an object with the keys %.200s", strings.Join(slices.Sorted(maps.Keys(object)), ", "))
	}
	return s, nil
}

// textOf returns a string as it is, and any other value as JSON.
func textOf(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSpace(out.String())
}

// Texts returns the values at a JSONPath, or the whole body for "". Null is no value to keep.
func (a Answer) Texts(path string) (texts []string, err error) {
	s, err := a.pick(path)
	for _, value := range s.values {
		if value != nil {
			texts = append(texts, textOf(value))
		}
	}
	if err == nil && len(s.values) == 0 {
		err = errors.New(strings.TrimSuffix("the answer has nothing at "+path+"; it is "+s.nearest, "; it is "))
	}
	return texts, err
}

// Observe returns what an answer shows for an api assertion. It records no more of the answer than is compared.
func (a Answer) Observe(claim schema.Assertion) schema.Observation {
	if a.SignIn != "" {
		return schema.Observation{Unchecked: "the request was sent on to the sign-in page, " + a.SignIn}
	}
	o := schema.Observation{Number: &a.Status}
	if claim.Path == "" && !claim.Comparison.IsSet() || !claim.ExpectsStatus(a.Status) {
		return o
	}
	s, err := a.pick(claim.Path)
	if err != nil {
		return schema.Observation{Unchecked: err.Error()}
	}
	if len(s.values) == 0 {
		if o.Nearest = s.nearest; s.singular {
			o.Doubt = "the path may be misspelt"
		}
	}
	room := limits.ResponseTextBytes
	for _, value := range s.values {
		if !claim.Comparison.IsSet() {
			o.Matches = []schema.Match{{}}
			break
		}
		text := textOf(value)
		if room -= len(text) + len(`{"value":"","seen":false}`); room < 0 {
			o.Incomplete = fmt.Sprintf(`there is more than %d KB to compare; pick a part with "path"`, limits.ResponseTextBytes>>10)
			break
		}
		match := schema.Match{Value: &text}
		if number, ok := value.(json.Number); ok && claim.Equals != nil && sameNumber(number.String(), *claim.Equals) {
			match.Label = *claim.Equals
		}
		o.Matches = append(o.Matches, match)
	}
	return o
}

// sameNumber reports whether two texts are one JSON number, as 12.5 and 12.50 are.
func sameNumber(a, b string) bool {
	const bits = 256
	x, _, errA := big.ParseFloat(a, 10, bits, big.ToNearestEven)
	y, _, errB := big.ParseFloat(b, 10, bits, big.ToNearestEven)
	return errA == nil && errB == nil && json.Valid([]byte(b)) && x.Cmp(y) == 0
}
