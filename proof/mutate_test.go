package proof

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// A slot is one value of a JSON document, and the way to replace it.
type slot struct {
	value any
	set   func(any)
}

func slotsIn(value any, set func(any)) []slot {
	all := []slot{{value, set}}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, slotsIn(value[key], func(v any) { value[key] = v })...)
		}
	case []any:
		for i := range value {
			all = append(all, slotsIn(value[i], func(v any) { value[i] = v })...)
		}
	}
	return all
}

func decodeJSON(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	noError(decoder.Decode(&value))
	return value
}

// mutateJSON changes a document so that it mostly stays well formed, which changed bytes seldom do.
// Each five bytes of edits are a place, a kind of change and its argument.
func mutateJSON(document, edits []byte, text string) []byte {
	const size, most = 5, 8
	root := decodeJSON(document)
	for edit := range slices.Chunk(edits[:min(len(edits)/size, most)*size], size) {
		slots := slotsIn(root, func(v any) { root = v })
		at, argument := slots[(int(edit[0])<<8|int(edit[1]))%len(slots)], int(edit[3])<<8|int(edit[4])
		switch edit[2] % 5 {
		case 0:
			at.set(nil)
		case 1:
			at.set(decodeJSON(must(json.Marshal(slots[argument%len(slots)].value))))
		case 2:
			if at.set(text); json.Valid([]byte(text)) {
				at.set(decodeJSON([]byte(text)))
			}
		default:
			at.set(varied(at.value, argument))
		}
	}
	return must(json.Marshal(root))
}

// varied returns another value of the same type. An object gains a key that its seed may have left out.
func varied(value any, n int) any {
	switch value := value.(type) {
	case bool:
		return !value
	case json.Number:
		return []json.Number{"0", "-1", "1", "2", "404", "9223372036854775807"}[n%6]
	case string:
		return []string{"", "passed", "failed", "error", "unchecked", "skipped", "stray.png", "../x", value + " ", value[:len(value)/2]}[n%10]
	case []any:
		if n%2 == 0 || len(value) == 0 {
			return append(value, decodeJSON(must(json.Marshal(value))).([]any)...)
		}
		return slices.Delete(value, n/2%len(value), n/2%len(value)+1)
	case map[string]any:
		extras := decodeJSON([]byte(`{"not": true, "withheld": true, "strict": true, "masked": true, "written": true,
			"interrupted": true, "browserLost": true, "error": "x", "unchecked": "x", "incomplete": "x", "missing": "x",
			"before": {}, "visual": {}, "scan": {}, "matches": [{}], "shard": {}}`)).(map[string]any)
		key := slices.Sorted(maps.Keys(extras))[n%len(extras)]
		value[key] = extras[key]
	}
	return value
}
