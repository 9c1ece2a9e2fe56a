package e2e

import (
	"fmt"
	"strings"
	"testing"

	"browserproof/schema"
)

const everyAssertionPage = `<title>Tea shop</title><h1 style="color:#f00;margin:0" data-kind=top>Welcome</h1>
<ul><li>One<li>Two<li hidden>Three</ul><p data-testid=total>Total <b>12</b></p>
<button>Pay</button><button disabled>Pay later</button><label>Name <input value=Ann autofocus></label>
<label>Code <input readonly value=7></label><label><input type=checkbox checked value=yes>Gift</label>
<label><input type=checkbox>News</label><select multiple><option selected>a<option selected>b<option>c</select>
<details open><summary>More</summary></details><iframe src=OTHER/inner></iframe>
<x-field id=open></x-field><x-field id=closed></x-field><x-box id=openbox></x-box><x-box id=closedbox></x-box>
<a download=a.txt href="data:text/plain,hello">Get</a>
<script>
for (const el of document.querySelectorAll("x-field, x-box")) el.attachShadow({mode: el.id.replace("box", "")}).innerHTML =
  el.localName == "x-box" ? "<input type=checkbox checked disabled>" : "<input value=inside>";
document.cookie = "flavour=green"; localStorage.cart = "2"; sessionStorage.step = "pay";
fetch("/inner?save", {method: "POST"}); fetch("/gone"); document.querySelector("a").click();
</script>`

// Each line of everyAssertion is an outcome and an assertion: + holds, - does
// not, and ! has nothing to judge, so that it fails with "not" too. After => is a part of the explanation.
const everyAssertion = `+ type: text, value: Welcome
- type: text, value: Welcone
- type: text, value: Three => not seen
+ type: text, testId: total, equals: Total 12
- type: text, testId: total, equals: Total
! type: text, testId: totl, value: Total
+ type: text, matches: '^total \d+$', ignoreCase: true
+ type: text, frame: iframe, value: Framed
- type: text, frame: iframe, value: Welcome
! type: text, frame: "#none", value: Welcome => #none
+ type: text, selector: li, nth: 1, equals: Two
+ type: text, selector: "*css=p >> b", equals: Total 12
+ type: visible, role: button, name: Inner, frame: iframe
+ type: selectorVisible, selector: //ul/li
- type: visible, selector: li, nth: -1 => not seen
- type: visible, role: button, name: Pay latter
+ type: count, role: button, name: pay, equals: 2
+ type: count, role: button, name: Pay, exact: true, equals: 1
- type: count, selector: li, atLeast: 3 => 2 seen
+ type: value, label: Name, value: Ann
- type: value, label: Name, value: ann => holds "Ann"
! type: value, label: name, exact: true, value: Ann => nothing matches
! type: value, selector: h1, value: Welcome => not a control
+ type: value, label: News, value: ""
+ type: value, selector: select, value: "a,b"
+ type: value, selector: "#open", value: inside
+ type: value, selector: "#closed", value: inside
- type: value, selector: "#closed", value: outside
+ type: state, selector: "#openbox", is: checked
+ type: state, selector: "#closedbox", is: checked
- type: state, selector: "#closedbox", is: enabled
- type: state, label: News, is: checked
+ type: state, label: Name, is: focused
- type: state, label: Code, is: focused
+ type: state, label: Name, is: editable
- type: state, label: Code, is: editable
+ type: state, selector: option, nth: 0, is: selected
- type: state, selector: option, nth: 2, is: selected
+ type: state, selector: summary, is: expanded
! type: state, selector: h1, is: checked => cannot be checked
+ type: attribute, selector: h1, attribute: data-kind, value: top
- type: attribute, selector: h1, attribute: lang
+ type: style, selector: h1, property: color, equals: "#f00"
- type: style, selector: h1, property: color, equals: blue => rgb(255, 0, 0)
! type: style, selector: h1, property: colour, equals: red => no CSS property
+ type: aria, snapshot: '- heading "Welcome" [level=1]'
- type: aria, selector: ul, snapshot: '- listitem: Three' => line 1
+ type: url, part: query, equals: q=é
+ type: urlIncludes, value: "#top"
- type: url, part: path, equals: /cart
+ type: titleIncludes, value: TEA, ignoreCase: true
- type: title, equals: Tea
+ type: status, equals: 200
- type: status, atLeast: 400
+ type: status, equals: 404, at: /gone
+ type: text, value: Framed, at: /inner
- type: text, value: Welcome, at: /inner
+ type: request, method: POST, url: /inner, status: 200
- type: request, url: /gone, status: {atMost: 299} => answered 404
- type: request, method: PUT
+ type: noErrors, ignore: [/gone]
- type: noErrors => 404
+ type: cookie, key: flavour, value: green
- type: cookie, key: flavor
+ type: storage, key: cart, value: "2"
+ type: storage, key: step, area: session
- type: storage, key: step
- type: storage, key: cart, value: "3"
+ type: download, filename: a.txt, size: 5, sha256: 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824
- type: download, size: {atLeast: 6} => 5 bytes`

// It has the machine to itself, because all of its assertions must be judged within one timeout.
func TestEveryAssertionWithAndWithoutNot(t *testing.T) {
	site := featureSite(t, map[string]string{"/": everyAssertionPage, "/inner": "<p>Framed</p><button>Inner</button>"})
	lines := strings.Split(everyAssertion, "\n")
	spec := "url: /?q=é#top\ntimeoutMs: 10000\nassertions:\n"
	for _, line := range lines {
		assertion, _, _ := strings.Cut(line[2:], " => ")
		spec += fmt.Sprintf("- {%s}\n- {%[1]s, not: true}\n", assertion)
	}
	run := runFeature(t, site, spec).wantExit(t, 1)
	results := run.report(t).Assertions
	status := map[bool]schema.Status{true: schema.StatusPassed, false: schema.StatusFailed}
	for i, line := range lines {
		plain, negated := results[2*i], results[2*i+1]
		_, explanation, _ := strings.Cut(line, " => ")
		if plain.Status != status[line[0] == '+'] || negated.Status != status[line[0] == '-'] || !strings.Contains(plain.Error, explanation) {
			t.Errorf("%s\n%s (%s); with not, %s (%s)", line, plain.Status, plain.Error, negated.Status, negated.Error)
		}
	}
	browserproof(t, "verify", run.evidence()).wantExit(t, 1)
}

// A run of its own, because a look that is short of time leaves the nearest out.
func TestFailuresNameTheNearest(t *testing.T) {
	site := featureSite(t, map[string]string{"/": everyAssertionPage})
	results := runFeature(t, site, `{url: /, timeoutMs: 3000, assertions: [{type: text, value: Welcone}, {type: text, testId: total, equals: Total},
{type: visible, testId: totl}, {type: visible, role: button, name: Pay latter}, {type: cookie, key: flavor}]}`).wantExit(t, 1).report(t).Assertions
	for i, want := range []string{`nearest is "Welcome"`, "Total 12", "nearest is total", `nearest is button "Pay later"`, "nearest is flavour"} {
		wantContains(t, results[i].Error, want)
	}
}
