//go:build bench

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"
)

var pssLine = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// megabytes is the proportional set size of processes, which counts shared pages once.
func megabytes(pids ...int) (total float64) {
	for _, pid := range pids {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if found := pssLine.FindSubmatch(data); found != nil {
			kB, _ := strconv.Atoi(string(found[1]))
			total += float64(kB) / 1024
		}
	}
	return total
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkThousandSpecsInFourShards(b *testing.B) {
	dir := manySpecs(b, 1000, standardSpec(standardSite(b)))
	for b.Loop() {
		var shards []*exec.Cmd
		began := time.Now()
		for i := 1; i <= 4; i++ {
			shard := call{args: []string{"run", "specs", "--jobs", "1", "--shard", fmt.Sprint(i, "/4"), "-o", fmt.Sprint("shards/", i)}, dir: dir, limit: time.Hour}.command(b)
			must(b, shard.Start())
			shards = append(shards, shard)
		}
		for _, shard := range shards {
			must(b, shard.Wait())
		}
		b.ReportMetric(time.Since(began).Seconds(), "run-s")
		for _, args := range [][]string{{"merge", "shards"}, {"verify", "browserproof-artifacts", "--strict"}} {
			began = time.Now()
			wantContains(b, in(b, dir, args...).wantExit(b, 0).stdout, "1000 specs: 1000 passed")
			b.ReportMetric(time.Since(began).Seconds(), args[0]+"-s")
		}
	}
}

// The memory at a count is the median over the 20 specs before it.
func BenchmarkMemoryOverThousandSpecs(b *testing.B) {
	dir := manySpecs(b, 1000, standardSpec(standardSite(b)))
	for b.Loop() {
		cmd := call{args: []string{"run", "specs"}, dir: dir, limit: time.Hour}.command(b)
		stdout, err := cmd.StdoutPipe()
		must(b, err)
		must(b, cmd.Start())
		samples := map[string][]float64{}
		for done, lines := 1, bufio.NewScanner(stdout); lines.Scan(); done++ {
			for _, at := range []int{100, 1000} {
				if pid := cmd.Process.Pid; done >= at-20 && done < at {
					for part, pids := range map[string][]int{"own": {pid}, "all": append(descendants(pid), pid)} {
						name := fmt.Sprintf("%s-MB-at-%d", part, at)
						samples[name] = append(samples[name], megabytes(pids...))
					}
				}
			}
		}
		must(b, cmd.Wait())
		for name, values := range samples {
			b.ReportMetric(median(values), name)
		}
	}
}
