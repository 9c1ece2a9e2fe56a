// Package importer makes a spec of a recording from the Recorder panel of Chrome's DevTools.
package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/app/transcript"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// Options say how a recording is read.
type Options struct {
	// SecretFields are parts of the selectors of more fields that take secrets.
	SecretFields []string
	// Project, if set, has the base address that the spec's url is to start from.
	Project *schema.Project
}

// Import reads the recording in a file, for a spec that is to be saved as specFile.
// The notes name each step that was not carried over, and whatever else is left to do.
func Import(path, specFile string, o Options) (spec transcript.Spec, notes []string, err error) {
	r, err := readFile(path)
	if err != nil {
		return spec, nil, err
	}
	c := &converter{Options: o, scrolled: map[string]schema.Point{}}
	c.Name, c.TimeoutMs = strings.TrimSpace(r.Title), timeout(r.Timeout)
	for i, raw := range r.Steps {
		var s step
		if json.Unmarshal(raw, &s) != nil || s.Type == "" {
			return spec, nil, fmt.Errorf("step %d of %s is not a Recorder's: it has no \"type\", or a value of the wrong kind\n%s", i+1, path, exportHint)
		}
		c.place = fmt.Sprintf("step %d (%s)", i+1, s.Type)
		c.convert(s)
	}
	if err := c.finish(); err != nil {
		return spec, nil, err
	}
	for _, note := range c.notes {
		notes = append(notes, c.Redact(note))
	}
	return c.Encode(specFile), notes, nil
}

// timeout carries over only a time that is longer than the default, since ours also covers settling.
func timeout(ms float64) int {
	if ms <= 10000 {
		return 0
	}
	return int(min(ms, float64(limits.Timeout.Milliseconds())))
}

// A converter takes a recording's steps one by one.
type converter struct {
	Options
	transcript.Transcript
	notes []string
	// place names the step that is being converted.
	place string
	// address is that of the page as far as the recording tells, and tab is the current one's "target".
	address, tab string
	// arrival is the check that the latest step led to another page, if it did.
	arrival *transcript.Entry
	// held are the modifier keys that are down.
	held []string
	// inSecret is true while the focus is in a field for a secret.
	inSecret bool
	// scrolled has how far each element, or the page, was last scrolled.
	scrolled map[string]schema.Point
}

// leaveOut names a step that is not carried over.
func (c *converter) leaveOut(why string) {
	c.notes = append(c.notes, c.place+" is left out: "+why)
}

// leaveUnchecked names a step without which the spec would prove less than the recording, and keeps the spec from passing.
func (c *converter) leaveUnchecked(why string) {
	c.notes = append(c.notes, c.place+" is not carried over: "+why+"; the spec cannot pass until you replace its \"unchecked\" step")
	// Checks before it stay where they were, and a spec that ended with some keeps them as its assertions.
	at := len(c.Entries)
	for at > 0 && c.Entries[at-1].IsCheck() {
		at--
	}
	c.Entries = slices.Insert(c.Entries, at, transcript.Entry{Action: "screenshot", Unchecked: "The recording's " + c.place + ": " + why})
}

// converters has a function for each type of step.
var converters = map[string]func(*converter, step){
	"setViewport":       (*converter).setViewport,
	"navigate":          (*converter).navigate,
	"click":             (*converter).click,
	"doubleClick":       (*converter).click,
	"hover":             func(c *converter, s step) { c.act(s, transcript.Entry{Action: "hover"}) },
	"change":            (*converter).change,
	"keyDown":           (*converter).keyDown,
	"keyUp":             (*converter).keyUp,
	"scroll":            (*converter).scroll,
	"waitForElement":    (*converter).waitForElement,
	"waitForExpression": func(c *converter, _ step) { c.leaveUnchecked("a spec runs no JavaScript") },
	"customStep": func(c *converter, s step) {
		c.leaveUnchecked(fmt.Sprintf("only an extension knows what %q does", s.Name))
	},
	"close":                    func(c *converter, _ step) { c.leaveOut("no step closes a tab") },
	"emulateNetworkConditions": func(c *converter, _ step) { c.leaveOut("a run does not slow or cut the network") },
}

func (c *converter) convert(s step) {
	convert, known := converters[s.Type]
	if !known {
		c.leaveUnchecked("this type of step is unknown")
		return
	}
	convert(c, s)
	for _, event := range s.AssertedEvents {
		if event.Type != "navigation" || event.URL == "" {
			continue
		}
		before, _ := transcript.AddressCheck(c.address)
		// An address that the spec opens itself, or is at already, shows nothing about the steps.
		if check, ok := transcript.AddressCheck(event.URL); ok && s.Type != "navigate" && (check.Equals != before.Equals || check.Matches != before.Matches) {
			c.arrival = &check
		}
		c.address = event.URL
		clear(c.scrolled)
	}
}

// add appends an entry, in the tab that its step names.
func (c *converter) add(s step, e transcript.Entry) {
	if tab := strings.TrimPrefix(s.Target, "main"); tab != c.tab {
		turn := transcript.Entry{Action: "switchTab", Index: new(0)}
		if tab != "" {
			path, _, _ := strings.Cut(transcript.FromPage(c.address, tab), "?")
			turn = transcript.Entry{Action: "switchTab", URL: path}
			c.notes = append(c.notes, c.place+" is taken to be in another tab; if it is in another site's frame, replace switchTab with \"frame\"")
		}
		c.tab, c.address, c.arrival = tab, tab, nil
		c.Add(turn)
	}
	if !e.IsCheck() {
		e.TimeoutMs, c.arrival = timeout(s.Timeout), nil
	}
	c.Add(e)
}

// act appends a step on the element that s names.
func (c *converter) act(s step, e transcript.Entry) {
	if e.Target = s.target(); !e.IsSet() {
		c.leaveUnchecked("none of its selectors can be stated in a spec")
		return
	}
	if e.Selector != "" && !strings.Contains(e.Selector, quote(s.name())) {
		e.Description = s.name()
	}
	c.add(s, e)
}

func (c *converter) finish() error {
	if c.URL == "" {
		return errors.New("the recording opens no http, https or file address\nstart it with a \"navigate\" step")
	}
	if c.arrival != nil {
		c.Entries = append(c.Entries, *c.arrival)
	}
	var open []string
	for _, e := range c.Entries {
		if e.Action == "fill" && e.Secret == "" && *e.Value != "" {
			open = append(open, quote(cmp.Or(e.Description, e.Name, e.TestID, e.Selector)))
		}
	}
	if len(open) > 0 {
		c.notes = append(c.notes, "what was typed into "+strings.Join(open, ", ")+" is in the spec; if one of these takes a secret, import again with --secret NAME")
	}
	return nil
}
