package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"browserproof/internal/app/transcript"
)

// waitForElement gives the checks for what the Recorder calls an assertion.
func (c *converter) waitForElement(s step) {
	target := s.target()
	check, err := s.countCheck()
	details, unknown := s.detailChecks(s.takesSecret(c.SecretFields))
	switch isInverted := s.Visible != nil && !*s.Visible; {
	case !target.IsSet():
		c.leaveUnchecked("none of its selectors can be stated in a spec")
		return
	case err != nil:
		c.leaveUnchecked(err.Error())
		return
	case isInverted && len(details)+len(unknown) > 0:
		c.leaveUnchecked("a spec cannot say that an element is either missing or different")
		return
	case len(unknown) > 0:
		c.leaveUnchecked("a spec does not read its " + strings.Join(unknown, ", "))
	}
	for _, e := range append([]transcript.Entry{check}, details...) {
		e.Target = target
		c.add(s, e)
	}
}

// countCheck follows @puppeteer/replay, in which the operator is >= unless it is given, and "visible": false turns the outcome round.
func (s step) countCheck() (transcript.Entry, error) {
	count, operator := 1, s.Operator
	if s.Count != nil {
		count = *s.Count
	}
	if operator == "" {
		operator = ">="
	}
	if s.Visible != nil && !*s.Visible {
		switch operator {
		case ">=":
			operator, count = "<=", count-1
		case "<=":
			operator, count = ">=", count+1
		case "==":
			operator = "!="
		}
	}
	switch {
	case count < 0 || operator == ">=" && count == 0:
		return transcript.Entry{}, fmt.Errorf("a count that is %s %d says nothing about the page", operator, count)
	case operator == ">=" && count == 1, operator == "!=" && count == 0:
		return transcript.Entry{Type: "visible"}, nil
	case count == 0 && (operator == "<=" || operator == "=="):
		return transcript.Entry{Type: "visible", Not: true}, nil
	case operator == ">=":
		return transcript.Entry{Type: "count", AtLeast: &count}, nil
	case operator == "<=":
		return transcript.Entry{Type: "count", AtMost: &count}, nil
	case operator == "==" || operator == "!=":
		return transcript.Entry{Type: "count", Equals: count, Not: operator == "!="}, nil
	}
	return transcript.Entry{}, fmt.Errorf("its operator %q is unknown", operator)
}

// detailChecks returns the checks for a step's attributes and properties, and names those that have none.
func (s step) detailChecks(isSecret bool) (checks []transcript.Entry, unknown []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		if name == "value" && isSecret {
			unknown = append(unknown, "secret value")
			continue
		}
		checks = append(checks, transcript.Entry{Type: "attribute", Attribute: name, Equals: s.Attributes[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		text, isText := s.Properties[name].(string)
		truth, isTruth := s.Properties[name].(bool)
		switch {
		case name == "value" && isSecret:
			unknown = append(unknown, "secret value")
		case name == "value" && isText:
			checks = append(checks, transcript.Entry{Type: "value", Equals: text})
		case (name == "innerText" || name == "textContent") && strings.TrimSpace(text) != "":
			checks = append(checks, transcript.Entry{Type: "text", Equals: text})
		case name == "checked" && isTruth:
			checks = append(checks, transcript.Entry{Type: "state", Is: "checked", Not: !truth})
		case name == "disabled" && isTruth:
			checks = append(checks, transcript.Entry{Type: "state", Is: "enabled", Not: truth})
		default:
			unknown = append(unknown, fmt.Sprintf("property %q", name))
		}
	}
	return checks, unknown
}
