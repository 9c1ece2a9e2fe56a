package redact

import (
	"encoding/json"
	"strings"

	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// shortestCredential keeps the 1 of show_password=1 from being taken out of the whole report.
const shortestCredential = 3

// learnSentCredentials makes secrets of what a request sent, or was to send, in fields that are named like credentials.
func (r Redactor) learnSentCredentials() {
	r.eachResult(func(a schema.Assertion, result *schema.Result) {
		for _, o := range []*schema.Observation{&result.Observation, result.Before} {
			if o == nil {
				continue
			}
			for leaf, part := range a.Observed(o) {
				r.learnShape(leaf.Body, false)
				r.learnShape(leaf.Query, false)
				for _, request := range part.Requests {
					r.learnRequest(leaf, request)
				}
			}
		}
	})
}

func (r Redactor) learnRequest(a schema.Assertion, request schema.Request) {
	if a.Query != nil {
		r.Secrets.AddAddress(request.URL)
	}
	r.learnData(request.Body, false)
}

func (r Redactor) learnShape(s *schema.Shape, isCredential bool) {
	if s == nil {
		return
	}
	if isCredential && s.Kind != schema.ShapeBoolean {
		r.learnData(s.Text, true)
		r.learnData(firstOf(s.Comparison.Equals, s.Comparison.Contains), true)
	}
	r.learnShape(s.Comparison.List, isCredential)
	for _, item := range s.Items {
		r.learnShape(&item, isCredential)
	}
	for _, field := range s.Fields {
		r.learnShape(&field.Shape, isCredential || secret.NamesCredential(field.Name))
	}
}

func (r Redactor) learnData(value any, isCredential bool) {
	switch value := value.(type) {
	case json.Number:
		r.learnData(value.String(), isCredential)
	case string:
		var inner any
		decoder := json.NewDecoder(strings.NewReader(value))
		decoder.UseNumber()
		if strings.IndexAny(value, "{[") == 0 && decoder.Decode(&inner) == nil {
			r.learnData(inner, isCredential)
		} else if isCredential && len(value) >= shortestCredential && value != "true" && value != "false" && value != "…" {
			r.Secrets.Add(value)
		}
	case []any:
		for _, item := range value {
			r.learnData(item, isCredential)
		}
	case map[string]any:
		for name, field := range value {
			r.learnData(field, isCredential || secret.NamesCredential(name))
		}
	}
}
