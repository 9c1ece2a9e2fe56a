package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserproof/internal/leaf/limits"
)

// readArguments returns a call's arguments without those that the client only meant to leave out.
func readArguments(t *sdk.Tool, arguments json.RawMessage) (json.RawMessage, error) {
	if len(arguments) > limits.SpecBytes {
		return nil, fmt.Errorf("the arguments are larger than %d bytes", limits.SpecBytes)
	}
	var given object
	if len(arguments) > 0 {
		if err := decode(arguments, &given); err != nil {
			return nil, err
		}
	}
	dropUnset(given)
	known := t.InputSchema.(object)["properties"].(object)
	for key := range given {
		if known[key] == nil {
			return nil, fmt.Errorf("%s has no argument %q; it takes: %s", t.Name, key, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	if len(given) == 0 {
		return json.RawMessage("{}"), nil
	}
	return json.Marshal(given)
}

var (
	// dataKeys hold the agent's own data, in which null and "" are values like any other.
	dataKeys = []string{"json", "form", "body", "headers", "with", "equals", "list"}
	// emptyIsMeant are the keys for which "" says something: to clear a field, to expect nothing. Dropping
	// an empty comparison would leave a weaker claim, so the loader is left to refuse it.
	emptyIsMeant = []string{"value", "equals", "contains", "matches", "promptText"}
	// comparisons are the keys that say what a value must be.
	comparisons = []string{"value", "equals", "contains", "matches", "atLeast", "atMost", "number", "date", "duration", "list", "json"}
)

// dropUnset removes null and "" from arguments, steps and assertions. Clients send those for what a model leaves out.
func dropUnset(part any) {
	if list, ok := part.([]any); ok {
		for _, item := range list {
			dropUnset(item)
		}
	}
	fields, _ := part.(object)
	isCompared := slices.ContainsFunc(comparisons, func(key string) bool { return fields[key] != nil })
	for key, value := range fields {
		// With no other comparison, a null may be the claim itself. Without it, any value would pass.
		mayBeClaim := !isCompared && (key == "equals" || key == "json" && fields["type"] != nil)
		switch {
		case value == nil && !mayBeClaim, value == "" && !slices.Contains(emptyIsMeant, key):
			delete(fields, key)
		case !slices.Contains(dataKeys, key):
			dropUnset(value)
		}
	}
}

// decode keeps numbers as they were written.
func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the argument %q cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	return err
}
