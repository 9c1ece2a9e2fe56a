package htmlreport

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// maxRulesInReason is how many broken rules the reason for a failure spells out.
const maxRulesInReason = 3

// A scan is what an accessibility check found.
type scan struct {
	Violations, Undecided findings
}

// findings are those of one kind, by rule. More counts those that the report left out.
type findings struct {
	Class       schema.Status
	Rules       []*rule
	Count, More int
}

// A rule groups the elements that break one accessibility rule. It embeds the first
// finding for the help text, which all of them share.
type rule struct {
	*schema.Finding
	Elements []element
}

// An element is one finding. Those of check 2 are numbered 2-1, 2-2…
type element struct {
	*schema.Finding
	Number string
	Link   *link
}

// HelpLink is the address of the rule's help, or "" unless that is https.
func (r *rule) HelpLink() string {
	if u, err := url.Parse(r.HelpURL); err != nil || u.Scheme != "https" || u.Host == "" {
		return ""
	}
	return r.HelpURL
}

// addFindings gives c its findings, and outlines each that a picture shows.
func (d outliner) addFindings(c *check) {
	s := c.observationWith(func(o *schema.Observation) bool { return o.Scan != nil }).Scan
	if s == nil {
		return
	}
	c.Scan = &scan{byRule(schema.StatusFailed, s.Violations, s.MoreViolations), byRule(schema.StatusUnchecked, s.Undecided, s.MoreUndecided)}
	n := 0
	for _, group := range []findings{c.Scan.Violations, c.Scan.Undecided} {
		for _, r := range group.Rules {
			for i := range r.Elements {
				n++
				e := &r.Elements[i]
				if e.Number = fmt.Sprintf("%s-%d", c.Number, n); d.isPictured(e.Place) {
					o := d.outlineAt(*e.Place)
					o.add(tag{e.Number, group.Class}, true)
					e.Link = &link{o.ID, "Show in the picture"}
				}
			}
		}
	}
}

func byRule(class schema.Status, list []schema.Finding, more int) findings {
	group := findings{Class: class, Count: len(list) + more, More: more}
	for i := range list {
		f := &list[i]
		at := slices.IndexFunc(group.Rules, func(r *rule) bool { return r.Rule == f.Rule && r.Impact == f.Impact })
		if at < 0 {
			at, group.Rules = len(group.Rules), append(group.Rules, &rule{Finding: f})
		}
		group.Rules[at].Elements = append(group.Rules[at].Elements, element{Finding: f})
	}
	return group
}

// sentence tells the violations in the words of their rules.
func (f findings) sentence() string {
	var helps []string
	for _, r := range f.Rules {
		if !slices.Contains(helps, r.Help) {
			helps = append(helps, r.Help)
		}
	}
	if rest := len(helps) - maxRulesInReason; rest > 0 {
		helps = append(helps[:maxRulesInReason], "and "+phrase.Count(rest, "more rule"))
	}
	return phrase.Count(f.Count, "violation") + ": " + strings.Join(helps, "; ")
}
