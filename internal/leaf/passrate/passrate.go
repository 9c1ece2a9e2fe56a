// Package passrate estimates how often an agent passes, from repeated attempts at a sample of tasks.
package passrate

import "math"

// z is the quantile of the normal distribution that leaves 2.5% on each side.
const z = 1.959964

// Estimate returns the pass rate and its 95% Wilson interval, rounded to four decimals.
// passes has, for each of at least one task, how many of its attempts passed.
//
// Whoever verifies a score works it out again, perhaps on another processor. So each product that
// is added to is converted first, which keeps the compiler from fusing the two into one operation.
func Estimate(passes []int, attempts int) (rate float64, interval [2]float64) {
	passed := 0
	for _, n := range passes {
		passed += n
	}
	rate = float64(passed) / (float64(len(passes)) * float64(attempts))
	n := effectiveSize(passes, attempts)
	centre := float64(n*rate) + z*z/2
	spread := float64(z * math.Sqrt(float64(n*rate*(1-rate))+z*z/4))
	return round(rate), [2]float64{round((centre - spread) / (n + z*z)), round((centre + spread) / (n + z*z))}
}

// effectiveSize is the number of independent attempts that would tell as much as these do. It
// lies between the number of tasks, if each task always ends alike, and the number of attempts.
//
// It follows from the variance of the tasks' rates. A few tasks can be alike by luck, so the
// variance is taken with two more: one that always passes, and one that never does.
func effectiveSize(passes []int, attempts int) float64 {
	tasks, each := float64(len(passes)), float64(attempts)
	sum, squares := each, float64(each*each)
	for _, n := range passes {
		sum, squares = sum+float64(n), squares+float64(float64(n)*float64(n))
	}
	variance := float64((tasks+2)*squares) - float64(sum*sum)
	largestVariance := sum * (float64((tasks+2)*each) - sum)
	return tasks * min(largestVariance/variance, each)
}

func round(x float64) float64 { return max(0, math.Round(x*10_000)/10_000) }
