package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no list of time zones.

	"golang.org/x/text/language"

	"browserproof/schema/internal/read"
)

const defaultTimeoutMs = 10_000

// build fills in the spec from its tree, and checks what the JSON Schema cannot
// express. It skips the parts that already have a problem.
func (l *loader) build(root *read.Node) {
	if root.Kind != read.Object {
		return
	}
	s := l.spec
	s.Name, s.Description, s.Story = root.TextOf("name"), root.TextOf("description"), root.TextOf("story")
	s.Task, s.Browser = root.TextOf("task"), root.TextOf("browser")
	s.ColorScheme, s.Locale, s.Timezone = root.TextOf("colorScheme"), root.TextOf("locale"), root.TextOf("timezone")
	s.TimeoutMs = defaultTimeoutMs
	for key, field := range map[string]any{"tags": &s.Tags, "mask": &s.Mask, "ignoreRequests": &s.IgnoreRequests, "timeoutMs": &s.TimeoutMs, "settleMs": &s.SettleMs} {
		if n := root.Get(key); n != nil && !n.HasFault() {
			l.decode(n, n.Value(), field)
		}
	}
	if l.report == nil {
		l.checkLocaleAndZone(root.Get("locale"), root.Get("timezone"))
	}
	s.Viewport = l.viewport(root.Get("viewport"))
	l.emulation(root)
	s.Skip, s.Session = root.TextOf("skip"), root.TextOf("session")
	s.URL = l.startAddress(root)
	s.Setup, s.Steps = l.steps(root.Get("setup")), l.steps(root.Get("steps"))
	s.Assertions = l.assertions(root.Get("assertions"))
	s.Teardown = l.steps(root.Get("teardown"))
	l.refuseOnlyAbsence(root.Get("assertions"), s.Assertions)
	l.checkLateVariables(root)
	s.Written = root.AppendWritten(nil)
}

func (l *loader) checkLocaleAndZone(locale, timezone *read.Node) {
	if locale != nil {
		if _, err := language.Parse(locale.Expanded); err != nil || strings.Contains(locale.Expanded, "_") {
			l.Fail(locale, read.Quote(locale.Text)+" is not a locale", "write a language tag, such as en-GB")
		}
	}
	if timezone != nil {
		if _, err := time.LoadLocation(timezone.Expanded); err != nil || timezone.Expanded == "Local" {
			l.Fail(timezone, read.Quote(timezone.Text)+" is not a time zone", "write an IANA name, such as Europe/Zurich")
		}
	}
}

// decode stores a valid value of n in a Go type with matching JSON tags.
func (l *loader) decode(n *read.Node, value, into any) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		l.Fail(n, fmt.Sprintf("%s cannot be read: %v", n.Subject(), err), "")
	}
}

func (l *loader) viewport(n *read.Node) Viewport {
	size := Viewport{1280, 720}
	switch {
	case n == nil || n.HasFault():
	case n.Kind == read.String:
		size = map[string]Viewport{"desktop": {1440, 900}, "tablet": {834, 1112}, "mobile": {390, 844}}[n.Expanded]
	default:
		l.decode(n, n.Value(), &size)
	}
	return size
}

func sourceOf(n *read.Node) Source {
	return Source{Line: n.Line, Written: n.AppendWritten(nil), Secret: n.HasSecret(), Flow: n.Flow}
}

func (l *loader) steps(list *read.Node) []Step {
	var steps []Step
	for _, n := range list.Items() {
		var checks []Assertion
		if stepTypes[n.TextOf("action")].IsCheckpoint {
			checks = l.assertions(n.Get("assertions"))
		}
		l.expandData(n)
		fields, ok := n.Value().(map[string]any)
		if !ok || n.HasFault() {
			continue
		}
		step := Step{TimeoutMs: l.spec.TimeoutMs, Assertions: checks, Source: sourceOf(n)}
		for _, key := range []string{"assertions", "files", "viewport", "json"} {
			delete(fields, key)
		}
		if drop, ok := fields["to"].(map[string]any); ok {
			l.decode(n, drop, &step.Drop)
			delete(fields, "to")
		}
		rewriteRanges(fields)
		l.decode(n, fields, &step)
		l.completeStep(n, &step)
		steps = append(steps, step)
	}
	return steps
}

