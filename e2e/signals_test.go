package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

// signalAtRandom signals a run count times, at moments from its start to its end, in one
// evidence folder. It returns the longest time that a run took to end after its signal.
func signalAtRandom(t testing.TB, seed uint64, count int) (longest time.Duration) {
	random, dir, temp := rand.New(rand.NewPCG(seed, 0)), t.TempDir(), t.TempDir()
	spec := writeSpec(t, standardSpec(standardSite(t)))
	start := func(nonce string) watched {
		return startWatched(t, call{args: []string{"run", spec, "--nonce", nonce}, dir: dir, env: []string{"TMPDIR=" + temp}})
	}
	began := time.Now()
	start("whole").wait().wantExit(t, 0)
	whole, endings := time.Since(began), map[string]int{}
	for i := range count {
		signal, nonce := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}[i%3], fmt.Sprint("run-", i)
		run, delay := start(nonce), time.Duration(random.Int64N(int64(whole)))
		time.Sleep(delay)
		browserStarted := strings.Contains(fmt.Sprint(commandLines(descendants(run.Process.Pid))), "--no-first-run")
		_ = run.Process.Signal(signal)
		signalled := time.Now()
		ended := run.wait()
		longest = max(longest, time.Since(signalled))
		run.wantNoProcess(t)

		own := in(t, dir, "verify", ended.evidence(), "--nonce", nonce).exit
		endings[fmt.Sprintf("%v, exit %d, verify %d", signal, ended.exit, own)]++
		var right bool
		switch {
		case ended.exit == 0:
			right = own == 0
		case ended.exit == 3:
			right = own == 1 && strings.Contains(ended.stdout, "interrupted")
		case signal == syscall.SIGKILL:
			right = own == 0 || own != 1 && (!browserStarted || in(t, dir, "verify", ended.evidence()).exit > 1)
		default: // it came before the program's first line ran
			right = ended.exit == -1 && !browserStarted && own > 1
		}
		if !right {
			t.Fatalf("%v after %v: exit %d, and verify exits %d\n%s%s", signal, delay, ended.exit, own, ended.stdout, ended.stderr)
		}
	}
	t.Log(endings)
	start("last").wait().wantExit(t, 0)
	in(t, dir, "verify", "browserproof-artifacts", "--nonce", "last", "--strict").wantExit(t, 0)
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("temporary files outlived the next run: %v", left)
	}
	return longest
}

func TestSignalsAtRandomMoments(t *testing.T) {
	count := 24
	if *wide {
		count = 100
	}
	for seed := range uint64(2) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			signalAtRandom(t, seed, count)
		})
	}
}
