//go:build bench && apps

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"browserproof/internal/run/setup"
	"browserproof/internal/testapps"
)

// A contender is one way to do a piece of work.
type contender struct {
	name string
	work func()
}

// race lets contenders take turns, after one turn to warm up, and prints each one's
// median time and the ratio of the first one's to it.
func race(turns int, contenders ...contender) {
	for _, c := range contenders {
		c.work()
	}
	raceWarm(turns, contenders...)
}

// raceWarm is race for contenders that have been warmed up.
func raceWarm(turns int, contenders ...contender) {
	times := make([][]float64, len(contenders))
	for range turns {
		for i, c := range contenders {
			began := time.Now()
			c.work()
			times[i] = append(times[i], time.Since(began).Seconds()*1000)
		}
	}
	for i, c := range contenders {
		fmt.Printf("%-44s %9.1f ms   first/this %.2f\n", c.name, median(times[i]), median(times[0])/median(times[i]))
	}
}

func ours(b *testing.B, dir string, args ...string) contender {
	return contender{"browserproof " + args[0], func() { in(b, dir, args...).wantExit(b, 0) }}
}

func named(name string, c contender) contender { return contender{name, c.work} }

func program(b *testing.B, name string, command func() *exec.Cmd) contender {
	return contender{name, func() {
		cmd := command()
		cmd.Stderr = nil
		if out, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", name, err, out)
		}
	}}
}

func headlessShell(b *testing.B) string {
	shell, err := setup.FindBrowser("", false)
	must(b, err)
	return shell
}

// playwrightPeer runs a script of testdata/peers, or Playwright Test, in a folder of its own.
func playwrightPeer(b *testing.B, name, address string, count int, args ...string) contender {
	dir, browser := b.TempDir(), headlessShell(b)
	must(b, os.CopyFS(dir, os.DirFS("testdata/peers")))
	return program(b, name, func() *exec.Cmd {
		cmd := peer(b, args...)
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "BROWSER="+browser, "ADDRESS="+address, fmt.Sprint("COUNT=", count), "PLAYWRIGHT_HTML_OPEN=never")
		return cmd
	})
}

func playwrightTest(b *testing.B, address string, count int) contender {
	return playwrightTestOf(b, "standard.spec.js", address, count)
}

func playwrightTestOf(b *testing.B, file, address string, count int) contender {
	cli := filepath.Join(testapps.Checkout(b), ".cache/peers/node_modules/@playwright/test/cli.js")
	return playwrightPeer(b, "Playwright Test", address, count, cli, "test", file, "--fully-parallel", "--workers=2", "--reporter=html")
}

func BenchmarkOneProof(b *testing.B) {
	address := standardSite(b)
	dir := manySpecs(b, 1, standardSpec(address))
	race(15, ours(b, dir, "run", "specs/0000.json"), playwrightTest(b, address, 1), playwrightPeer(b, "a plain Playwright script", address, 1, "script.js"), shellScreenshot(b, address))
}

func shellScreenshot(b *testing.B, address string) contender {
	dir, shell := b.TempDir(), headlessShell(b)
	return program(b, "the headless shell's --screenshot", func() *exec.Cmd {
		return exec.Command(shell, "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--window-size=1280,1600", "--screenshot="+dir+"/shot.png", address)
	})
}

// BenchmarkQuick is the two figures that every change must keep, with fewer turns.
func BenchmarkQuick(b *testing.B) {
	address := standardSite(b)
	dir := manySpecs(b, 100, standardSpec(address))
	race(15, named("one proof", ours(b, dir, "run", "specs/0000.json")), shellScreenshot(b, address))
	playwrightTest(b, address, 1).work()
	raceWarm(1, named("100 proofs", ours(b, dir, "run", "specs", "--jobs", "2")), playwrightTest(b, address, 100))
}

func BenchmarkHundredProofs(b *testing.B) {
	address := standardSite(b)
	race(3, ours(b, manySpecs(b, 100, standardSpec(address)), "run", "specs", "--jobs", "2"), playwrightTest(b, address, 100))
}

