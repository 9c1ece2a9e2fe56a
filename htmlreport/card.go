package htmlreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// cardRows leaves about half of a full card to the view.
const cardRows = 7

// Card writes a page to be photographed, for places that take only pictures:
// r's verdict, address, time and checks above view, a PNG of the browser's
// window, which may be nil. Its body is 1200 px wide and at most 1600 px tall.
func Card(w io.Writer, r *schema.Report, view []byte) error {
	out := bufio.NewWriterSize(w, 64<<10)
	c := card{outcome: newOutcome(r)}
	checks := worstFirst(c.all)
	c.Rows = checks[:min(len(checks), cardRows)]
	c.LeftOut = leftOut(checks[len(c.Rows):])
	if len(view) > 0 {
		c.View = &inlinePNG{out, view}
	}
	return render(out, "card.html", c)
}

type card struct {
	*outcome
	Rows    []*check
	LeftOut string
	View    *inlinePNG
}

func leftOut(checks []*check) string {
	if len(checks) == 0 {
		return ""
	}
	counts := map[schema.Status]int{}
	for _, c := range checks {
		counts[c.Status]++
	}
	var parts []string
	for _, status := range []schema.Status{schema.StatusFailed, schema.StatusUnchecked, schema.StatusPassed} {
		if n := counts[status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, strings.ToLower(word(status))))
		}
	}
	return phrase.Count(len(checks), "more check") + " not shown: " + strings.Join(parts, ", ") + "."
}
