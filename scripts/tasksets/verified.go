package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A verifiedTask has a check for each of its evaluators.
type verifiedTask struct{ Eval []evaluator }

type evaluator struct {
	Evaluator string
	Expected  struct {
		TaskType string `json:"task_type"`
		Status   string
		Data     any `json:"retrieved_data"`

		URL             any
		Method          string `json:"http_method"`
		ResponseStatus  int    `json:"response_status"`
		Query           object `json:"query_params"`
		Body            object `json:"post_data"`
		Headers         any
		ResponseContent any `json:"response_content"`
		ResponseCookies any `json:"response_cookies"`
	}
	Ordered        bool
	Results        *dataType `json:"results_schema"`
	QueryType      *dataType `json:"query_params_schema"`
	BodyType       *dataType `json:"post_data_schema"`
	Base64         bool      `json:"decode_base64_query"`
	LastOnly       *bool     `json:"last_event_only"`
	ShouldNotExist bool      `json:"should_not_exist"`
}

// A dataType is the JSON Schema that says how a value is compared.
type dataType struct {
	Type, Format, Title string
	Items               *dataType
	Properties          map[string]*dataType
}

func verifiedChecks(task verifiedTask) (checks []check) {
	navigates := slices.ContainsFunc(task.Eval, func(e evaluator) bool { return strings.EqualFold(e.Expected.TaskType, "navigate") })
	for _, e := range task.Eval {
		var c check
		if e.Evaluator == "AgentResponseEvaluator" {
			c.translateResponse(e)
		} else {
			c.translateRequest(e, navigates)
		}
		checks = append(checks, c)
	}
	return checks
}

func (c *check) translateResponse(e evaluator) {
	shape, right := c.shapeOf(e.Expected.Data, e.Results, e.Ordered)
	rest := object{"task_type": e.Expected.TaskType, "status": e.Expected.Status}
	c.assertions = []any{object{"type": "answer", "ignoreCase": true, "json": with(rest, object{"retrieved_data": shape})}}
	// A regular expression is no answer that could be tried.
	if answer, _ := json.Marshal(with(rest, object{"retrieved_data": right})); !strings.Contains(string(answer), `"^`) {
		c.answer = new(string(answer))
	}
}

// shapeOf returns the shape for an expected value, and a value that is right.
func (c *check) shapeOf(value any, t *dataType, ordered bool) (shape, right any) {
	t = cmp.Or(t, &dataType{})
	if t.Title == "full_address" || slices.Contains([]string{"coordinates", "distance", "location-name", "markdown", "json"}, t.Format) {
		c.lacking = "a place, a distance, Markdown or JSON is compared by rules of its own"
	}
	switch value := value.(type) {
	case []any:
		// Where no list is expected, a list holds alternatives.
		isList, itemType := t.Type == "array" || t.Type == "" && t.Format == "", t
		if isList {
			itemType = t.Items
		}
		shapes, rights := []any{}, []any{}
		for _, item := range value {
			shape, right := c.shapeOf(item, itemType, ordered)
			shapes, rights = append(shapes, shape), append(rights, right)
		}
		if !isList {
			return object{"$anyOf": shapes}, rights[0]
		} else if ordered {
			return shapes, rights
		}
		return object{"$list": shapes}, rights
	case object:
		shapes, rights := object{}, object{}
		for name, field := range value {
			shapes[name], rights[name] = c.shapeOf(field, t.Properties[name], ordered)
		}
		return shapes, rights
	case string:
		return c.textShape(value, t), value
	}
	return value, value
}

func (c *check) textShape(text string, t *dataType) any {
	switch {
	case strings.HasPrefix(text, "^") && strings.HasSuffix(text, "$"):
		return object{"$matches": "(?s)" + c.expression(text), "$ignoreCase": true}
	case t.Format == "date", t.Format == "duration":
		return object{"$" + t.Format: text}
	case t.Type == "number":
		return object{"$number": text}
	case t.Format == "month":
		for month := time.January; month <= time.December; month++ {
			if name := month.String(); strings.HasPrefix(name, text) {
				return object{"$anyOf": []any{name, name[:3], int(month)}}
			}
		}
	}
	return object{"$equals": text, "$ignoreCase": true}
}

func (c *check) expression(text string) string {
	if _, err := regexp.Compile(text); err != nil {
		c.lacking = "a regular expression looks ahead, which RE2 does not"
	}
	return text
}

func (c *check) translateRequest(e evaluator, navigates bool) {
	x := e.Expected
	request := object{"type": "request", "method": cmp.Or(x.Method, "GET"), "not": e.ShouldNotExist}
	if !e.ShouldNotExist {
		request["status"], request["last"] = cmp.Or(x.ResponseStatus, 200), e.LastOnly == nil || *e.LastOnly
	}
	if len(x.Body) > 0 {
		request["body"] = c.bodyShape(x.Body, cmp.Or(e.BodyType, &dataType{}))
	}
	addresses, ok := x.URL.([]any)
	if !ok {
		addresses = []any{x.URL}
	}
	var requests, ends []any
	for _, address := range addresses {
		pattern, query := c.addressPattern(address.(string))
		own := with(request, object{"matches": pattern})
		if query = with(query, x.Query); len(query) > 0 {
			own["query"], _ = c.shapeOf(query, e.QueryType, false)
		}
		requests, ends = append(requests, own), append(ends, object{"type": "url", "matches": pattern})
	}
	if c.assertions = []any{anyOf(requests)}; e.ShouldNotExist {
		c.assertions = requests
	} else if navigates && request["method"] == "GET" {
		c.assertions = append(c.assertions, anyOf(ends))
	}
	c.caveat = "parameters that the check does not name are allowed"
	switch {
	case x.Headers != nil:
		c.lacking = "a request's headers are compared"
	case x.ResponseContent != nil || x.ResponseCookies != nil:
		c.lacking = "the body or the cookies of a response are compared"
	case e.Base64:
		c.lacking = "a query is in base64"
	case strings.Contains(fmt.Sprint(x), "{{"):
		c.lacking = "a field's name is worked out"
	}
}

func (c *check) addressPattern(address string) (pattern string, query object) {
	query = object{}
	if strings.HasPrefix(address, "^") {
		return c.expression(strings.TrimSuffix(address, "$") + `/?([?#]|$)`), query
	}
	path, rest, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(rest)
	for name, texts := range values {
		var list []any
		for _, text := range texts {
			list = append(list, text)
		}
		query[name] = list
	}
	return "^" + regexp.QuoteMeta(strings.TrimRight(path, "/")) + `/?([?#]|$)`, query
}

// plainPath matches a JSONPath that only names fields.
var plainPath = regexp.MustCompile(`^\$(\.\w+)+$`)

func (c *check) bodyShape(fields object, t *dataType) object {
	body := object{}
	for key, value := range fields {
		names, into := []string{key}, body
		if plainPath.MatchString(key) {
			names = strings.Split(key, ".")[1:]
		} else if strings.HasPrefix(key, "$") {
			c.lacking = "a field is picked by an index, a filter or a pattern"
		}
		for _, name := range names[:len(names)-1] {
			if into[name] == nil {
				into[name] = object{}
			}
			into = into[name].(object)
		}
		into[names[len(names)-1]], _ = c.shapeOf(value, t.Properties[key], false)
	}
	return body
}
