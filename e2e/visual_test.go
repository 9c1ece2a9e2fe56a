package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/schema"
)

const restlessShop = `<style>@keyframes r { to { rotate: 1turn } } @keyframes f { from { opacity: 0 } }</style><h1 style="animation: f 60s">Shop</h1>
	<div style="width:30px;height:30px;background:#08f;animation:r 1s linear infinite"></div><input autofocus><p id=clock></p>
	<div style="height:1200px"></div><p class=price style="width:200px">Total <span id=sum></span></p>
	<script>setInterval(() => clock.textContent = Math.random(), 50); sum.textContent = new URLSearchParams(location.search).get('sum') ?? '$18.50'</script>`

func statuses(report schema.Report) (list []schema.Status) {
	for _, result := range report.Assertions {
		list = append(list, result.Status)
	}
	return list
}

func TestBaselines(t *testing.T) {
	t.Parallel()
	site, dir := featureSite(t, map[string]string{"/": restlessShop}), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "spec.yaml"), []byte(`
url: /${env:QUERY}
timeoutMs: `+pick("1500", "5000")+`
assertions:
  - {type: screenshot, baseline: shots/window.png, mask: ["#clock"]}
  - {type: screenshot, baseline: shots/page.png, fullPage: true, mask: ["#clock"]}
  - {type: screenshot, baseline: shots/price.png, selector: .price}`), 0o644))
	run := func(exit int, query string, args ...string) result {
		t.Helper()
		return call{args: append([]string{"run", "spec.yaml", "--base-url", site}, args...), dir: dir, env: []string{"QUERY=" + query}}.run(t).wantExit(t, exit)
	}
	verify := func(exit int) {
		t.Helper()
		call{args: []string{"verify", "browserproof-artifacts", "--spec", "spec.yaml"}, dir: dir}.run(t).wantExit(t, exit)
	}

	png := pick(".png", ".firefox.png")
	wantContains(t, run(1, "").stdout, "there is no baseline shots/page"+png)
	if _, err := os.Stat(filepath.Join(dir, "shots")); err == nil {
		t.Fatal("a baseline was written unasked")
	}
	wantContains(t, run(1, "", "--update-baselines").stdout, "this run wrote the baseline")
	run(0, "", "--strict")
	verify(0)

	report := run(1, "?sum=$13.50").report(t)
	if got := statuses(report); !slices.Equal(got, []schema.Status{"passed", "failed", "failed"}) {
		t.Fatalf("a changed digit gave %v", got)
	}
	if v := report.Assertions[2].Observation.Visual; len(v.Regions) != 1 || v.Regions[0].Width > 12 || v.DiffPicture == "" || v.Actual.Width != 200 {
		t.Errorf("the comparison is recorded as %+v", v)
	}
	verify(1)

	price := filepath.Join(dir, "shots", "price"+png)
	window, err := os.ReadFile(filepath.Join(dir, "shots", "window"+png))
	must(t, err)
	must(t, os.WriteFile(price, window, 0o644))
	verify(4)
	wantContains(t, run(1, "").stdout, "and the baseline 1280 × 720 px")
	must(t, os.WriteFile(price, window[:len(window)/2], 0o644))
	wantContains(t, run(2, "").stderr, "cut short")
}

func TestAccessibility(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{
		"/": `<html lang=en><meta http-equiv=Content-Security-Policy content="script-src 'none'"><title>Shop</title>
			<main id=module><h1>Shop</h1><p>Fine</p></main><div style="height:1500px"></div>
			<section><img src=/a.svg width=80 height=40></section><iframe title=Pay src="OTHER/inner"></iframe>
			<aside style="background:linear-gradient(#fff,#eee)">On a gradient</aside><nav hidden>Menu</nav>`,
		"/inner": `<html lang=en><title>Pay</title><button style="width:60px;height:30px"></button>`,
		"/a.svg": `<svg xmlns="http://www.w3.org/2000/svg"><rect width="80" height="40"/></svg>`,
	})
	const spec = `
url: /
timeoutMs: 4000
assertions:
  - {type: accessibility}
  - {type: accessibility, selector: main}
  - {type: accessibility, disableRules: [image-alt, button-name]}
  - {type: accessibility, disableRules: [image-alt, button-name], bestPractice: true}
  - {type: accessibility, disableRules: [image-alt, button-name], bestPractice: true, minImpact: serious}
  - {type: accessibility, frame: iframe, selector: body}
  - {type: accessibility, selector: "main, section"}
  - {type: accessibility, selector: nav}
  - {type: accessibility, selector: footer, not: true}
  - {type: accessibility, disableRules: [no-such-rule]}`
	inBothBrowsers(t, func(t *testing.T, browser string) {
		run := runFeature(t, site, spec, "--browser", browser).wantExit(t, 1)
		report := run.report(t)
		want := []schema.Status{"failed", "passed", "passed", "failed", "passed", "failed", "failed", "failed", "failed", "unchecked"}
		if got := statuses(report); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v\n%s", got, want, run.stdout)
		}
		var rules []string
		for _, v := range report.Assertions[0].Observation.Scan.Violations {
			if rules = append(rules, v.Rule); v.Place == nil || v.Place.Y < 1500 || !strings.HasPrefix(v.HelpURL, "https://") {
				t.Errorf("%s is placed at %+v, with help at %q", v.Rule, v.Place, v.HelpURL)
			}
		}
		if slices.Sort(rules); !slices.Equal(rules, []string{"button-name", "image-alt"}) {
			t.Errorf("the violations are %v", rules)
		}
		if w := report.Assertions[2].Warning; w == nil || w.Code != "accessibility-undecided" || report.Assertions[6].Failure != "ambiguous" {
			t.Errorf("the warning is %v, and two regions fail as %q", w, report.Assertions[6].Failure)
		}
		wantContains(t, run.stdout, "no-such-rule")
		wantContains(t, browserproof(t, "verify", run.evidence(), "--json").wantExit(t, 1).stdout, `"differences": []`)
	})
}
