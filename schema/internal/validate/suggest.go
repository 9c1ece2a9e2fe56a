package validate

import (
	"fmt"
	"strings"
)

// Suggest is the hint for a word that is not one of the valid ones.
func Suggest(typed string, valid []string) string {
	if word := nearest(typed, valid); word != "" {
		return fmt.Sprintf("did you mean %q?", word)
	}
	return "valid here: " + strings.Join(valid, ", ")
}

// nearest returns the valid word that typed is likely a typo of, or "".
func nearest(typed string, valid []string) string {
	typed = strings.ToLower(fmt.Sprintf("%.40s", typed))
	best, least := "", 1+max(1, len(typed)/3)
	for _, word := range valid {
		lower := strings.ToLower(word)
		cost := distance(typed, lower)
		if len(typed) >= 4 && strings.HasPrefix(lower, typed) {
			cost = min(cost, 1)
		}
		if cost < least {
			best, least = word, cost
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps from a to b.
func distance(a, b string) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = 1 + min(row[j], last[j], last[j+1])
			if a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
