package glyphs

import (
	"math"
	"math/rand/v2"
)

// An Example is a patch, and the index in [Alphabet] of the character that was drawn in it.
type Example struct {
	Patch Patch
	Class int
}

// Train returns a network that has gone over the examples some times, by stochastic gradient descent. It shuffles them.
func Train(examples []Example, passes int) *Network {
	const firstRate = 0.008
	random, n := rand.New(rand.NewPCG(1, 1)), &Network{}
	n.eachWeight(func(w *float32) { *w = float32(0.05 * random.NormFloat64()) })
	// A filter has few inputs, so it starts with larger weights.
	for row := range n.Filters {
		for k := range n.Filters[row] {
			n.Filters[row][k] *= 3
		}
	}
	for pass := range passes {
		random.Shuffle(len(examples), func(i, k int) { examples[i], examples[k] = examples[k], examples[i] })
		for i := range examples {
			done := (float64(pass) + float64(i)/float64(len(examples))) / float64(passes)
			n.learn(&examples[i], float32(firstRate*(1-done)))
		}
	}
	return n
}

// learn takes one step against the gradient of the cross-entropy.
func (n *Network) learn(e *Example, rate float32) {
	// A filter is changed by every place at which it responds, so it takes smaller steps.
	const negligible, filterShare = 0.001, 0.2
	found := n.Filters.featuresOf(&e.Patch)
	active, errors := n.forward(found)
	if errors[e.Class]--; errors[e.Class] > -negligible {
		return
	}
	var ofParts [parts]float32
	for i, part := range partsOf {
		ofParts[part[0]] += float32(errors[i])
		ofParts[part[1]] += float32(errors[i])
		n.Bias[i] -= rate * float32(errors[i])
	}
	var blame [hidden]float32
	for i, wrong := range ofParts {
		if math.Abs(float64(wrong)) > negligible/10 {
			addScaled(blame[:], n.Out[i][:], wrong)
			addScaled(n.Out[i][:], active[:], -rate*wrong)
		}
	}
	for k := range blame {
		if active[k] == 0 {
			blame[k] = 0
		}
	}
	addScaled(n.In[features][:], blame[:], -rate)
	for _, f := range found {
		if !f.isMeasure() {
			n.Filters.strengthen(&e.Patch, f, -rate*filterShare*dot(&n.In[f.index], &blame))
		}
		addScaled(n.In[f.index][:], blame[:], -rate*f.value)
	}
}
