package textmatch

// Spans returns the spans of all that find picks out in any reading of the page.
func (p *Page) Spans(find func(text string) [][]int) (all []Span) {
	known, origins := map[Span]bool{}, map[origin][]textRange{}
	for _, r := range p.readings {
		for _, at := range find(r.text) {
			for _, span := range p.spans(r, at[0], at[1], origins) {
				if !known[span] {
					known[span], all = true, append(all, span)
				}
			}
		}
	}
	return all
}
