//go:build bench && apps

package e2e

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"browserproof/internal/testapps"
)

const searchGitea = `{"url": "/user/login?redirect_to=/explore/repos", "steps": [
	{"action": "fill", "selector": "#user_name", "value": "${env:GITEA_USER}"},
	{"action": "fill", "selector": "#password", "value": "${secret:GITEA_PASSWORD}"},
	{"action": "click", "role": "button", "name": "Sign In", "exact": true},
	{"action": "fill", "role": "searchbox", "value": "nothing"},
	{"action": "press", "role": "searchbox", "key": "Enter"}
], "assertions": [{"type": "urlIncludes", "value": "q=nothing"}, {"type": "text", "value": "No matching results found."}]}`

func BenchmarkGiteaSuite(b *testing.B) {
	gitea := testapps.StartGitea(b)
	b.Setenv("GITEA_USER", gitea.User)
	b.Setenv("GITEA_PASSWORD", gitea.Password)
	race(1, ours(b, manySpecs(b, 30, searchGitea), "run", "specs", "--jobs", "2", "--base-url", gitea.URL), playwrightTestOf(b, "gitea.spec.js", gitea.URL, 30))
}

func BenchmarkLargePages(b *testing.B) {
	address := standardSite(b)
	run := func(name, spec string) contender { return named(name, ours(b, "", "run", writeSpec(b, spec))) }
	fiveMore := `{"type": "text", "value": "The shop"}, {"type": "text", "value": "Paid 42.00"}, {"type": "text", "value": "Article 3, in"},
		{"type": "visible", "selector": "header"}, {"type": "attribute", "selector": "html", "attribute": "lang", "value": "en"}, `
	race(3, run("ten assertions on 100,000 nodes", strings.Replace(standardSpec(address+"?nodes=100000"), `"assertions": [`, `"assertions": [`+fiveMore, 1)))
	onTable := func(assertion string) string {
		return fmt.Sprintf(`{"url": "%s?rows=0&height=0&table=1000", "timeoutMs": 60000, "assertions": [%s]}`, address, assertion)
	}
	race(3, run("count of 1,000 rows", onTable(`{"type": "count", "selector": "tr", "equals": 1000}`)), run("one text on that page", onTable(`{"type": "text", "value": "Order confirmed"}`)))
}

// processorSeconds is the time that processes have run for so far.
func processorSeconds(pids ...int) (total float64) {
	for _, pid := range pids {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		// The name may hold spaces. User and system time are the 12th and 13th fields after it, in hundredths of a second.
		if fields := strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:])); len(fields) > 12 {
			for _, field := range fields[11:13] {
				ticks, _ := strconv.Atoi(field)
				total += float64(ticks) / 100
			}
		}
	}
	return total
}

// The share is that of all our processes, from the third second of a wait of ten to the ninth.
func BenchmarkWaitingForAFalseClaim(b *testing.B) {
	address := standardSite(b)
	for _, claim := range [][2]string{
		{"a text that is not there", `{"type": "text", "value": "Order cancelled"}`},
		{"a role that is not there", `{"type": "visible", "role": "alert"}`},
		{"a text that should have gone", `{"type": "text", "value": "The shop"}, {"type": "text", "value": "Order confirmed", "not": true}`},
	} {
		cmd := call{args: []string{"run", writeSpec(b, fmt.Sprintf(`{"url": %q, "assertions": [%s]}`, address, claim[1]))}}.command(b)
		must(b, cmd.Start())
		time.Sleep(3 * time.Second)
		pids := append(descendants(cmd.Process.Pid), cmd.Process.Pid)
		before := processorSeconds(pids...)
		time.Sleep(6 * time.Second)
		fmt.Printf("%-44s %9.1f%% of a core\n", claim[0], (processorSeconds(pids...)-before)/6*100)
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
			b.Fatalf("%s: exit %d", claim[0], cmd.ProcessState.ExitCode())
		}
	}
}

func BenchmarkToastsUnderLoad(b *testing.B) {
	site := featureSite(b, map[string]string{"/": `<button onclick="fetch('/', {method: 'POST'}).then(() => { t.hidden = false; setTimeout(() => t.hidden = true, 3000) })">Save</button>
		<p id=t hidden style="position: fixed; bottom: 0; padding: 16px; background: #cfc">Saved</p><div style="height: 1600px"></div>`})
	spec := fmt.Sprintf(`{"url": %q, "steps": [{"action": "click", "role": "button"}], "assertions": [{"type": "text", "value": "Saved"}]}`, site)
	lines := strings.Split(strings.TrimSpace(in(b, manySpecs(b, 60, spec), "run", "specs", "--jobs", "6").stdout), "\n")
	fmt.Println("a toast of three seconds, six at a time:", lines[len(lines)-2])
}
