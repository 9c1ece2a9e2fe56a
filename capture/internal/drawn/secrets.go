package drawn

import (
	"context"
	"slices"
	"unicode/utf8"

	"browserproof/capture/internal/ocr"
	"browserproof/internal/leaf/secret"
)

// leastMisreadLength is how long a secret must be for a line that is only like it to be taken for it.
const leastMisreadLength = 8

// hideSecrets has the secrets in a sheet painted over, in this view and in every later picture of the document.
func (r *viewReader) hideSecrets(ctx context.Context, t *tile, sheet *ocr.Sheet) error {
	for _, l := range sheet.Lines {
		for _, part := range secretsIn(l.Chars, r.Root.Tab.Secrets) {
			rect := ocr.Bounds(part).Inset(-int(2 * r.view.Scale))
			r.view.Mask(rect)
			var isNews bool
			err := r.onPage(ctx, func(ctx context.Context) error {
				return t.picture.Frame.Ask(ctx, &isNews, "keepDrawnSecret", t.picture.ID, t.inDocument(rect, r.view.Scale))
			})
			if err != nil {
				return err
			}
			r.Root.Tab.HasDrawnSecrets, r.FoundSecret = true, r.FoundSecret || isNews
		}
	}
	return nil
}

// secretsIn returns the parts of a line that are a secret, or nearly. A misreading gives a secret away all the same, so it becomes one.
func secretsIn(chars []ocr.Char, secrets *secret.Set) (parts [][]ocr.Char) {
	text := ocr.Text(chars)
	for _, value := range secrets.Values() {
		length := utf8.RuneCountInString(value)
		if length < leastMisreadLength || length > 2*len(chars) {
			continue
		}
		if distance, from, to := (wanted{text: value, wary: true, ignoreCase: true, literally: true}).distance(chars); 4*distance <= length {
			// A wrong character at either end is left out of the likeness, so the whole word goes.
			for from > 0 && chars[from-1].Rune != ' ' && distance > 0 {
				from--
			}
			for to < len(chars) && chars[to].Rune != ' ' && distance > 0 {
				to++
			}
			secrets.Add(ocr.Text(chars[from:to]))
		}
	}
	for _, at := range secrets.Places(text) {
		parts = append(parts, chars[utf8.RuneCountInString(text[:at[0]]):utf8.RuneCountInString(text[:at[1]])])
	}
	return slices.DeleteFunc(parts, func(part []ocr.Char) bool { return ocr.Bounds(part).Empty() })
}
