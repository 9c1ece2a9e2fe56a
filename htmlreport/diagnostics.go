package htmlreport

import (
	"fmt"
	"slices"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A diagnostic stands for all the records that say the same.
type diagnostic struct {
	schema.Diagnostic
	ID    string
	Times int
	// Likely is true if it may be the cause of the failure.
	Likely bool
}

// A cause is a likely cause of the failure, with its diagnostic if it has one.
type cause struct {
	Text       string
	Diagnostic *diagnostic
}

// addDiagnostics lists each record once, the likely causes of a failure first.
func (p *page) addDiagnostics() {
	var byRecord []*diagnostic
	first := map[schema.Diagnostic]*diagnostic{}
	for i, record := range p.Diagnostics.Records {
		key := record
		if key.AtMs = 0; first[key] == nil {
			first[key] = &diagnostic{Diagnostic: record, ID: fmt.Sprintf("diagnostic-%d", i+1)}
			p.Records = append(p.Records, first[key])
		}
		first[key].Times++
		byRecord = append(byRecord, first[key])
	}
	if p.Class == schema.StatusPassed || p.Written > 0 {
		return
	}
	moment := p.momentOfFailure()
	if moment.WaitedMs >= 1000 {
		p.Waited = phrase.Duration(moment.WaitedMs)
	}
	var likely []phrase.Cause
	likely, p.OtherCauses = phrase.LikelyCauses(p.Report, moment)
	for _, found := range likely {
		c := cause{Text: found.Text}
		if found.Record >= 0 {
			c.Diagnostic = byRecord[found.Record]
			c.Diagnostic.Likely = true
		}
		p.Causes = append(p.Causes, c)
	}
	rank := map[bool]int{false: 1}
	slices.SortStableFunc(p.Records, func(a, b *diagnostic) int { return rank[a.Likely] - rank[b.Likely] })
}

func (p *page) momentOfFailure() schema.Moment {
	m := schema.Moment{URL: p.FinalURL}
	if len(p.Reasons) > 0 {
		c := p.Reasons[0]
		if i := phrase.MomentOf(c.Result, c.moments); i >= 0 {
			m = c.moments[i]
		}
	} else if len(p.Moments) > 0 {
		m = p.Moments[0]
		m.WaitedMs = 0 // That wait was the assertions', and none of them failed.
	}
	return m
}