func BenchmarkWithoutABrowser(b *testing.B) {
	dir := manySpecs(b, 1, standardSpec(standardSite(b)))
	in(b, dir, "run", "specs/0000.json").wantExit(b, 0)
	for _, args := range [][]string{{"verify", "browserproof-artifacts"}, {"check", "specs/0000.json"}} {
		race(41, ours(b, dir, args...), ours(b, dir, "--version"))
	}
}

func BenchmarkAgentsAndSteps(b *testing.B) {
	address := standardSite(b)
	dir := manySpecs(b, 1, standardSpec(address))
	context, port := agentsBrowser(b, headlessShell(b))
	openTab(b, context, address)
	race(11, named("run --cdp", ours(b, dir, "run", "specs/0000.json", "--cdp", port)))

	tools := startTools(b)
	tools.use("OK", "open", `{"url": "`+address+`"}`)
	_, assertions, _ := strings.Cut(standardSpec(address), ", ")
	check := contender{"browser_check", func() { tools.use("PASS", "check", "{"+assertions) }}
	race(11, check)
	race(11, contender{"browser_act, then browser_check", func() {
		tools.use("OK", "act", `{"steps": [{"action": "click", "selector": "h1"}]}`)
		check.work()
	}})

	gitea, spec, made := testapps.StartGitea(b), writeSpec(b, createRepository), 0
	race(7, contender{"Gitea: sign in, create a repository", func() {
		made++
		call{
			args: []string{"run", spec, "--base-url", gitea.URL},
			env:  []string{"GITEA_USER=" + gitea.User, "GITEA_PASSWORD=" + gitea.Password, fmt.Sprint("REPOSITORY=r", made)},
		}.run(b).wantExit(b, 0)
	}})
}

var peakLine = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMegabytes runs a spec, and returns the peak resident size of our own process. It is
// read when the verdict is printed, by which time only the process's end is left.
func peakMegabytes(b *testing.B, spec string) (peak float64) {
	cmd := call{args: []string{"run", spec}}.command(b)
	stdout, err := cmd.StdoutPipe()
	must(b, err)
	must(b, cmd.Start())
	printed := make(chan struct{})
	go func() {
		bufio.NewScanner(stdout).Scan()
		close(printed)
	}()
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		if found := peakLine.FindSubmatch(status); found != nil {
			kB, _ := strconv.Atoi(string(found[1]))
			peak = float64(kB) / 1024
		}
		select {
		case <-printed:
			must(b, cmd.Wait())
			return peak
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func BenchmarkTenTimesTheWork(b *testing.B) {
	address := standardSite(b)
	texts := func(n int) string {
		var list []string
		for i := range n {
			list = append(list, fmt.Sprintf(`{"type": "text", "value": "Article %d, in"}`, i+1))
		}
		return fmt.Sprintf(`{"url": "%s?rows=%d&height=%d", "timeoutMs": 60000, "assertions": [%s]}`, address, n, 400+50*n, strings.Join(list, ","))
	}
	fmt.Printf("standard proof: %.0f MB\n", peakMegabytes(b, writeSpec(b, standardSpec(address))))
	for _, pair := range [][3]string{
		{"50 and 500 assertions", texts(50), texts(500)},
		{"10,000 and 100,000 nodes", standardSpec(address + "?nodes=10000"), standardSpec(address + "?nodes=100000")},
		{"1,600 and 16,000 px", standardSpec(address), standardSpec(address + "?height=16000&rows=300")},
		{"4,000 and 40,000 px", standardSpec(address + "?height=4000&rows=70"), standardSpec(address + "?height=40000&rows=790")},
	} {
		small, large := writeSpec(b, pair[1]), writeSpec(b, pair[2])
		race(3, named(pair[0]+": large", ours(b, "", "run", large)), named(pair[0]+": small", ours(b, "", "run", small)))
		fmt.Printf("%s: %.0f and %.0f MB\n", pair[0], peakMegabytes(b, small), peakMegabytes(b, large))
	}
}
