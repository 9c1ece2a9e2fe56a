// Package scenario translates an AgileFlow browser-qa scenario into a spec.
package scenario

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/address"
	"browserproof/schema/internal/read"
)

// A Scenario is what an AgileFlow browser-qa file says besides its claim.
type Scenario struct {
	// ID is its test_id, and Retries its max_retries.
	ID      string
	Retries int
	// Threshold is its pass_rate_threshold: the share of attempts that must pass.
	Threshold float64
	// Steps has, for each of the file's steps, how many of the spec's steps it became.
	Steps []int
	// Opens is true if the file's first step became the spec's url.
	Opens bool
	// EndsInCheck is true if the file's last step also became the spec's own assertion.
	EndsInCheck bool
}

// These are AgileFlow's own defaults.
const (
	defaultRetries   = 2
	defaultThreshold = 0.8
)

var scenarioKeys = []string{"test_id", "story_id", "name", "description", "url", "timeout", "max_retries",
	"pass_rate_threshold", "browsers", "steps", "expected_result", "metadata"}

// Is reports whether a file is a scenario and not a spec.
func Is(root *read.Node) bool {
	has := func(key string) bool { return root.Get(key) != nil }
	return !has("assertions") && slices.ContainsFunc([]string{"test_id", "story_id", "max_retries", "pass_rate_threshold", "expected_result"}, has)
}

// A translator rewrites an AgileFlow scenario as a spec whose nodes keep the
// scenario's lines. The evidence records that spec, so it reads back like any other.
type translator struct {
	*read.Problems
	scenario *Scenario
	// hasBaseURL is true if the run has a base address.
	hasBaseURL bool
	// base is the scenario's url, and start the address to open first.
	base, start *read.Node
	steps       []*read.Node
	hasAssert   bool
}

// Translate returns the spec that a scenario stands for, and what else the scenario
// says. browser is the user's choice, or "". If the scenario has problems, it records them and returns nil.
func Translate(root *read.Node, hasBaseURL bool, browser string, problems *read.Problems) (*read.Node, *Scenario) {
	t := &translator{Problems: problems, scenario: &Scenario{Retries: defaultRetries, Threshold: defaultThreshold}, hasBaseURL: hasBaseURL}
	t.allowKeys(root, scenarioKeys)
	t.base = t.text(root, "url")
	spec := t.topLevel(root)
	t.readSteps(root)
	final := t.takeFinalCheck()
	spec.With("browser", t.chooseBrowser(root, browser))
	t.addUncheckedClaims(root)
	if len(t.List) > 0 {
		return nil, nil
	}
	return spec.With("url", t.startOf(root)).With("steps", listOf(root.Line, t.steps...)).With("assertions", final), t.scenario
}

// topLevel translates everything but the scenario's address and steps.
func (t *translator) topLevel(root *read.Node) *read.Node {
	var tags []*read.Node
	if id := t.needText(root, "test_id"); id != nil {
		t.scenario.ID = id.Text
		tags = append(tags, literal(root.Get("test_id")))
	}
	for _, tag := range root.Get("metadata").Get("tags").Items() {
		if tag.Kind == read.String && tag.Text != "" {
			tags = append(tags, literal(tag))
		}
	}
	spec := objectAt(root.Line).With("name", t.text(root, "name")).With("description", t.description(root))
	if t.text(root, "story_id") != nil {
		spec.With("story", literal(root.Get("story_id")))
	}
	if n := nonEmpty(root, "max_retries"); n != nil {
		retries, err := strconv.Atoi(n.Text)
		if t.scenario.Retries = retries; err != nil || retries < 0 || retries > limits.Retries {
			t.Fail(n, fmt.Sprintf(`"max_retries" must be a whole number from 0 to %d`, limits.Retries), "")
		}
	}
	if n := nonEmpty(root, "pass_rate_threshold"); n != nil {
		rate, err := strconv.ParseFloat(n.Text, 64)
		if err != nil || !(rate >= 0 && rate <= 1) {
			t.Fail(n, `"pass_rate_threshold" must be a number from 0 to 1`, "")
		}
		t.scenario.Threshold = cmp.Or(rate, defaultThreshold) // AgileFlow takes 0 for no value
	}
	return spec.With("tags", listOf(root.Line, tags...)).With("timeoutMs", t.timeout(root))
}

