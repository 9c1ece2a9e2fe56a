package judge

import (
	"context"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// An anyOf is judged in two parts. Quick looks find an alternative that holds. That one then takes
// the anyOf's place, and has to hold like any assertion: with the others, settled, and in the pictures.

const (
	// rounds is how often alternatives are chosen, if one does not go on holding.
	rounds = 3
	// searchPause lies between two searches, each of which may open tabs and ask the server.
	searchPause = 150 * time.Millisecond
)

// A claim is a list of assertions, with an observation for each of their leaves.
type claim struct {
	assertions, leaves []schema.Assertion
	observed           []schema.Observation
	// starts has the index of each assertion's first leaf, and then the number of leaves.
	starts []int
}

// newClaim has observed only the answer, which is known without a browser.
func newClaim(assertions []schema.Assertion, answer *string, otherwise string) *claim {
	c := &claim{assertions: assertions, starts: []int{0}}
	for _, a := range assertions {
		c.leaves = append(c.leaves, schema.Leaves(a)...)
		c.starts = append(c.starts, len(c.leaves))
	}
	for _, leaf := range c.leaves {
		o := schema.Observation{Unchecked: otherwise}
		if leaf.Traits().ReadsAnswer {
			o = schema.Observation{Text: answer}
		}
		c.observed = append(c.observed, o)
	}
	return c
}

func (c *claim) observation(i int) schema.Observation {
	if c.assertions[i].Traits().HasBranches {
		return schema.Observation{Branches: slices.Clone(c.observed[c.starts[i]:c.starts[i+1]])}
	}
	return c.observed[c.starts[i]]
}

func (c *claim) result(i int) schema.Result { return assert.Judge(c.assertions[i], c.observation(i)) }

// pick returns the leaves that keep accepts, with their indexes. It leaves out those about the answer.
func (c *claim) pick(keep func(leaf int, owner schema.Assertion) bool) (indexes []int, leaves []schema.Assertion) {
	for i, a := range c.assertions {
		for k := c.starts[i]; k < c.starts[i+1]; k++ {
			if !c.leaves[k].Traits().ReadsAnswer && keep(k, a) {
				indexes, leaves = append(indexes, k), append(leaves, c.leaves[k])
			}
		}
	}
	return indexes, leaves
}

func (c *claim) record(indexes []int, observations []schema.Observation) {
	for k, o := range observations {
		c.observed[indexes[k]] = o
	}
}

// choose marks the leaves that are not needed, since another alternative holds. open lists the anyOfs of which none does.
func (c *claim) choose() (spare []bool, open []int, warned bool) {
	spare = make([]bool, len(c.leaves))
	for i, a := range c.assertions {
		if !a.Traits().HasBranches {
			continue
		}
		needed := assert.Decisive(a, c.observation(i))
		if warned = warned || c.result(i).Warning != nil; needed == nil {
			open = append(open, i)
		}
		for k := c.starts[i]; k < c.starts[i+1]; k++ {
			spare[k] = needed != nil && !slices.Contains(needed, k-c.starts[i])
		}
	}
	return spare, open, warned
}

// All judges assertions on the main tab, and then each "at" in a tab of its own. There is a result for each even with an error.
func (j Judge) All(ctx context.Context, assertions []schema.Assertion, timeout time.Duration, pictures capture.PictureOptions) (out Judgement, err error) {
	deadline, interrupted := time.Now().Add(timeout), map[int]bool{}
	for round := 1; ; round++ {
		search := newClaim(assertions, j.Answer, "it was not looked at")
		if err := j.search(ctx, search, deadline, timeout, interrupted); err != nil {
			return Judgement{Results: Unchecked(assertions, "the run did not get this far")}, err
		}
		spare, open, _ := search.choose()
		c := newClaim(assertions, j.Answer, "it was not needed, since another alternative held")
		indexes, leaves := c.pick(func(leaf int, _ schema.Assertion) bool { return !spare[leaf] })
		// The search has used up the time, and what is left to do is to record the failure.
		j.hurried = len(open) > 0
		out, err = j.allLeaves(ctx, leaves, timeout, pictures)
		for k, result := range out.Results {
			result.Observation.Interrupted = result.Observation.Interrupted || interrupted[indexes[k]]
			c.observed[indexes[k]] = result.Observation
		}
		_, stillOpen, _ := c.choose()
		if err != nil || slices.Equal(open, stillOpen) || round == rounds {
			out.Results = c.results(open, stillOpen)
			return out, err
		}
	}
}

// results does not let an anyOf pass that held only in the last, hurried look.
func (c *claim) results(open, stillOpen []int) (results []schema.Result) {
	for i, a := range c.assertions {
		o := c.observation(i)
		if slices.Contains(open, i) && !slices.Contains(stillOpen, i) {
			o.Unchecked = "an alternative held, but not for long enough to be sure of it"
		}
		results = append(results, assert.Judge(a, o))
	}
	return results
}

// search looks at the alternatives until one of each anyOf holds, or time is up. Meanwhile it
// marks in interrupted the leaves that must not be seen, and that came and went.
func (j Judge) search(ctx context.Context, c *claim, deadline time.Time, timeout time.Duration, interrupted map[int]bool) error {
	if _, open, warned := c.choose(); len(open) == 0 && !warned {
		return nil
	}
	onMainTab := func(leaf int) bool { return c.leaves[leaf].At == "" && !c.leaves[leaf].Traits().AsksServer }
	here, main := c.pick(func(leaf int, owner schema.Assertion) bool {
		return onMainTab(leaf) && (owner.Traits().HasBranches || isUnwanted(owner))
	})
	elsewhere, others := c.pick(func(leaf int, owner schema.Assertion) bool { return !onMainTab(leaf) && owner.Traits().HasBranches })
	p := &poll{assertions: main, acted: j.Acted, standing: j.Standing, interrupted: map[int]bool{}, unwanted: map[int]*appearance{}}
	for started := time.Now(); ; {
		last, current := !time.Now().Before(deadline), j.Session.Tab()
		p.tab = browserTab{current}
		if _, err := p.glance(ctx, min(time.Second, time.Until(deadline)), time.Until(deadline), true); err != nil && j.Session.Tab() == current {
			return err
		}
		c.record(here, p.look.observations)
		for k := range p.interrupted {
			interrupted[here[k]] = true
		}
		if _, open, warned := c.choose(); (len(open) > 0 || warned) && len(others) > 0 {
			observations, err := j.beforeLeaves(ctx, others, timeout, true)
			if err != nil {
				return err
			}
			c.record(elsewhere, observations)
		}
		if _, open, _ := c.choose(); len(open) == 0 || last {
			return nil
		}
		if !p.swept && time.Since(started) > sweepAfter && p.lacksSomething() && !p.committing() {
			p.swept = true
			_ = p.tab.Sweep(ctx) // The next look meets the same fault, and reports it.
		}
		if err := Pause(ctx, min(searchPause+time.Since(started)/10, longestRest, time.Until(deadline))); err != nil {
			return err
		}
	}
}

// Before observes assertions as they stand before a task is done, when there is no answer
// yet. Unless it is to be thorough, it returns nil as soon as one of them does not hold.
func (j Judge) Before(ctx context.Context, assertions []schema.Assertion, timeout time.Duration, thorough bool) ([]schema.Observation, error) {
	c := newClaim(assertions, nil, "")
	indexes, leaves := c.pick(func(int, schema.Assertion) bool { return true })
	hasBranches := slices.ContainsFunc(assertions, func(a schema.Assertion) bool { return a.Traits().HasBranches })
	observed, err := j.beforeLeaves(ctx, leaves, timeout, thorough || hasBranches)
	if err != nil || len(observed) < len(leaves) {
		return nil, err
	}
	c.record(indexes, observed)
	var observations []schema.Observation
	for i := range assertions {
		if !thorough && !c.result(i).Passed {
			return nil, nil
		}
		observations = append(observations, c.observation(i))
	}
	return observations, nil
}
