package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

// standardSite serves the page of the standard proof, an order 1,600 px tall.
// The query makes it larger: rows (20), height (1600), table rows (0) and extra nodes (0).
func standardSite(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		number := func(name string, otherwise int) int {
			if n, err := strconv.Atoi(r.FormValue(name)); err == nil {
				return n
			}
			return otherwise
		}
		fmt.Fprintf(w, `<!doctype html><html lang=en><meta charset=utf-8><link rel=icon href="data:,"><title>Checkout</title>
			<style>body { margin: 0; font: 16px/1.5 sans-serif; height: %dpx } header { background: #124; color: #fff; padding: 20px 40px }
			main { padding: 0 40px } li { padding: 12px 0; border-bottom: 1px solid #ccc } #receipt { background: #e6f6ea; padding: 16px }
			#extra { font-size: 4px; line-height: 1; height: 100px; overflow: auto }</style>
			<header>The shop</header><main><h1>Order confirmed</h1><p id=receipt>Paid 42.00</p><label>Email <input id=email value=buyer@shop.test></label><ul>`, number("height", 1600))
		for i := range number("rows", 20) {
			fmt.Fprintf(w, "<li>Article %d, in stock and on its way</li>", i+1)
		}
		fmt.Fprint(w, "</ul><table>")
		for i := range number("table", 0) {
			fmt.Fprintf(w, "<tr><td>Order %d<td>Shipped<td>%d.00", i+1, 10+i%90)
		}
		fmt.Fprintf(w, "</table><div id=extra>%s</div></main>", strings.Repeat("<span><b>word</b> </span>", number("nodes", 0)/2))
	}))
	t.Cleanup(server.Close)
	return server.URL + "/checkout"
}

func standardSpec(address string) string {
	return fmt.Sprintf(`{"url": %q, "assertions": [
		{"type": "urlIncludes", "value": "/checkout"}, {"type": "titleIncludes", "value": "Checkout"},
		{"type": "text", "value": "Order confirmed"}, {"type": "selectorVisible", "selector": "#receipt"},
		{"type": "value", "selector": "#email", "value": "buyer@shop.test"}]}`, address)
}

func TestTheStandardProofPasses(t *testing.T) {
	t.Parallel()
	report := browserproof(t, "run", writeSpec(t, standardSpec(standardSite(t))), "--strict").wantExit(t, 0).report(t)
	if height := report.Pictures[0].Height; height != 1600 || len(report.Assertions) != 5 {
		t.Errorf("%d assertions on a page %d px tall", len(report.Assertions), height)
	}
}
