//go:build bench

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"browserproof/htmlreport"
	"browserproof/schema"
)

// indexTimer shows the index in a frame, and times it until it is painted and then through each change of the search.
const indexTimer = `<!doctype html><p id=times></p><script type=module>
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const median = (list) => list.sort((a, b) => a - b)[list.length >> 1];
const opening = [], searching = [];
for (let round = 0; round < 5; round++) {
  const frame = Object.assign(document.createElement('iframe'), {src: '/index.html', width: 1200, height: 600});
  let began = performance.now();
  await new Promise((done) => document.body.appendChild(frame).onload = done);
  await painted();
  opening.push(performance.now() - began);
  const search = frame.contentDocument.getElementById('search');
  let slowest = 0;
  for (search.value of ['o', 'order 7', 'order 77', '']) {
    began = performance.now();
    search.dispatchEvent(new Event('input', {bubbles: true}));
    await painted();
    slowest = Math.max(slowest, performance.now() - began);
  }
  searching.push(slowest);
  frame.remove();
}
times.textContent = document.title = 'Timed ' + median(opening) + ' ' + median(searching);
</script>`

func BenchmarkIndexOfThousandSpecs(b *testing.B) {
	summary := &schema.Summary{Plan: schema.Plan{Specs: 1000}}
	for i := range summary.Plan.Specs {
		attempt := schema.Attempt{Dir: fmt.Sprint("proofs/", i), Verdict: "passed", Picture: "final.png", FinalURL: fmt.Sprint("https://shop.test/orders/", i)}
		if i%10 == 9 {
			attempt.Verdict, attempt.Reasons = "failed", []schema.Reason{{Line: 6, Message: fmt.Sprintf(`text "Step %d": it is not in the page`, i%7)}}
		}
		summary.Specs = append(summary.Specs, schema.Entry{
			File: fmt.Sprintf("specs/%04d.yaml", i), Name: fmt.Sprint("A clerk can send order ", i), Story: fmt.Sprint("US-", i/10), Tags: []string{"smoke"}, Attempts: []schema.Attempt{attempt},
		})
	}
	summary.Conclude()
	var index, picture bytes.Buffer
	must(b, htmlreport.Index(&index, summary))
	must(b, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1280, 2000))))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/index.html":
			_, _ = w.Write(index.Bytes())
		case strings.HasSuffix(r.URL.Path, ".png"):
			_, _ = w.Write(picture.Bytes())
		default:
			fmt.Fprint(w, indexTimer)
		}
	}))
	defer server.Close()
	spec := writeSpec(b, fmt.Sprintf(`{"url": %q, "timeoutMs": 120000, "assertions": [{"type": "title", "contains": "Timed"}]}`, server.URL))
	for b.Loop() {
		var opening, searching float64
		_, err := fmt.Sscanf(browserproof(b, "run", spec).wantExit(b, 0).report(b).Title, "Timed %f %f", &opening, &searching)
		must(b, err)
		b.ReportMetric(opening, "open-ms")
		b.ReportMetric(searching, "slowest-search-ms")
		b.ReportMetric(float64(index.Len())/1000, "kB")
	}
}