func (t *translator) description(root *read.Node) *read.Node {
	description, expected := t.text(root, "description"), t.text(root, "expected_result")
	if expected == nil {
		return description
	}
	expected.Text = "Expected result (not checked): " + expected.Text
	if description != nil {
		expected.Text = description.Text + "\n" + expected.Text
	}
	return expected
}

// takeFinalCheck returns the spec's assertions. If the scenario ends in a check, that
// is moved there. Otherwise it gets an assertion that any page meets, because a spec
// must have one.
func (t *translator) takeFinalCheck() *read.Node {
	s := t.scenario
	if len(t.steps) == 0 || len(t.List) > 0 {
		return nil
	}
	last := t.steps[len(t.steps)-1]
	if checks := last.Get("assertions"); checks != nil && last.Get("timeoutMs") == nil {
		t.steps, s.EndsInCheck = t.steps[:len(t.steps)-1], true
		s.Steps[len(s.Steps)-1]--
		checks.Children[0].With("description", last.Get("description"))
		return checks
	}
	at := last.Line
	return listOf(at, objectAt(at).With("type", textAt(at, "url")).With("matches", textAt(at, "^(https?|file):")).With("description", textAt(at, "the steps end on a page")))
}

// chooseBrowser returns the one browser to run a scenario in, or nil if it lists none. That is
// chosen if it is set, or else Chromium unless only Firefox is listed. The others stay unchecked.
func (t *translator) chooseBrowser(root *read.Node, chosen string) *read.Node {
	browsers := nonEmpty(root, "browsers")
	if browsers != nil && (browsers.Kind == read.Object || slices.ContainsFunc(browsers.Children, func(n *read.Node) bool { return n.Kind != read.String })) {
		t.Fail(browsers, `"browsers" must be a list of names`, "")
	}
	if len(browsers.Items()) == 0 {
		return nil
	}
	var listed []string
	for _, browser := range browsers.Items() {
		listed = append(listed, literal(browser).Text)
	}
	is := func(name string) func(string) bool {
		return func(other string) bool { return strings.EqualFold(name, other) }
	}
	if chosen == "" && !slices.ContainsFunc(listed, is(browsername.Chromium)) && slices.ContainsFunc(listed, is(browsername.Firefox)) {
		chosen = browsername.Firefox
	}
	chosen = browsername.OrDefault(chosen)
	if others := slices.DeleteFunc(listed, is(chosen)); len(others) > 0 {
		t.addUnchecked(textAt(browsers.Line, "the scenario holds in "+strings.Join(others, ", ")+" (only "+browsername.Title(chosen)+" was used)"))
	}
	return textAt(browsers.Line, chosen)
}

// addUncheckedClaims adds an unchecked claim for each thing that the scenario promises
// and that cannot be proved, so that it cannot pass.
func (t *translator) addUncheckedClaims(root *read.Node) {
	if steps := root.Get("steps"); steps != nil && !t.hasAssert {
		t.addUnchecked(textAt(steps.Line, `the steps had their effect (the scenario has no "assert" step)`))
	}
}

func (t *translator) startOf(root *read.Node) *read.Node {
	switch {
	case t.start != nil:
		return t.start
	case t.base == nil && t.hasBaseURL:
		return textAt(root.Line, "/")
	}
	return t.base
}

// resolve makes an address absolute against the scenario's url. It leaves the address
// alone if a variable hides what that would give.
func (t *translator) resolve(n *read.Node) *read.Node {
	if n == nil || t.base == nil || !t.MayAdd(n, len(t.base.Text)) {
		return n
	}
	link := strings.TrimSpace(n.Text)
	base, ok := address.ParseWeb(strings.TrimSpace(t.base.Text))
	if ok && address.IsPath(link) {
		base.Rest = link
		return textAt(n.Line, base.String())
	}
	from, errFrom := url.Parse(base.Rest)
	to, errTo := url.Parse(link)
	if !ok || errFrom != nil || errTo != nil || to.Scheme != "" || to.Host != "" || strings.Contains(base.Rest+link, "${") {
		return n
	}
	base.Rest = from.ResolveReference(to).String()
	return textAt(n.Line, base.String())
}
