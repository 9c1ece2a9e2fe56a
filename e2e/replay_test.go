package e2e

import (
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/schema"
)

// Each state of these pages has a colour of its own, so that one pixel tells which state a picture shows.
var replayPages = map[string]string{
	"/": `<body bgcolor=#100000 style="margin:0"><input id=name oninput="document.bgColor = '#200000'" style="position:absolute;left:300px;top:100px;width:200px;height:30px;box-sizing:border-box">
		<input id=word type=password oninput="document.bgColor = '#300000'"><a href=/next style="position:absolute;top:3000px">Next</a>`,
	"/next": `<body bgcolor=#400000 text=white><button onclick="pay()">Pay</button><p id=s></p><script>
		function pay() { setTimeout(() => { document.bgColor = '#500000'; s.textContent = 'Sent'; total() }, 300) }
		function total() { throw new TypeError('no total') }</script>`,
}

const replaySpec = `url: /
settleMs: 0
steps:
  - {action: fill, selector: "#name", value: Ann}
  - {action: fill, selector: "#word", value: plum-Orchard-71}
  - {action: click, role: link, name: Next}
  - {action: click, role: button, name: Pay}
  - {action: waitFor, text: Sent}
  - {action: assert, assertions: [{type: text, value: Sent}]}
  - {action: navigate, url: /}
assertions: [{type: visible, selector: "#name"}]`

func TestEachStepOfTheReplayHasItsOwnResult(t *testing.T) {
	t.Parallel()
	run := runFeature(t, featureSite(t, replayPages), replaySpec).wantExit(t, 0)
	report := run.report(t)
	state := func(picture string) uint32 {
		file, err := os.Open(filepath.Join(run.evidence(), picture))
		must(t, err)
		defer func() { _ = file.Close() }()
		img, err := png.Decode(file)
		must(t, err)
		red, _, _, _ := img.At(900, 400).RGBA()
		return red >> 12
	}
	steps := slices.DeleteFunc(slices.Clone(report.Timeline), func(e schema.Event) bool { return e.Kind != "action" })
	for i, want := range []struct {
		state                    uint32
		value                    string
		targetBefore, targetThen bool
	}{{2, "Ann", true, true}, {3, "[secret]", true, true}, {4, "", true, false}, {5, "", true, true}, {5, "", false, true}, {5, "", false, false}, {1, "", false, false}} {
		if e := steps[i]; state(e.After) != want.state || e.Value != want.value || (e.TargetBefore != nil) != want.targetBefore || (e.TargetAfter != nil) != want.targetThen {
			t.Errorf("%+v shows the state %d, want %+v", e, state(e.After), want)
		}
	}
	if want := (schema.Place{Picture: steps[0].After, X: 300, Y: 100, Width: 200, Height: 30}); *steps[0].TargetAfter != want {
		t.Errorf("the field is outlined at %v, want %v", steps[0].TargetAfter, want)
	}
	wantContains(t, report.Diagnostics.Records[0].Stack, "at total (http://")
	if got, want := strings.Join(report.Sources[0].Lines, "\n"), strings.Replace(replaySpec, "plum-Orchard-71", `"${secret:WITHHELD}"`, 1); got != want {
		t.Errorf("the evidence has this spec:\n%s", got)
	}
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
}
