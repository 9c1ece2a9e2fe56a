package phrase

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"browserproof/schema"
)

// A Fact is one line of a list, such as "Device" and "Pixel 7".
type Fact struct{ Name, Value string }

// Setting lists where, as whom and on what the run was made. It leaves out what the spec did not set.
func Setting(r *schema.Report) []Fact {
	facts := []Fact{{"Environment", r.Inputs.Environment}, {"Session", sessions(r)}}
	if e := r.Browser.Emulation; e != nil {
		facts = append(facts, Fact{"Device", e.Device}, Fact{"Clock", clock(e.Clock)},
			Fact{"Place", place(e.Geolocation)}, Fact{"Permissions", strings.Join(e.Permissions, ", ")})
	}
	facts = append(facts, Fact{"Run ID", r.Inputs.RunID}, Fact{"Task", task(r)}, Fact{"Answer", answer(r)})
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Value == "" })
}

// wordsLength is how much of a task and of an answer is shown. report.json has all of both.
const wordsLength = 600

func task(r *schema.Report) string {
	var spec struct{ Task string }
	_ = json.Unmarshal(r.Spec, &spec) // A report with no spec has no task.
	return Shorten(spec.Task, wordsLength)
}

func answer(r *schema.Report) string {
	if r.Answer == nil {
		return ""
	}
	return `"` + Shorten(*r.Answer, wordsLength) + `" (the agent's word, and nothing that the browser showed)`
}

// sessions returns "clerk, then manager": the one that the spec starts in, and each that it switched to.
func sessions(r *schema.Report) string {
	var names []string
	add := func(written json.RawMessage) {
		var named struct{ Session string }
		if json.Unmarshal(written, &named) == nil && named.Session != "" {
			names = append(names, named.Session)
		}
	}
	add(r.Spec)
	for _, s := range r.Steps {
		if s.Status == schema.StatusPassed {
			add(s.Step)
		}
	}
	return strings.Join(slices.Compact(names), ", then ")
}

func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return "fixed at " + t.Format(time.RFC3339)
}

func place(g *schema.Geolocation) string {
	if g == nil {
		return ""
	}
	number := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
	words := "latitude " + number(g.Latitude) + ", longitude " + number(g.Longitude)
	if g.Accuracy > 0 {
		words += ", to within " + number(g.Accuracy) + " m"
	}
	return words
}

// Certificate says that the site's certificate was not checked. It is "" for an ordinary run.
func Certificate(b schema.Browser) string {
	if !b.IgnoreHTTPSErrors {
		return ""
	}
	return "not checked (ignoreHTTPSErrors), so nothing shows which server answered"
}

// Remembered returns `order = "1042"` for a step that kept a value, and else "".
func Remembered(s *schema.StepResult) string {
	if s.Remembered == "" {
		return ""
	}
	var written struct{ As string }
	_ = json.Unmarshal(s.Step, &written) // The value is worth showing without its name.
	return fmt.Sprintf("%s = %q", cmp.Or(written.As, "value"), s.Remembered)
}
