package check

import (
	"cmp"
	"fmt"
	"slices"

	"browserproof/schema"
)

// Custody says how a proof was made. For a suite it covers the last attempt at each spec.
type Custody struct {
	// Reached lists the ways in which a browser was reached, as [schema.Browser] names them.
	Reached []string `json:"reached,omitempty"`
	// Steps counts the steps of the claim, and SkippedSteps those that browserproof did not do.
	Steps        int `json:"steps"`
	SkippedSteps int `json:"skippedSteps"`
	// AgentClaims counts the claims that an agent made about its own work.
	AgentClaims int `json:"agentClaims"`
	// RulesVersions and ObserverVersions list the versions that judged and that observed.
	RulesVersions    []int `json:"rulesVersions,omitempty"`
	ObserverVersions []int `json:"observerVersions,omitempty"`
	// BrowserVersions lists the browsers, as in "Firefox/153.0".
	BrowserVersions []string `json:"browserVersions,omitempty"`
}

func custodyOf(report *schema.Report) *Custody {
	c := &Custody{
		Reached: []string{report.Browser.Reached}, Steps: len(report.Steps),
		RulesVersions: []int{rulesOf(report)}, ObserverVersions: []int{max(report.ObserverVersion, 1)},
	}
	if version := report.Browser.Version; version != "" {
		c.BrowserVersions = []string{version}
	}
	for _, step := range report.Steps {
		if step.Status == schema.StatusSkipped {
			c.SkippedSteps++
		}
	}
	if report.ClaimFrom == "agent" {
		c.AgentClaims++
	}
	return c
}

func (c *Custody) add(other *Custody) {
	c.Steps, c.SkippedSteps, c.AgentClaims = c.Steps+other.Steps, c.SkippedSteps+other.SkippedSteps, c.AgentClaims+other.AgentClaims
	c.Reached = sortedUnique(slices.Concat(c.Reached, other.Reached))
	c.BrowserVersions = sortedUnique(slices.Concat(c.BrowserVersions, other.BrowserVersions))
	c.RulesVersions = sortedUnique(slices.Concat(c.RulesVersions, other.RulesVersions))
	c.ObserverVersions = sortedUnique(slices.Concat(c.ObserverVersions, other.ObserverVersions))
}

// requireOwnSteps lets a run that failed skip its later steps. It is the proof that was required, and no pass.
func (v *Verification) requireOwnSteps(report *schema.Report) {
	const wanted = ", and a run in which browserproof did the steps is required"
	switch c, reached := custodyOf(report), report.Browser.Reached; {
	case reached != "launched" && reached != "remote":
		v.fail("wrong-steps", "", fmt.Sprintf("the browser was in other hands (%s)%s\nmake the proof with run, without --cdp", cmp.Or(reached, "not recorded"), wanted))
	case c.SkippedSteps > 0 && report.Passed:
		v.fail("wrong-steps", "", fmt.Sprintf("%d of %d steps were skipped%s", c.SkippedSteps, c.Steps, wanted))
	default:
		v.Met = append(v.Met, "browserproof opened the page, and nobody else did its steps")
	}
}
