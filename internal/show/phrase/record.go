package phrase

import (
	"cmp"
	"fmt"
	"slices"

	"browserproof/schema"
)

// Reasons returns why an attempt did not pass, and then "and 3 more" if the summary has only the first reasons.
func Reasons(a schema.Attempt) []schema.Reason {
	if a.MoreReasons == 0 {
		return a.Reasons
	}
	return append(slices.Clip(a.Reasons), schema.Reason{Message: fmt.Sprintf("and %d more", a.MoreReasons)})
}

// Sites returns the origins that a suite's specs were run on, the most used first.
func Sites(s *schema.Summary) []string {
	// A summary of the first release has only the address where each spec ended.
	return byUse(s, func(proof schema.Attempt) string { return cmp.Or(proof.Site, Origin(proof.FinalURL)) })
}

// Environments returns the project's environments that a suite's specs were run in. Only merged shards can have several.
func Environments(s *schema.Summary) []string {
	return byUse(s, func(proof schema.Attempt) string { return proof.Environment })
}

func byUse(s *schema.Summary, valueOf func(proof schema.Attempt) string) (values []string) {
	uses := map[string]int{}
	for _, entry := range s.Specs {
		for _, proof := range entry.Proofs() {
			if value := valueOf(proof); value != "" {
				if uses[value]++; uses[value] == 1 {
					values = append(values, value)
				}
			}
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return uses[b] - uses[a] })
	return values
}
