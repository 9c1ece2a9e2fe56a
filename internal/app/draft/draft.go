// Package draft writes a first spec from what a page shows.
package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

const (
	// rereadDelay is the pause between two readings; a text that differs in them changes by itself.
	rereadDelay = 1100 * time.Millisecond
	// settleTimeout is how long a page gets to settle and to show something.
	settleTimeout = 4 * time.Second
	// readTimeout bounds one reading of the page.
	readTimeout = 30 * time.Second
)

// errBlank means that no text or control is seen that a spec could rely on.
var errBlank = errors.New("the page is blank, or shows no steady text or control to assert\nif it needs a signed-in user, pass --storage-state")

// fromTab drafts a spec whose assertions hold on tab with no warning. It does not act on the page.
func fromTab(ctx context.Context, tab *capture.Tab, address Address) (*Draft, error) {
	for deadline := time.Now().Add(settleTimeout); ; {
		nodes, err := steadyNodes(ctx, tab, deadline)
		if err != nil {
			return nil, err
		}
		d, err := fromNodes(ctx, tab, nodes, address)
		if !errors.Is(err, errBlank) || time.Now().After(deadline) {
			return d, err
		}
	}
}

// steadyNodes returns what is the same in two readings of the settled page.
func steadyNodes(ctx context.Context, tab *capture.Tab, deadline time.Time) ([]node, error) {
	for tab.Busy(deadline) && time.Now().Before(deadline) && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	first, err := tab.Outline(ctx, readTimeout)
	if err != nil {
		return nil, err
	}
	select {
	case <-time.After(rereadDelay):
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	second, err := tab.Outline(ctx, readTimeout)
	earlier := map[node]bool{}
	for _, n := range parseOutline(first) {
		earlier[n] = true
	}
	return slices.DeleteFunc(parseOutline(second), func(n node) bool { return !earlier[n] }), err
}

func fromNodes(ctx context.Context, tab *capture.Tab, nodes []node, address Address) (*Draft, error) {
	nodes = slices.DeleteFunc(nodes, func(n node) bool { return private(n.text, address.values) })
	drawn, notes, err := drawnGroup(ctx, tab, address.values)
	if err != nil {
		return nil, err
	}
	var shown []claim
	var moment schema.Moment
	for _, g := range slices.Concat(groups(nodes), []group{drawn, fallbackGroup(nodes)}) {
		if g.onlyIfNone && len(shown) > 0 {
			break
		}
		// Each claim may cost a scroll and pictures, so no more are checked than are wanted.
		for goal := len(shown) + g.most; len(shown) < goal && len(g.claims) > 0; {
			n := min(goal-len(shown), len(g.claims))
			kept, at, err := passingClaims(ctx, tab, g.claims[:n])
			if err != nil {
				return nil, err
			}
			shown, moment, g.claims = append(shown, kept...), at, g.claims[n:]
		}
	}
	if len(shown) == 0 && len(notes) > 0 {
		return nil, fmt.Errorf("%w\n%s", errBlank, notes[0])
	} else if len(shown) == 0 {
		return nil, errBlank
	}
	identity, _, err := passingClaims(ctx, tab, identityClaims(moment, address.values))
	d := &Draft{URL: address.written, Assertions: slices.Concat(identity, shown), Notes: slices.Concat(address.notes, notes)}
	if moment.Status >= 400 {
		d.Assertions = append(d.Assertions, claim{Type: "status", Equals: moment.Status})
		d.Notes = append(d.Notes, fmt.Sprintf("the page answered %d, and the draft expects that", moment.Status))
	}
	if err != nil {
		return nil, err
	}
	return d, d.offerIntact(ctx, tab)
}

// offerIntact adds the claim that nothing looks broken if that holds, and otherwise a note that says how to see what does.
func (d *Draft) offerIntact(ctx context.Context, tab *capture.Tab) error {
	intact := schema.Assertion{Type: "intact"}
	look, err := tab.Look(ctx, []schema.Assertion{intact}, capture.LookOptions{Deadline: time.Now().Add(readTimeout)})
	if err != nil {
		return err
	}
	if result := assert.Judge(intact, look.Observations[0]); result.Passed {
		d.Assertions = append(d.Assertions, claim{Type: intact.Type})
	} else if result.Status == schema.StatusFailed {
		d.Notes = append(d.Notes, `the page looks broken, with `+result.Actual+`; add {"type": "intact"} to the draft, and its report shows where`)
	}
	return nil
}

// identityClaims say which page this is.
func identityClaims(m schema.Moment, secrets []string) (claims []claim) {
	if u, err := url.Parse(m.URL); err == nil && u.Scheme != "file" && !private(u.Path, secrets) {
		claims = append(claims, claim{Type: "url", Part: "path", Equals: text(cmp.Or(u.EscapedPath(), "/"))})
	}
	if steady(m.Title) && !private(m.Title, secrets) {
		claims = append(claims, claim{Type: "title", Equals: text(m.Title)})
	}
	return claims
}

// passingClaims returns the claims that pass on tab with no warning, each loaded and judged as in a run.
func passingClaims(ctx context.Context, tab *capture.Tab, claims []claim) (kept []claim, m schema.Moment, err error) {
	var assertions []schema.Assertion
	var valid []claim
	for _, c := range claims {
		data, err := (&Draft{Assertions: []claim{c}}).Encode("")
		if err != nil {
			return nil, m, err
		}
		if spec, err := schema.Parse(data, "", schema.LoadOptions{URLOptional: true}); err == nil {
			valid, assertions = append(valid, c), append(assertions, spec.Assertions[0])
		}
	}
	look, err := tab.Look(ctx, assertions, capture.LookOptions{Deadline: time.Now().Add(readTimeout), Last: true})
	if err != nil {
		return nil, m, err
	}
	for i, a := range assertions {
		report := &schema.Report{Strict: true, Assertions: []schema.Result{assert.Judge(a, look.Observations[i])}}
		if assert.Conclude(&schema.Spec{Assertions: []schema.Assertion{a}}, report); report.Passed {
			kept = append(kept, valid[i])
		}
	}
	return kept, look.Moment, nil
}
