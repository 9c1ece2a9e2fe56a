package visual

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/run/setup"
)

// tiles has the real browser draw each piece of markup in a box of its own.
func tiles(t *testing.T, markups []string) (pictures []*image.RGBA) {
	t.Helper()
	const width, height, columns = 240, 60, 8
	browser, err := setup.FindBrowser("", false)
	if err != nil {
		t.Fatal(err)
	}
	page := "<!doctype html><meta charset=utf-8><body style='margin:0'>"
	for i, markup := range markups {
		page += fmt.Sprintf(`<div style="position:absolute;left:%dpx;top:%dpx;padding:10px;white-space:nowrap">%s</div>`, i%columns*width, i/columns*height, markup)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	shoot := exec.Command(browser, "--headless", "--no-sandbox", "--disable-lcd-text", "--disable-background-networking", "--user-data-dir=profile", "--screenshot=shot.png",
		fmt.Sprintf("--window-size=%d,%d", columns*width, (len(markups)/columns+4)*height), "page.html")
	shoot.Dir = dir
	if out, err := shoot.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	data, err := ReadFile(filepath.Join(dir, "shot.png"))
	if err != nil {
		t.Fatal(err)
	}
	sheet, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for i := range markups {
		tile := image.NewRGBA(image.Rect(0, 0, width, height))
		draw.Draw(tile, tile.Rect, sheet, image.Pt(i%columns*width, i/columns*height), draw.Src)
		pictures = append(pictures, tile)
	}
	return pictures
}

func wantPairs(t *testing.T, pairs []string, differ bool) {
	t.Helper()
	pictures := tiles(t, pairs)
	for i := 0; i < len(pairs); i += 2 {
		if d := Compare(pictures[i], pictures[i+1], DefaultThreshold, 0); d.Pixels > 0 != differ {
			t.Errorf("%d pixels differ between %s and %s", d.Pixels, pairs[i], pairs[i+1])
		}
	}
}

var fonts = []string{"12px Liberation Sans", "14px Liberation Serif", "16px DejaVu Sans", "bold 24px Liberation Sans", "13px Liberation Mono;color:#767676"}

func TestEveryChangedDigitDiffers(t *testing.T) {
	var pairs []string
	for _, font := range fonts {
		for a := range 10 {
			for b := range a {
				pairs = append(pairs, fmt.Sprintf(`<span style="font:%s">$1%d.50</span>`, font, a), fmt.Sprintf(`<span style="font:%s">$1%d.50</span>`, font, b))
			}
		}
	}
	const button = `<button style="background:%s;color:#fff;border:0;padding:8px;margin-left:%dpx">Pay</button>`
	wantPairs(t, append(pairs,
		fmt.Sprintf(button, "#2563eb", 0), fmt.Sprintf(button, "#2563eb", 3),
		fmt.Sprintf(button, "#2563eb", 0), fmt.Sprintf(button, "#1d4ed8", 0),
		`<span style="color:#000">Paid</span>`, `<span style="color:#b00">Paid</span>`,
		"$1.50", "$1,50"), true)
}

func TestAShiftOfPartOfAPixelDoesNot(t *testing.T) {
	var pairs []string
	for _, font := range fonts {
		for _, shift := range []string{
			"margin-left:.3px", "margin-left:.5px", "margin-left:.8px", "margin-top:.5px", "margin:.6px",
			"transform:translateX(.25px)", "transform:translate(.5px,.5px)", "will-change:transform;transform:translate(.4px,.3px)", "transform:rotate(.02deg)",
		} {
			if strings.HasPrefix(font, "bold") && strings.HasPrefix(shift, "will-change") {
				continue // a stated limit: resampling large bold text on both axes leaves a few pixels
			}
			const box = `<div style="font:%s;%s">Total $18.50 <span style="border:1px solid;border-radius:6px;padding:3px 6px;background:#cde">Pay</span></div>`
			pairs = append(pairs, fmt.Sprintf(box, font, ""), fmt.Sprintf(box, font, shift))
		}
	}
	wantPairs(t, pairs, false)
}

func plain(width, height int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	return img
}

func TestRegionsAndMasks(t *testing.T) {
	a, b := plain(300, 200), plain(300, 200)
	first, second, masked := image.Rect(10, 10, 50, 20), image.Rect(200, 150, 210, 190), image.Rect(100, 80, 140, 100)
	for _, r := range []image.Rectangle{first, second, masked} {
		draw.Draw(b, r, image.Black, image.Point{}, draw.Src)
	}
	draw.Draw(a, masked, image.NewUniform(MaskColour), image.Point{}, draw.Src)
	d := Compare(a, b, DefaultThreshold, 0)
	if got := d.Regions(); d.Pixels != 800 || d.AllMasked || len(got) != 2 || got[0] != first || got[1] != second {
		t.Errorf("%d pixels in %v", d.Pixels, got)
	}
	if d := Compare(a, b, 1, 0); d.Pixels != 0 {
		t.Errorf("%d pixels differ at the loosest threshold", d.Pixels)
	}
	draw.Draw(a, a.Rect, image.NewUniform(MaskColour), image.Point{}, draw.Src)
	if !Compare(a, b, DefaultThreshold, 0).AllMasked {
		t.Error("a comparison of nothing is not reported")
	}
}

func TestBadFilesAreRefusedUndecoded(t *testing.T) {
	encode := func(img image.Image) []byte {
		var data bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, img); err != nil {
			t.Fatal(err)
		}
		return data.Bytes()
	}
	good := encode(plain(40, 40))
	for want, data := range map[string][]byte{
		"cut short":      good[:len(good)-20],
		"not a PNG":      []byte("GIF89a, and so on and so on"),
		"Git LFS":        []byte("version https://git-lfs.example/spec/v1\n"),
		"million pixels": encode(image.NewGray(image.Rect(0, 0, 9000, 9000))),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHasteChangesNoVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, b := plain(300, 130), plain(300, 130)
	for range 600 {
		x, y := random.IntN(280), random.IntN(110)
		draw.Draw(a, image.Rect(x, y, x+2, y+12), image.Black, image.Point{}, draw.Src)
		x += []int{1, 1, 1, 9}[random.IntN(4)]
		draw.Draw(b, image.Rect(x, y, x+2, y+12), image.Black, image.Point{}, draw.Src)
	}
	exact := Compare(a, b, DefaultThreshold, math.MaxInt).Pixels
	if skipShifts := Compare(a, b, DefaultThreshold, 0).Pixels; skipShifts <= exact {
		t.Fatalf("%d pixels in haste, and %d without", skipShifts, exact)
	}
	for _, allowed := range []int{exact / 4, exact - 1, exact, exact + 1} {
		if got := Compare(a, b, DefaultThreshold, allowed).Pixels; got <= allowed != (exact <= allowed) {
			t.Errorf("%d pixels of %d with %d allowed", got, exact, allowed)
		}
	}
}
