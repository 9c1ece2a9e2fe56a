package observe

import (
	"fmt"
	"strings"

	"browserproof/capture/internal/page"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// partlyNamed returns the flaw of an element that a target's name matches only inside a longer word or
// number, as "Subscribe" does a button that says "Unsubscribe". It returns nil for any other.
func partlyNamed(p page.Piece, name string) (flaw *schema.Flaw) {
	wanted := textmatch.New(nil, &name, nil, true).AsRead().Folded()
	for _, source := range p.Names {
		text := textmatch.Fold(source)
		for _, at := range wanted.Places(text) {
			before, after := textmatch.Around(text, at[0], at[1])
			part := text[at[0]:at[1]]
			whole := textmatch.PartOf(before, part, after)
			if whole == "" {
				return nil
			}
			// No more of the name is quoted than that, since the rest may be cut in the middle of a secret.
			after, _, _ = strings.Cut(after, " ")
			before = before[strings.LastIndexByte(before, ' ')+1:]
			flaw = &schema.Flaw{Kind: "inside-" + string(whole), Message: fmt.Sprintf(`the name is only part of a longer %s, in "%s" of %s`, whole, before+part+after, p.Element)}
		}
	}
	return flaw
}
