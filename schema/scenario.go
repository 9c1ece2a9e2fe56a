package schema

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"browserproof/internal/leaf/limits"
)

// A Scenario is what an AgileFlow browser-qa file says besides its claim.
type Scenario struct {
	// ID is its test_id, and Retries its max_retries.
	ID      string
	Retries int
	// Steps has, for each of the file's steps, how many of the spec's steps it became.
	Steps []int
	// Opens is true if the file's first step became the spec's url.
	Opens bool
	// EndsInCheck is true if the file's last step also became the spec's own assertion.
	EndsInCheck bool
}

var scenarioKeys = []string{"test_id", "story_id", "name", "description", "url", "timeout", "max_retries",
	"pass_rate_threshold", "browsers", "steps", "expected_result", "metadata"}

func isScenario(root *node) bool {
	has := func(key string) bool { return root.get(key) != nil }
	return !has("assertions") && slices.ContainsFunc([]string{"test_id", "story_id", "max_retries", "pass_rate_threshold", "expected_result"}, has)
}

// A translator rewrites an AgileFlow scenario as a spec whose nodes keep the
// scenario's lines. The evidence records that spec, so it reads back like any other.
type translator struct {
	*loader
	// base is the scenario's url, and start the address to open first.
	base, start *node
	steps       []*node
	checks      bool
}

// translate returns nil if the scenario has a problem.
func (l *loader) translate(root *node) *node {
	t := &translator{loader: l}
	l.spec.Scenario = &Scenario{}
	t.allowKeys(root, scenarioKeys)
	t.base = t.text(root, "url")
	spec := t.heading(root)
	t.readSteps(root)
	final := t.takeFinalCheck()
	t.addGaps(root)
	if len(l.problems) > 0 {
		return nil
	}
	return spec.with("url", t.startOf(root)).with("steps", listOf(root.line, t.steps...)).with("assertions", final)
}

func (t *translator) heading(root *node) *node {
	var tags []*node
	if id := t.needText(root, "test_id"); id != nil {
		t.spec.Scenario.ID = id.text
		tags = append(tags, literal(root.get("test_id")))
	}
	for _, tag := range root.get("metadata").get("tags").items() {
		if tag.kind == stringNode && tag.text != "" {
			tags = append(tags, literal(tag))
		}
	}
	spec := objectAt(root.line).with("name", t.text(root, "name")).with("description", t.description(root))
	if t.text(root, "story_id") != nil {
		spec.with("story", literal(root.get("story_id")))
	}
	if n := given(root, "max_retries"); n != nil {
		retries, err := strconv.Atoi(n.text)
		if t.spec.Scenario.Retries = retries; err != nil || retries < 0 || retries > limits.Retries {
			t.fail(n, fmt.Sprintf(`"max_retries" must be a whole number from 0 to %d`, limits.Retries), "")
		}
	}
	if n := given(root, "pass_rate_threshold"); n != nil {
		if rate, err := strconv.ParseFloat(n.text, 64); err != nil || !(rate >= 0 && rate <= 1) {
			t.fail(n, `"pass_rate_threshold" must be a number from 0 to 1`, "")
		}
	}
	return spec.with("tags", listOf(root.line, tags...)).with("timeoutMs", t.timeout(root))
}

func (t *translator) description(root *node) *node {
	description, expected := t.text(root, "description"), t.text(root, "expected_result")
	if expected == nil {
		return description
	}
	expected.text = "Expected result (not checked): " + expected.text
	if description != nil {
		expected.text = description.text + "\n" + expected.text
	}
	return expected
}

// takeFinalCheck makes a check that ends the scenario the spec's own assertion.
// A spec needs one, so any other scenario gets one that claims next to nothing.
func (t *translator) takeFinalCheck() *node {
	s := t.spec.Scenario
	if len(t.steps) == 0 || len(t.problems) > 0 {
		return nil
	}
	last := t.steps[len(t.steps)-1]
	if checks := last.get("assertions"); checks != nil && last.get("timeoutMs") == nil {
		t.steps, s.EndsInCheck = t.steps[:len(t.steps)-1], true
		s.Steps[len(s.Steps)-1]--
		checks.children[0].with("description", last.get("description"))
		return checks
	}
	at := last.line
	return listOf(at, objectAt(at).with("type", textAt(at, "url")).with("matches", textAt(at, "^(https?|file):")).with("description", textAt(at, "the steps end on a page")))
}

// addGaps records what keeps the scenario as a whole from being proved.
func (t *translator) addGaps(root *node) {
	var others []string
	browsers := given(root, "browsers")
	if browsers != nil && (browsers.kind == objectNode || slices.ContainsFunc(browsers.children, func(n *node) bool { return n.kind != stringNode })) {
		t.fail(browsers, `"browsers" must be a list of names`, "")
	}
	for _, browser := range browsers.items() {
		if !strings.EqualFold(browser.text, "chromium") {
			others = append(others, literal(browser).text)
		}
	}
	if len(others) > 0 {
		t.addUnchecked(textAt(browsers.line, "the scenario holds in "+strings.Join(others, ", ")+" (only Chromium was used)"))
	}
	if steps := root.get("steps"); steps != nil && !t.checks {
		t.addUnchecked(textAt(steps.line, `the steps had their effect (the scenario has no "assert" step)`))
	}
}

func (t *translator) startOf(root *node) *node {
	switch {
	case t.start != nil:
		return t.start
	case t.base == nil && t.options.BaseURL != "":
		return textAt(root.line, "/")
	}
	return t.base
}

// resolve reads an address as a link on the scenario's url, where that is written out.
func (t *translator) resolve(n *node) *node {
	if n == nil || t.base == nil || !t.mayAdd(n, len(t.base.text)) {
		return n
	}
	address := strings.TrimSpace(n.text)
	base, ok := parseWebAddress(strings.TrimSpace(t.base.text))
	if ok && isPath(address) {
		base.rest = address
		return textAt(n.line, base.String())
	}
	from, errFrom := url.Parse(base.rest)
	to, errTo := url.Parse(address)
	if !ok || errFrom != nil || errTo != nil || to.Scheme != "" || to.Host != "" || strings.Contains(base.rest+address, "${") {
		return n
	}
	base.rest = from.ResolveReference(to).String()
	return textAt(n.line, base.String())
}
