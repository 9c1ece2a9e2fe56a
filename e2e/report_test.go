package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

var reportPages = map[string]string{
	"/": `<html lang=en><title>Shop</title><h1>Shop</h1><p class=price style="width:300px">Total $18.50</p>
		<button id=add onclick="s.textContent = 'One teapot'">Add</button><button id=pay onclick="s.textContent = 'Declined'; fetch('/api/pay')">Pay</button><p id=s></p>`,
	"/changed": `<title>Shop</title><h1>Shop</h1><p class=price style="width:300px">Total $13.50</p>`,
	"/barriers": `<html lang=en><title>Shop</title><h1>Shop</h1><button style="width:60px;height:30px"></button>
		<p style="background:linear-gradient(#fff,#eee)">On a gradient</p>`,
}

// realReports makes a proof of each kind, and serves their folders by name.
func realReports(t *testing.T) string {
	t.Helper()
	site, dir := featureSite(t, reportPages), t.TempDir()
	const price = "{type: screenshot, baseline: price.png, selector: .price}"
	for _, c := range []struct {
		name, spec string
		exit       int
		flags      []string
	}{
		{"baseline", "url: /\nassertions: [" + price + "]", 1, []string{"--update-baselines"}},
		{"pass", "url: /\nassertions: [{type: text, value: Total}, " + price + "]", 0, nil},
		{"replay", "url: /\nsteps: [{action: click, selector: '#add'}, {action: click, selector: '#pay'}]\nassertions: [{type: text, value: Paid}]", 1, nil},
		{"visual", "url: /changed\nassertions: [" + price + ", {type: screenshot, baseline: price.png}]", 1, nil},
		{"barriers", "url: /barriers\nassertions: [{type: accessibility}]", 1, nil},
	} {
		must(t, os.WriteFile(filepath.Join(dir, "spec.yaml"), []byte(pick("timeoutMs: 1000", "timeoutMs: 5000")+"\nsettleMs: 0\n"+c.spec), 0o644))
		call{args: append([]string{"run", "spec.yaml", "--base-url", site, "-o", c.name}, c.flags...), dir: dir}.run(t).wantExit(t, c.exit)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL
}

const reportTour = `
url: /pass/report.html
settleMs: 0
steps:
  - {action: assert, assertions: [{type: accessibility, bestPractice: true}, {type: text, value: Both checks passed}]}

  - {action: navigate, url: /baseline/report.html}
  - {action: assert, assertions: [{type: text, selector: h1, value: Baseline written}]}

  - {action: navigate, url: /barriers/report.html}
  - action: assert
    assertions:
      - {type: accessibility, bestPractice: true}
      - {type: text, selector: .violations, value: "Rule: button-name"}
      - {type: text, selector: .undecided, value: "Rule: color-contrast"}
      - {type: count, selector: "#page .numbers", equals: 2}

  - {action: navigate, url: /visual/report.html}
  - {action: press, selector: "#check-1 .slider input", key: End}
  - action: assert
    assertions:
      - {type: accessibility, bestPractice: true}
      - {type: style, selector: "#check-1 .baseline", property: clip-path, equals: "inset(0px 0% 0px 0px)"}
      - {type: text, selector: "#check-2", value: "stripes mark what only one of the two has"}
      - {type: text, selector: "#why", value: "run spec.yaml --update-baselines"}
      - {type: text, selector: "#check-2 .slider", value: "1280 × 720"}

  - {action: navigate, url: /replay/report.html}
  - {action: assert, assertions: [{type: text, selector: .position, value: 'Check 1, text "Paid"'}, {type: text, selector: "#why", value: "value: Paid"}]}
  - {action: click, selector: ".events button:has-text('#add')"}
  - {action: click, role: button, name: Next}
assertions:
  - {type: accessibility, bestPractice: true}
  - {type: text, selector: .stage.result, value: "After step 2"}
  - {type: text, selector: .stage.start, value: "Before step 2"}
  - {type: count, selector: "#check-1 dt", equals: 2, description: the failure is told once}
  - {type: noErrors}
`

func TestOurReportsAreAccessibleAndTheirControlsWork(t *testing.T) {
	t.Parallel()
	reports := realReports(t)
	for _, scheme := range []string{"light", "dark"} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			runFeature(t, reports, reportTour+"colorScheme: "+scheme).wantExit(t, 0)
		})
	}
}
