// Package transcript writes down what a person did and checked as a spec, with variables in place of their secrets.
package transcript

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"browserproof/schema"
)

// A Transcript is a spec in the making. Its texts are plain: they name no variable, and may be secrets.
type Transcript struct {
	Name, URL, Session string
	Viewport           schema.Viewport
	TimeoutMs          int
	// Entries are the steps and the checks, in the order in which they happened.
	Entries []Entry
	// RunID is the value that ${run:id} had, or "".
	RunID string
	// Reserved has the variables that the project uses already, with their values.
	Reserved map[string]string
}

// An Entry is a step if it has an Action, and a check if it has a Type. Its fields are a spec's keys, in the order in which they are written.
type Entry struct {
	Action string `json:"action,omitempty"`
	Type   string `json:"type,omitempty"`
	schema.Target
	Part       string          `json:"part,omitempty"`
	Attribute  string          `json:"attribute,omitempty"`
	Is         string          `json:"is,omitempty"`
	Value      *string         `json:"value,omitempty"`
	Values     []string        `json:"values,omitempty"`
	Equals     any             `json:"equals,omitempty"`
	Matches    string          `json:"matches,omitempty"`
	AtLeast    *int            `json:"atLeast,omitempty"`
	AtMost     *int            `json:"atMost,omitempty"`
	Not        bool            `json:"not,omitempty"`
	Key        string          `json:"key,omitempty"`
	Button     string          `json:"button,omitempty"`
	Modifiers  []string        `json:"modifiers,omitempty"`
	Position   *schema.Point   `json:"position,omitempty"`
	To         any             `json:"to,omitempty"`
	By         *schema.Point   `json:"by,omitempty"`
	URL        string          `json:"url,omitempty"`
	Index      *int            `json:"index,omitempty"`
	Files      []string        `json:"files,omitempty"`
	Viewport   schema.Viewport `json:"viewport,omitzero"`
	Dialog     string          `json:"dialog,omitempty"`
	PromptText string          `json:"promptText,omitempty"`
	Unchecked  string          `json:"unchecked,omitempty"`
	TimeoutMs  int             `json:"timeoutMs,omitempty"`
	// Assertions are those of a checkpoint, which only encoding makes.
	Assertions  []Entry `json:"assertions,omitempty"`
	Description string  `json:"description,omitempty"`

	// Secret says what the field is called, if Value is a secret.
	Secret string `json:"-"`
	// OnlyFocuses is true for a step that is of no use if the next one names a field itself.
	OnlyFocuses bool `json:"-"`
}

// IsCheck reports whether e is an assertion.
func (e Entry) IsCheck() bool { return e.Type != "" }

// HasTargetOf reports whether two entries name the same element in the same way.
func (e Entry) HasTargetOf(other Entry) bool {
	a, b := e.Target, other.Target
	sameNth := a.Nth == b.Nth || a.Nth != nil && b.Nth != nil && *a.Nth == *b.Nth
	a.Nth, b.Nth = nil, nil
	return sameNth && a == b
}

// Last returns the latest entry, or one that is no part of the transcript if there is none.
func (t *Transcript) Last() *Entry {
	if len(t.Entries) == 0 {
		return &Entry{}
	}
	return &t.Entries[len(t.Entries)-1]
}

// Undo drops the latest entry.
func (t *Transcript) Undo() { t.Entries = t.Entries[:max(0, len(t.Entries)-1)] }

// Add appends an entry, and drops those before it that it makes needless: the click into a
// field and the text so far, before a fill, and the two clicks of a double click.
func (t *Transcript) Add(e Entry) {
	setsField := e.Action == "fill" || e.Action == "select"
	for clicks := 0; ; t.Undo() {
		last := t.Last()
		same := last.HasTargetOf(e) && last.Dialog == ""
		switch {
		case setsField && same && last.Action == e.Action:
			if e.Secret == "" {
				e.Secret = last.Secret
			}
		case setsField && same && last.OnlyFocuses:
		case e.IsSet() && (setsField || e.Action == "press") && last.Action == "press" && last.OnlyFocuses:
		case e.Action == "dblclick" && same && last.Action == "click" && clicks < 2:
			clicks++
		default:
			t.Entries = append(t.Entries, e)
			return
		}
	}
}

// parts returns the steps, with a checkpoint for each run of checks among them, and the checks after the last step.
func (t *Transcript) parts() (steps, checks []Entry) {
	for _, e := range t.Entries {
		if e.IsCheck() {
			checks = append(checks, e)
			continue
		}
		if len(checks) > 0 {
			steps, checks = append(steps, Entry{Action: "assert", Assertions: checks}), nil
		}
		steps = append(steps, e)
	}
	return steps, checks
}

// EndsWithCheck reports whether anything is checked after the last step. Without that, the spec has no assertions and is refused.
func (t *Transcript) EndsWithCheck() bool { return t.Last().IsCheck() }

var number = regexp.MustCompile(`^\d+$|^[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-[\da-fA-F]{12}$`)

// AddressCheck returns the check that a page is at an address. It leaves out the origin and the query, which differ
// between environments and may hold secrets, and leaves open a number or a UUID in the path, which is new each time.
func AddressCheck(address string) (check Entry, ok bool) {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "file"}, u.Scheme) {
		return Entry{}, false
	}
	check = Entry{Type: "url", Part: "path"}
	path := "/" + strings.TrimPrefix(u.EscapedPath(), "/")
	// A single-page application may keep its own path in the fragment.
	if route, _, _ := strings.Cut(u.EscapedFragment(), "?"); strings.HasPrefix(route, "/") && !strings.Contains(u.Fragment, "?") {
		check.Part, path = "fragment", route
	} else if u.Scheme == "file" {
		check.Matches = regexp.QuoteMeta(path[strings.LastIndex(path, "/"):]) + "$"
		return check, true
	}
	segments := strings.Split(path, "/")
	if !slices.ContainsFunc(segments, number.MatchString) {
		check.Equals = path
		return check, true
	}
	for i, segment := range segments {
		if segments[i] = regexp.QuoteMeta(segment); number.MatchString(segment) {
			segments[i] = map[bool]string{false: `\d+`, true: `[\da-fA-F-]{36}`}[strings.Contains(segment, "-")]
		}
	}
	check.Matches = "^" + strings.Join(segments, "/") + "$"
	return check, true
}

// FromPage returns an address as a navigate step states it on the page at from: as a /path if that has its origin.
func FromPage(from, address string) string {
	page, errPage := url.Parse(from)
	to, errTo := url.Parse(address)
	if errPage != nil || errTo != nil || to.Host == "" || to.Host != page.Host || to.Scheme != page.Scheme || to.User != nil || strings.HasPrefix(to.Path, "//") {
		return address
	}
	to.Scheme, to.Host = "", ""
	return "/" + strings.TrimPrefix(to.String(), "/")
}

// InProject returns an address as the url of a spec in a project states it: as a /path if it lies under the base address.
func InProject(project *schema.Project, address string) string {
	if project == nil || project.BaseURL == "" {
		return address
	}
	rest, under := strings.CutPrefix(address, strings.TrimSuffix(project.BaseURL, "/"))
	if under && rest == "" {
		return "/"
	} else if under && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//") {
		return rest
	}
	return address
}
