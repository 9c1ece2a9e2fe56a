// Package schema holds the data of a proof: the claim ([Spec]), what the browser
// showed ([Observation]) and the verdict ([Report]). It also loads specs and
// carries the JSON Schemas of both file formats.
package schema

import (
	"encoding/json"

	"browserproof/schema/internal/read"
)

// A Spec is a loaded claim. Variables are expanded, defaults are filled in and
// short forms are rewritten; Written keeps what the author typed.
type Spec struct {
	Name        string
	Description string
	Tags        []string
	Story       string
	// Task is what an agent is asked to do, in words.
	Task string `json:",omitempty"`
	// URL is absolute, with the base address applied. It is empty only when
	// the spec was loaded for a live tab and names none.
	URL         string
	Viewport    Viewport
	ColorScheme string
	Locale      string
	Timezone    string
	TimeoutMs   int
	// SettleMs is nil when the spec leaves the settled window to the default.
	SettleMs *int
	Mask     []string
	// IgnoreRequests are parts of the addresses of requests that neither keep the page from settling nor warn.
	IgnoreRequests []string `json:",omitempty"`
	Setup          []Step
	Steps          []Step
	Assertions     []Assertion
	// Teardown runs after the verdict, whatever that was.
	Teardown []Step `json:",omitempty"`
	// Skip is why the spec is not to be run, or "".
	Skip string `json:",omitempty"`
	// Session names the one of Sessions that the spec starts in, or is "".
	Session string `json:",omitempty"`
	// Browser is "chromium", "firefox", or "" for a spec that names none and is proved in Chromium.
	Browser string `json:",omitempty"`
	// Emulation is the device, the time and the place that the page finds itself in.
	Emulation Emulation `json:",omitzero"`

	// Sessions has a spec that signs in for each of the project's sessions that this spec
	// names. Such a spec needs no assertions.
	Sessions map[string]*Spec `json:"-"`
	// Access is what it takes to reach the project's site.
	Access Access `json:"-"`
	// Variant tells apart the specs that one file's matrix gives, as in "Pixel 7, dark". It is "" without a matrix.
	Variant string `json:"-"`

	// File is the path that the spec was read from, or "" if there is none.
	File string
	// Dir is the absolute folder that the spec's relative paths start from.
	Dir string
	// Written is the whole spec as JSON, in the author's key order, with
	// variables unexpanded and short forms kept.
	Written json.RawMessage
	// Sources are the texts of the spec's file and of its flows, as far as they fit into a report.
	Sources []SourceFile `json:"-"`
	// Inputs are the values from outside the file that gave it its meaning.
	Inputs Inputs
	// Secrets are the values of the spec's ${secret:…} variables, by name.
	Secrets map[string]string
	// Scenario is set if the file is an AgileFlow scenario. Written is then its translation.
	Scenario *Scenario `json:"-"`
}

// A Viewport is a window size in CSS pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// A Target names elements by one of Selector, Role, Label and TestID.
type Target struct {
	Selector string `json:"selector,omitempty"`
	Role     string `json:"role,omitempty"`
	// Name is the accessible name that goes with Role.
	Name   string `json:"name,omitempty"`
	Label  string `json:"label,omitempty"`
	TestID string `json:"testId,omitempty"`
	// Exact makes Name or Label match whole and in its letter case.
	Exact bool `json:"exact,omitempty"`
	// Frame is the selector of the iframe to look in.
	Frame string `json:"frame,omitempty"`
	// Nth picks one match, counted from 0; -1 is the last.
	Nth *int `json:"nth,omitempty"`
}

// IsSet reports whether t names any element.
func (t Target) IsSet() bool {
	return t.Selector != "" || t.Role != "" || t.Label != "" || t.TestID != ""
}

// Source says where a step or an assertion came from.
type Source struct {
	// Line is its first line in the spec's file, counted from 1.
	Line int
	// Written is its part of [Spec.Written].
	Written json.RawMessage
	// Secret is true if it uses a ${secret:…} variable.
	Secret bool
	// Unfilled says why a ${var:…} in it could not be filled in. Such a step is not done, and such an assertion never passes.
	Unfilled string `json:"-"`
	// Flow is set for what came from a flow. Line is then that of the spec's "use" step,
	// and Flow has the line in each flow that led here, the innermost last.
	Flow []Location `json:",omitempty"`
}

// A Location is a Line of a File, counted from 1.
type Location = read.Location

