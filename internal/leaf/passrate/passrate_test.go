package passrate

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKnownIntervals(t *testing.T) {
	sevenOfTen := func(n int) []int { return append(slices.Repeat([]int{n}, 7), 0, 0, 0) }
	for name, c := range map[string]struct {
		passes   []int
		attempts int
		rate     float64
		interval [2]float64
	}{
		"one attempt each is Wilson's own":            {sevenOfTen(1), 1, 0.7, [2]float64{0.3968, 0.8922}},
		"attempts that always end alike tell no more": {sevenOfTen(50), 50, 0.7, [2]float64{0.3968, 0.8922}},
		"all pass": {slices.Repeat([]int{5}, 10), 5, 1, [2]float64{0.7225, 1}},
		"none":     {make([]int, 10), 5, 0, [2]float64{0, 0.2775}},
		// These are worth 100 independent attempts, and no more.
		"tasks that are all alike": {slices.Repeat([]int{1}, 50), 2, 0.5, [2]float64{0.4038, 0.5962}},
	} {
		if rate, interval := Estimate(c.passes, c.attempts); rate != c.rate || interval != c.interval {
			t.Errorf("%s: got %v %v, want %v %v", name, rate, interval, c.rate, c.interval)
		}
	}
}

// An agent's chance differs from task to task. With the likelihood `alike`, a task is one that
// it always or never passes; otherwise its chance is the agent's overall rate.
func TestTheIntervalCoversTheTrueRate(t *testing.T) {
	const runs = 2000
	random := rand.New(rand.NewPCG(1, 2))
	var coverage, naive []float64
	for _, tasks := range []int{5, 10, 30, 100} {
		for _, attempts := range []int{1, 3, 10} {
			for _, rate := range []float64{0.1, 0.3, 0.5, 0.8, 0.95} {
				for _, alike := range []float64{0, 0.3, 0.7, 1} {
					var ours, pooled float64
					for range runs {
						passes, each := simulate(random, tasks, attempts, rate, alike)
						ours, pooled = ours+covers(passes, attempts, rate), pooled+covers(each, 1, rate)
					}
					coverage, naive = append(coverage, ours/runs), append(naive, pooled/runs)
				}
			}
		}
	}
	t.Logf("%d settings: mean %.3f, least %.3f; with attempts taken as independent, mean %.3f, least %.3f", len(coverage), mean(coverage), slices.Min(coverage), mean(naive), slices.Min(naive))
	if mean(coverage) < 0.95 || slices.Min(coverage) < 0.9 {
		t.Error("the interval misses the true rate too often")
	}
}

func simulate(random *rand.Rand, tasks, attempts int, rate, alike float64) (passes, each []int) {
	draw := func(chance float64) int {
		if random.Float64() < chance {
			return 1
		}
		return 0
	}
	passes, each = make([]int, tasks), make([]int, 0, tasks*attempts)
	for i := range passes {
		chance := rate
		if draw(alike) == 1 {
			chance = float64(draw(rate))
		}
		for range attempts {
			passed := draw(chance)
			passes[i], each = passes[i]+passed, append(each, passed)
		}
	}
	return passes, each
}

func covers(passes []int, attempts int, rate float64) float64 {
	if _, interval := Estimate(passes, attempts); interval[0] <= rate && rate <= interval[1] {
		return 1
	}
	return 0
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}