// completeStep fills in the fields that cannot simply be decoded.
func (l *loader) completeStep(n *read.Node, step *Step) {
	if url := n.Get("url"); url != nil && step.Traits().LeavesPage {
		step.URL = l.resolveAddress(url)
	}
	if step.Traits().AsksServer {
		l.completeRequest(n, step)
	}
	if step.As != "" {
		l.checkRemembering(n, *step)
	}
	if step.Unchecked != "" {
		step.Assertions = []Assertion{{Type: "unchecked", Comparison: Comparison{Equals: new(step.Unchecked)}, Source: step.Source}}
	}
	if size := n.Get("viewport"); size != nil {
		step.Viewport = l.viewport(size)
	}
	for _, file := range n.Get("files").Items() {
		step.Files = append(step.Files, l.localFile(file, file.Expanded))
	}
	if step.Traits().Waits {
		step.State = cmp.Or(step.State, "visible")
		l.refuseBlank(n, "text", "url")
	}
	l.checkGesture(n, *step)
}

func (l *loader) assertions(list *read.Node) []Assertion {
	var assertions []Assertion
	for _, n := range list.Items() {
		var branches []Assertion
		if assertionTypes[n.TextOf("type")].HasBranches {
			branches = l.assertions(n.Get("assertions"))
		}
		l.expandData(n)
		fields, ok := n.Value().(map[string]any)
		if !ok || n.HasFault() {
			continue
		}
		delete(fields, "assertions")
		withoutTyped(fields)
		asksServer := assertionTypes[n.TextOf("type")].AsksServer
		for _, key := range []string{"value", "equals"} {
			// A number or a truth value in an answer is compared by its text.
			if scalar := n.Get(key); asksServer && scalar != nil && scalar.Kind != read.String {
				fields[key] = scalar.Text
			}
		}
		rewriteShortForms(fields)
		a := Assertion{Source: sourceOf(n)}
		a.Source.Secret = comparesSecret(n)
		l.decode(n, fields, &a)
		if a.At != "" && a.At != "." {
			a.At = l.resolveAddress(n.Get("at"))
		}
		if asksServer {
			a.URL = l.serverAddress(n)
		}
		if a.Traits().HasBaseline {
			l.baseline(n, &a)
		}
		if problem := read.CheckYAMLSize(a.Snapshot); problem != nil {
			l.Fail(n.Get("snapshot"), `in "snapshot": `+problem.Cause, problem.Hint)
		}
		a.Area = cmp.Or(a.Area, a.Traits().defaultArea)
		a.Method, a.SHA256 = strings.ToUpper(a.Method), strings.ToLower(a.SHA256)
		l.completeTyped(n, &a)
		l.refuseFixedOutcome(n, a)
		l.refuseFixedContent(n)
		if a.Traits().HasBranches {
			l.completeAnyOf(n, &a, branches)
		}
		assertions = append(assertions, a)
	}
	return assertions
}

// comparesSecret reports whether an assertion cannot be judged without a secret. One in its headers is only sent.
func comparesSecret(assertion *read.Node) bool {
	return slices.ContainsFunc(assertion.Children, func(n *read.Node) bool {
		if n.Key == "assertions" {
			return slices.ContainsFunc(n.Children, comparesSecret)
		}
		return n.Key != "headers" && n.HasSecret()
	})
}

// rewriteShortForms brings an assertion's keys into the form of [Assertion].
func rewriteShortForms(fields map[string]any) {
	comparison := "equals"
	name, _ := fields["type"].(string)
	if long, ok := shortForms[name]; ok {
		fields["type"], comparison = long, "contains"
	} else if assertionTypes[name].NeedsText {
		comparison = "contains"
	}
	if value, ok := fields["value"]; ok {
		fields[comparison] = value
	}
	if number, ok := fields["equals"].(float64); ok {
		fields["atLeast"], fields["atMost"] = number, number
		delete(fields, "equals")
	}
	if text, ok := fields["content"].(string); ok {
		fields["content"] = map[string]any{"contains": text}
	}
	rewriteRanges(fields)
}

// rewriteRanges turns one number into the range that holds only that number.
func rewriteRanges(fields map[string]any) {
	for _, key := range []string{"status", "size"} {
		if number, ok := fields[key].(float64); ok {
			fields[key] = map[string]any{"atLeast": number, "atMost": number}
		}
	}
}