// A Point is a position, or a distance, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// A Drop is where a drag ends: in the middle of the target, or at Position in it.
type Drop struct {
	Target
	Position *Point `json:"position,omitempty"`
}

// A Step is one action on the page. The spec's JSON Schema says which fields
// go with which action.
type Step struct {
	Action      string `json:"action"`
	Description string `json:"description,omitempty"`
	// TimeoutMs is the step's own timeout, or else the spec's.
	TimeoutMs  int  `json:"timeoutMs,omitempty"`
	Screenshot bool `json:"screenshot,omitempty"`
	// Dialog is "accept" or "dismiss": the answer to dialogs that the step opens.
	Dialog     string `json:"dialog,omitempty"`
	PromptText string `json:"promptText,omitempty"`
	Target

	// Value is the text of fill, or the option of select (its value or label).
	Value string `json:"value,omitempty"`
	// Values are the options of a select that takes several.
	Values []string `json:"values,omitempty"`
	// Key is the key of press.
	Key string `json:"key,omitempty"`
	// Button and Modifiers go with click and dblclick.
	Button    string   `json:"button,omitempty"`
	Modifiers []string `json:"modifiers,omitempty"`
	// Text is the text that waitFor waits for.
	Text string `json:"text,omitempty"`
	// State goes with waitFor: "visible" (the default), "hidden", "attached" or "detached".
	State string `json:"state,omitempty"`
	// URL is where navigate goes: absolute, or a path on the page's own
	// origin. For waitFor and switchTab it is a part of the address.
	URL string `json:"url,omitempty"`
	// Title and Index pick the tab of switchTab; with neither, nor URL, it takes the newest.
	Title string `json:"title,omitempty"`
	Index *int   `json:"index,omitempty"`
	// Files are the absolute paths that upload sends.
	Files []string `json:"files,omitempty"`
	// To is where scroll goes, "top" or "bottom", in the target or else the
	// page. Without it, scroll brings the target into view.
	To string `json:"to,omitempty"`
	// By, Wheel and Until go with scroll: how far, whether with the mouse wheel, and the text to go on until.
	By    *Point `json:"by,omitempty"`
	Wheel bool   `json:"wheel,omitempty"`
	Until string `json:"until,omitempty"`
	// Position is where in its target a pointer step acts. Nil is the middle.
	Position *Point `json:"position,omitempty"`
	// Drop is the "to" of drag.
	Drop *Drop `json:"-"`
	// DelayMs is the pause between the keys of type.
	DelayMs int `json:"delayMs,omitempty"`
	// Session is the name that switchSession turns to.
	Session string `json:"session,omitempty"`

	// Method, Headers and at most one of JSON, Form and Body are what request sends to URL.
	// Status is the answer that it expects; unset, any below 400 will do.
	Method  string            `json:"method,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	JSON    json.RawMessage   `json:"json,omitempty"`
	Form    map[string]string `json:"form,omitempty"`
	Body    string            `json:"body,omitempty"`
	Status  Range             `json:"status,omitzero"`
	// As names the value that remember or request keeps. From or Attribute says what remember
	// reads, Path is a JSONPath into request's answer, and Matches cuts the value out of either.
	As        string `json:"as,omitempty"`
	From      string `json:"from,omitempty"`
	Attribute string `json:"attribute,omitempty"`
	Path      string `json:"path,omitempty"`
	Matches   string `json:"matches,omitempty"`

	// Viewport is the new size of resize.
	Viewport Viewport `json:"viewport,omitzero"`
	// Unchecked goes with screenshot: a claim in prose, which keeps the proof from passing.
	Unchecked string `json:"unchecked,omitempty"`
	// Assertions are those of a checkpoint, or one of the type "unchecked" for Unchecked.
	Assertions []Assertion `json:"assertions,omitempty"`

	Source Source `json:"-"`
}

// A Comparison is a condition on a text. At most one of its fields but
// IgnoreCase is set; with none, any text meets it.
type Comparison struct {
	Equals   *string `json:"equals,omitempty"`
	Contains *string `json:"contains,omitempty"`
	// Matches is a regular expression in RE2 syntax.
	Matches    *string `json:"matches,omitempty"`
	IgnoreCase bool    `json:"ignoreCase,omitempty"`
	// Number, Date and Duration compare by value, however the text writes it.
	Number   *Bounds `json:"number,omitempty"`
	Date     *Bounds `json:"date,omitempty"`
	Duration *Bounds `json:"duration,omitempty"`
	// List has the items that the text must have, in any order. JSON is the shape that it must have as JSON.
	List *Shape `json:"list,omitempty"`
	JSON *Shape `json:"json,omitempty"`
}

// IsSet reports whether c sets any condition.
func (c Comparison) IsSet() bool {
	return c.Equals != nil || c.Contains != nil || c.Matches != nil || c.IsTyped()
}

// A Range is a condition on a whole number. Both ends count, and a nil end is
// open. A spec's "equals" sets both.
type Range struct {
	AtLeast *int `json:"atLeast,omitempty"`
	AtMost  *int `json:"atMost,omitempty"`
}

// IsSet reports whether r sets any condition.
func (r Range) IsSet() bool { return r.AtLeast != nil || r.AtMost != nil }

// Holds reports whether n is in the range.
func (r Range) Holds(n int) bool {
	return (r.AtLeast == nil || n >= *r.AtLeast) && (r.AtMost == nil || n <= *r.AtMost)
}

// An Assertion is one thing that should be true. The spec's JSON Schema says
// which fields go with which type.
type Assertion struct {
	// Type is never a short form: those become "url", "title" and "visible".
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Not         bool   `json:"not,omitempty"`
	// At is "", "." (the final address), a path on the page's own origin, or absolute.
	At string `json:"at,omitempty"`
	Target
	// Comparison also holds a spec's "value": as Contains for text and the
	// short forms, and as Equals for every other type.
	Comparison
	// Range is the condition of count and status.
	Range

	// Drawn goes with text: the canvases, images and video frames are read too.
	Drawn bool `json:"drawn,omitempty"`
	// Part goes with url: "", "origin", "path", "query" or "fragment".
	Part string `json:"part,omitempty"`
	// Is goes with state.
	Is        string `json:"is,omitempty"`
	Attribute string `json:"attribute,omitempty"`
	// Property goes with style.
	Property string `json:"property,omitempty"`
	// Snapshot goes with aria.
	Snapshot string `json:"snapshot,omitempty"`

	// Method, URL (a part of the address) and Status pick a request.
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Status Range  `json:"status,omitzero"`
	// Body and Query are what a request must have sent. With Last, only the last one to its address counts.
	Body  *Shape `json:"body,omitempty"`
	Query *Shape `json:"query,omitempty"`
	Last  bool   `json:"last,omitempty"`
	// Locale is the spec's, in an assertion that compares by value.
	Locale string `json:"-"`
	// Assertions are the alternatives of anyOf. Its "at" and "not" have been handed down to them.
	Assertions []Assertion `json:"assertions,omitempty"`
	// Headers and Path, a JSONPath into the answer, go with api. Its URL is a whole address or a /path.
	Headers map[string]string `json:"headers,omitempty"`
	Path    string            `json:"path,omitempty"`
	// Ignore goes with noErrors: an error whose text or address contains one of these does not count.
	// For intact it holds kinds of defect, and selectors of elements to leave out.
	Ignore []string `json:"ignore,omitempty"`

	// Key names a cookie or a storage entry. Area is "local" (the default) or "session".
	Key  string `json:"key,omitempty"`
	Area string `json:"area,omitempty"`

	// Filename (whole), Size (bytes) and SHA256 pick a download.
	Filename string `json:"filename,omitempty"`
	Size     Range  `json:"size,omitzero"`
	SHA256   string `json:"sha256,omitempty"`
	// Content is a condition on a download's text.
	Content Comparison `json:"content,omitzero"`

	// Baseline is a screenshot's PNG as the spec names it. BaselineFile is its
	// absolute path, and BaselineSHA256 its digest, or "" if it is missing.
	Baseline       string `json:"baseline,omitempty"`
	BaselineFile   string `json:"-"`
	BaselineSHA256 string `json:"-"`
	FullPage       bool   `json:"fullPage,omitempty"`
	// Threshold is nil for the default; see [Assertion.Tolerance].
	Threshold     *float64 `json:"threshold,omitempty"`
	MaxDiffPixels int      `json:"maxDiffPixels,omitempty"`
	// Mask holds selectors to leave out of this comparison, besides the spec's own.
	Mask []string `json:"mask,omitempty"`

	// BestPractice, DisableRules and MinImpact go with accessibility.
	BestPractice bool     `json:"bestPractice,omitempty"`
	DisableRules []string `json:"disableRules,omitempty"`
	MinImpact    string   `json:"minImpact,omitempty"`

	// EveryMatch asks for all matches to be examined, even if the first one decides. No spec sets it.
	EveryMatch bool `json:"-"`

	Source Source `json:"-"`
}
