package drawn

import (
	"image"
	"testing"
	"unicode"

	"browserproof/capture/internal/ocr"
	"browserproof/internal/leaf/secret"
)

// charsOf lays out a text in cells of 10 px. A character after a question mark is unsure.
func charsOf(text string) (chars []ocr.Char) {
	confidence := 1.0
	for _, r := range text {
		if r == '?' {
			confidence = ocr.Doubtful
			continue
		}
		chars, confidence = append(chars, ocr.Char{Rune: r, Confidence: confidence, Box: image.Rect(0, 0, 10, 10).Add(image.Pt(10*len(chars), 0))}), 1
	}
	return chars
}

func TestWhatALineMayBe(t *testing.T) {
	latin := func(r rune) bool { return r <= unicode.MaxLatin1 }
	for _, c := range []struct {
		want wanted
		line string
		may  bool
	}{
		{wanted{text: "1,696"}, "Total 1,695", false},
		{wanted{text: "1,696"}, "Total 1,69?5", true},
		{wanted{text: "1,696"}, "7,?895", false},
		{wanted{text: "Mañana"}, "Maf?lana", true},
		{wanted{text: "Mañana"}, "Maflana", false},
		{wanted{text: "modern"}, "mode?m", true},
		{wanted{text: "Año"}, "A?f?io", true},
		{wanted{text: "Net income"}, "Netincome", true},
		{wanted{text: "Unavailable"}, "?x?x?x?x?x?x", false},
		{wanted{text: "Paid", whole: true}, "Paid in full", false},
		{wanted{text: "Paid", whole: true}, "?- Paid", true},
		{wanted{text: "error"}, "Error", false},
		{wanted{text: "error", ignoreCase: true}, "ERROR", true},
		{wanted{text: "Koln 105"}, "Köln 1O5", false},
		{wanted{text: "Koln 105", wary: true}, "Köln 1O5", true},
		{wanted{text: "Нет", knows: latin}, "Het", true},
	} {
		chars := charsOf(c.line)
		if distance, from, to := c.want.distance(chars); c.want.mayBe(chars[from:to], distance) != c.may {
			t.Errorf("%q is %d from %q", c.line, distance, c.want.text)
		}
	}
}

func TestASightingIsOnlyAsSureAsItsWholeWord(t *testing.T) {
	for line, want := range map[string]float64{"?a 45 ?b": 1, "a?-45 b": ocr.Doubtful, "a 45?0": ocr.Doubtful, "1? 45 b": ocr.Doubtful} {
		if got := newSighting(nil, charsOf(line), 2, 4); *got.Value != "45" || got.Confidence != want {
			t.Errorf("%q: %q with confidence %v, want %v", line, *got.Value, got.Confidence, want)
		}
	}
}

func TestSecretsAreFoundAlthoughMisread(t *testing.T) {
	for line, want := range map[string]string{
		"key kq7Zw4Tb9xRm2 set": "kq7Zw4Tb9xRm2",
		"key Kq7zw4Td9xRm7 set": "Kq7zw4Td9xRm7",
		"pin 4711":              "4711",
		"pin 4712 of kq7":       "",
	} {
		secrets, got := new(secret.Set), ""
		secrets.Add("kq7Zw4Tb9xRm2", "4711")
		for _, part := range secretsIn(charsOf(line), secrets) {
			got += ocr.Text(part)
		}
		if got != want || want != "" && secrets.Redact(want) != secret.Mark {
			t.Errorf("%q: found %q, want %q; it is redacted as %q", line, got, want, secrets.Redact(want))
		}
	}
}

func TestALineAtACutEdgeIsNotSure(t *testing.T) {
	line, whole := &ocr.Line{Chars: charsOf("1695")}, image.Rect(0, 0, 200, 200)
	if chars := (&tile{area: whole, whole: whole}).charsOf(line); !ocr.AreSure(chars) {
		t.Error("the picture's own edge put the line in doubt")
	}
	cut := &tile{area: image.Rect(0, 0, 42, 200), whole: whole}
	if chars := cut.charsOf(line); len(chars) != 4 || chars[3].IsSure() || !chars[0].IsSure() {
		t.Errorf("more digits may follow the last one: %+v", chars)
	}
	if cut.overlaps = []image.Rectangle{cut.area}; cut.charsOf(line) != nil {
		t.Error("the line was kept, although another tile has it whole")
	}
}
