package traffic

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A call is what a request's body says that it does, where one address takes many kinds of request.
type call struct {
	name string
	// reads is true for a GraphQL query, which changes nothing although it is sent by POST.
	reads bool
	// answersInBody is true for GraphQL and JSON-RPC, which report a failure under the status 200.
	answersInBody bool
	// fields are the names in the body, which tell one kind of request from another where nothing names the call.
	fields []string
}

var (
	// namingFields and namingHeaders are where other protocols put the name of a call.
	namingFields  = []string{"operationName", "method", "action", "operation", "op", "command", "cmd"}
	namingHeaders = []string{"next-action", "x-amz-target", "soapaction"}
	callName      = regexp.MustCompile(`^[\w$][\w$./:#-]{0,99}$`)
)

// callOf reads a body of JSON, of form fields or of bare GraphQL.
func callOf(body string, headers map[string]string) (c call) {
	if objects := objectsIn(body); len(objects) > 0 {
		c = callOfBatch(objects)
	} else if c = graphQLCall(body, ""); !c.answersInBody {
		c = callOfObject(formFields(body))
	}
	for name, value := range headers {
		if value = strings.Trim(value, `"`); slices.Contains(namingHeaders, strings.ToLower(name)) && callName.MatchString(value) {
			c.name = value
		}
	}
	return c
}

// objectsIn returns the JSON object that text is, or those of a batch.
func objectsIn(text string) (objects []map[string]any) {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = "[" + text + "]"
	}
	if json.Unmarshal([]byte(text), &objects) != nil {
		return nil
	}
	return objects
}

func formFields(body string) map[string]any {
	values, _ := url.ParseQuery(body)
	fields := map[string]any{}
	for name := range values {
		fields[name] = values.Get(name)
	}
	return fields
}

// callOfBatch names a batch after its writes. It is a read only if all of it is.
func callOfBatch(objects []map[string]any) call {
	batch := callOfObject(objects[0])
	for _, object := range objects[1:] {
		switch c := callOfObject(object); {
		case c.reads:
		case batch.reads:
			batch = c
		case c.name != "" && len(batch.name) < 200 && !slices.Contains(strings.Split(batch.name, ", "), c.name):
			batch.name = strings.TrimPrefix(batch.name+", "+c.name, ", ")
		}
	}
	return batch
}

func callOfObject(object map[string]any) call {
	text := func(key string) string {
		value, _ := object[key].(string)
		return value
	}
	fields := slices.Sorted(maps.Keys(object))
	// A body with other fields only carries a query, as one that saves it does.
	isGraphQL := !slices.ContainsFunc(fields, func(name string) bool { return !slices.Contains(graphQLFields, name) })
	if c := graphQLCall(text("query"), text("operationName")); isGraphQL && c.answersInBody {
		return c
	}
	// A persisted GraphQL operation comes without its text, so it has to count as a write.
	c := call{fields: fields, answersInBody: object["jsonrpc"] != nil || isGraphQL && (object["operationName"] != nil || object["variables"] != nil)}
	if at := slices.IndexFunc(namingFields, func(key string) bool { return callName.MatchString(text(key)) }); at >= 0 {
		c.name = text(namingFields[at])
	}
	return c
}

// refusalIn returns the first error in an answer of GraphQL or JSON-RPC, or "".
func refusalIn(body string) string {
	for _, answer := range objectsIn(body) {
		failure := answer["error"]
		if list, ok := answer["errors"].([]any); ok && len(list) > 0 {
			failure = list[0]
		}
		switch failure := failure.(type) {
		case map[string]any:
			message, _ := failure["message"].(string)
			return cmp.Or(message, "an error with no message")
		case string:
			if failure != "" {
				return failure
			}
		}
	}
	return ""
}
