package index

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A status is something that a reader may filter by. A spec can have several, as a flaky pass does.
type status struct {
	Key, Word string
	fits      func(schema.Entry) bool
}

func hasVerdict(verdict schema.Verdict) func(schema.Entry) bool {
	return func(e schema.Entry) bool { return e.Verdict == verdict }
}

// statuses are in the order in which specs need attention.
var statuses = []status{
	{"failed", "Failed", hasVerdict(schema.VerdictFailed)},
	{"error", "Could not check", hasVerdict(schema.VerdictError)},
	{"flaky", "Flaky", func(e schema.Entry) bool { return e.Flaky }},
	{"warned", "With warnings", func(e schema.Entry) bool { return e.Verdict == schema.VerdictPassed && len(e.Deciding().Warnings) > 0 }},
	{"skipped", "Skipped", hasVerdict(schema.VerdictSkipped)},
	{"passed", "Passed", hasVerdict(schema.VerdictPassed)},
}

// A row is one spec in the list.
type row struct {
	schema.Entry
	// Shown is the attempt that decides it.
	Shown schema.Attempt
	// Statuses are the keys of all that fit it, and rank is the index of the first.
	Statuses []string
	rank     int
	// Cause is set if other specs did not pass for the same reason, or if its sign-in failed.
	Cause     *cause
	Thumbnail bool
}

// InFirefox reports whether the row must say that its proof was made in Firefox.
func (r *row) InFirefox() bool { return phrase.NeedsFirefoxLabel(r.Shown.Browser, r.Variant) }

// rowsOf puts what needs attention first.
func rowsOf(s *schema.Summary) (rows []*row) {
	for _, entry := range s.Specs {
		r := &row{Entry: entry, Shown: entry.Deciding(), rank: slices.IndexFunc(statuses, func(s status) bool { return s.fits(entry) })}
		for _, s := range statuses {
			if s.fits(entry) {
				r.Statuses = append(r.Statuses, s.Key)
			}
		}
		rows = append(rows, r)
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return a.rank - b.rank })
	return rows
}

// maxThumbnails bounds what the page loads. A thumbnail is a proof's own full-page
// picture, and a browser loads them all at once in print or with scripts off.
const maxThumbnails = 100

// chooseThumbnails gives the first rows theirs, and counts those that go without.
func chooseThumbnails(rows []*row) (without int) {
	pictured := 0
	for _, r := range rows {
		if r.Shown.Picture != "" {
			pictured++
			r.Thumbnail = pictured <= maxThumbnails
		}
	}
	return max(pictured-maxThumbnails, 0)
}

// A story is the specs that name it. Those that name none are in one with no Name.
type story struct {
	Name   string
	Rows   []*row
	Totals schema.Totals
	// Verdict is "skipped" if none of its specs ran.
	Verdict schema.Verdict
}

// storiesOf puts the stories with a failure first, then those that could not be checked, and each of the three parts in the order of names.
func storiesOf(rows []*row) (stories []*story) {
	byName := map[string]*story{}
	for _, r := range rows {
		if byName[r.Story] == nil {
			byName[r.Story] = &story{Name: r.Story}
			stories = append(stories, byName[r.Story])
		}
		byName[r.Story].add(r)
	}
	slices.SortStableFunc(stories, func(a, b *story) int { return cmp.Or(a.rank()-b.rank(), strings.Compare(a.sortKey(), b.sortKey())) })
	return stories
}

func (s *story) add(r *row) {
	t := &s.Totals
	s.Rows, t.OfTests = append(s.Rows, r), r.Test != nil
	switch r.Verdict {
	case schema.VerdictPassed:
		t.Passed++
	case schema.VerdictFailed:
		t.Failed++
	case schema.VerdictSkipped:
		t.Skipped++
	default:
		t.Errors++
	}
	if r.Flaky {
		t.Flaky++
	}
	if r.HasNoProof() {
		t.NoProof++
	}
	// Rows come with the gravest first, but a skipped one comes before a pass.
	if s.Verdict == "" || s.Verdict == schema.VerdictSkipped {
		s.Verdict = r.Verdict
	}
}

func (s *story) rank() int {
	return slices.Index([]bool{s.Totals.Failed > 0, s.Totals.Errors > 0, true}, true)
}

var digits = regexp.MustCompile(`\d+`)

// sortKey puts US-9 before US-10, and the specs with no story last.
func (s *story) sortKey() string {
	if s.Name == "" {
		return "\xff"
	}
	return digits.ReplaceAllStringFunc(strings.ToLower(s.Name), func(number string) string {
		return strings.Repeat("0", max(20-len(number), 0)) + number
	})
}
