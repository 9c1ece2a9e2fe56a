//go:build train

package ocr

import (
	"encoding/base64"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/capture/internal/ocr/glyphs"
	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/setup"
	"browserproof/schema"
)

const (
	trainingSheets = 1000
	trainingPasses = 6
	fontFolder     = "../../../.cache/fonts/node_modules/@fontsource/"
)

// Each of the system's fonts is drawn five times as often as a web font, since most canvases use those.
var systemFonts = slices.Repeat([]string{"Liberation Sans", "Liberation Sans", "Liberation Serif", "Liberation Mono", "DejaVu Sans", "DejaVu Sans Mono"}, 5)

// webFonts returns the names of those in scripts/npm/fonts.
func webFonts(t *testing.T) (names []string) {
	folders, err := os.ReadDir(fontFolder)
	must(t, err)
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names
}

// TestTrainGlyphs writes the glyph network's weights. The strings are random, and go the same way from pixels to patches as any line.
func TestTrainGlyphs(t *testing.T) {
	painter, random := openPainter(t), rand.New(rand.NewPCG(1, 2))
	var examples []glyphs.Example
	for range trainingSheets {
		examples = append(examples, examplesOfSheet(t, painter, random)...)
	}
	kept := len(examples) / 20
	network, right, confused := glyphs.Train(examples[kept:], trainingPasses), 0, map[string]int{}
	for _, e := range examples[:kept] {
		chances := network.Chances(&e.Patch)
		if best := slices.Index(chances, slices.Max(chances)); best == e.Class {
			right++
		} else if chances[best] > limits.DrawnConfidence {
			confused[fmt.Sprintf("%c as %c", glyphs.Alphabet[e.Class], glyphs.Alphabet[best])]++
		}
	}
	t.Log("sure and wrong:", confused)
	t.Logf("trained on %d characters; %d of %d others are named rightly", len(examples)-kept, right, kept)
	if 100*right < 93*kept {
		t.Fatal("that is too few, so the weights are left as they were")
	}
	must(t, os.WriteFile("glyphs/weights.bin", network.Encode(), 0o644))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func launch(t testing.TB) engine.Browser {
	t.Helper()
	path, err := setup.FindBrowser("", false)
	must(t, err)
	browser, err := cdp.Launch(t.Context(), chromium.Options{Path: path, Dir: t.TempDir()})
	must(t, err)
	t.Cleanup(browser.Close)
	return browser
}

func openPainter(t *testing.T) engine.Realm {
	_, tab, err := launch(t).NewContext(t.Context(), engine.Settings{Viewport: schema.Viewport{Width: 200, Height: 200}}, func(engine.Event) {})
	must(t, err)
	script, err := os.ReadFile("testdata/painter.js")
	must(t, err)
	painter, err := tab.Isolate(t.Context(), string(script))
	must(t, err)
	for _, font := range webFonts(t) {
		for _, part := range []string{"latin-ext-400", "latin-400", "latin-ext-700", "latin-700"} {
			file, err := os.ReadFile(fmt.Sprintf("%s%s/files/%[2]s-%s-normal.woff2", fontFolder, font, part))
			must(t, err)
			must(t, painter.Call(t.Context(), nil, "addFont", font, part[len(part)-3:], base64.StdEncoding.EncodeToString(file)))
		}
	}
	return painter
}

// A sample is a string for the painter, around the point X, Y.
type sample struct {
	Text, Font        string
	Size, X, Y, Angle float64
	// Spacing is added between letters, in pixels.
	Spacing float64
	// Crowded asks for lines of text above and below it, and Ruled for a faint line through it.
	Dark, Crowded, Ruled bool
}

func examplesOfSheet(t *testing.T, painter engine.Realm, random *rand.Rand) (examples []glyphs.Example) {
	const side, across = 130, 12
	fonts := slices.Concat(webFonts(t), systemFonts)
	samples := make([]sample, across*across)
	for i := range samples {
		s := sample{Text: randomText(random), Size: float64(9 + random.IntN(8)), Dark: random.IntN(4) == 0, Crowded: random.IntN(6) == 0, Ruled: random.IntN(10) == 0}
		s.X, s.Y = float64(i%across*side+side/2)+random.Float64(), float64(i/across*side+side/2)+random.Float64()
		if random.IntN(3) == 0 {
			s.Size = 10 + 13*random.Float64()
		}
		// A terminal rounds its cells to whole pixels, which crowds or spreads its letters.
		if random.IntN(4) == 0 {
			s.Spacing = 1.4*random.Float64() - 0.7
		}
		// The slightest turn switches off the fitting of outlines to pixels, as some systems never do it.
		s.Angle = []float64{0, 0, 0, 0, 0.001, degrees(-90), degrees(120*random.Float64() - 60), degrees(120*random.Float64() - 60)}[random.IntN(8)]
		s.Font = fmt.Sprintf("%d %.2fpx '%s'", []int{400, 400, 400, 700}[random.IntN(4)], s.Size, fonts[random.IntN(len(fonts))])
		samples[i] = s
	}
	var sheet struct {
		PNG []byte
		// Edges has, for each sample, where each character begins and the last one ends, from its middle.
		Edges [][]float64
	}
	must(t, painter.Call(t.Context(), &sheet, "paint", samples, side, across, random.IntN(4) == 0))
	img, err := pixels.Decode(sheet.PNG)
	must(t, err)
	for i, s := range samples {
		square := image.Rect(0, 0, side, side).Add(image.Pt(i%across*side, i/across*side))
		examples = append(examples, examplesOf(img.SubImage(square).(*image.RGBA), s, sheet.Edges[i], random)...)
	}
	return examples
}

// examplesOf cuts out a sample's characters. Its box and its letters' places are as rough as the models' are.
func examplesOf(img *image.RGBA, s sample, edges []float64, random *rand.Rand) (examples []glyphs.Example) {
	b := box{point{s.X, s.Y}, s.Angle, edges[len(edges)-1] - edges[0] + 0.4*s.Size, s.Size * (1.15 + 0.45*random.Float64())}
	if b.centre = b.at(0, random.Float64()-0.5); s.Angle != 0 && s.Angle != degrees(-90) {
		b.angle += degrees(0.6 * random.NormFloat64())
	}
	line := cutStrip(img, b)
	if line == nil {
		return nil
	}
	var letters []letter
	for i, r := range []rune(s.Text) {
		x := ((edges[i]+edges[i+1])/2 + 0.06*s.Size*random.NormFloat64() + line.frame.length/2) * line.zoom
		letters = append(letters, letter{r: plainForm(r), x: x})
	}
	cells := line.cells(letters)
	if slices.ContainsFunc(cells, func(c cell) bool { return c.r == 0 || c.Empty() }) {
		return nil
	}
	g := line.gaugeFor(cells)
	for i, r := range []rune(s.Text) {
		examples = append(examples, glyphs.Example{Patch: line.patchOf(cells[i], g), Class: slices.Index(glyphs.Alphabet, r)})
	}
	return examples
}

// randomText returns a word, a number or a code. What is hard to tell apart comes up often.
func randomText(random *rand.Rand) string {
	const (
		lower, upper = "aaabcddeeefghiiiijklllmnnoooprrsstttuuvwxyzq", "AABCDEEFGHIIJKLMNOOPQRSTUUVWXYZ"
		common, rare = "àáâãäåçèééêëìíííîïñòóôõöúùûüßø", "æýœąăćčęěğıłńňőřśšşůűźżž"
		capitals     = "ÀÁÂÃÄÄÅÅÆÇÈÉÉÊÍÎÑÓÔÕÖÖØÚÜÜČŁŚŠŞŻŽ"
		digits       = "000111234567789"
		signs        = "!\"#$$%%&'()*+/<=>?@[\\]^_{|}~€€€££¥°±µ"
	)
	pick := func(from ...string) rune {
		runes := []rune(from[random.IntN(len(from))])
		return runes[random.IntN(len(runes))]
	}
	kind, text := random.IntN(12), make([]rune, 3+random.IntN(7))
	for i := range text {
		switch {
		case kind >= 10:
			text[i] = pick(digits, digits, digits, "00O", "00OOl1-", "PNVAO-.,")
		case kind < 4 && i == 0:
			text[i] = pick(upper, upper, capitals)
		case kind < 6:
			text[i] = pick(lower, lower, lower, lower, lower, lower, lower, lower, common, common, common, rare)
		case kind < 8 && i%2 == 0:
			text[i] = pick(digits, digits, digits, digits, digits, "OlIo", signs)
		case kind < 8:
			text[i] = pick(digits, digits, "..,,:;-", "..,,", signs)
		default:
			text[i] = pick(upper, upper, upper, digits, capitals, lower, "O0lI1-.,")
		}
	}
	return string(text)
}
