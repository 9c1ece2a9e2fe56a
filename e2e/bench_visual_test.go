//go:build bench && apps

package e2e

import (
	"fmt"
	"image"
	"image/draw"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"browserproof/internal/leaf/visual"
	"browserproof/internal/testapps"
)

func BenchmarkFiftyRunsOfUnchangedPages(b *testing.B) {
	for name, app := range picturedApps(b) {
		differed := 0.0
		for range 50 {
			if run := in(b, app.dir, "run", "spec.json", "--strict"); run.exit != 0 {
				differed++
				b.Error(run.stdout)
			}
		}
		b.ReportMetric(differed, name+"-false-differences")
	}
}

// The pictures are the top 9,000 px of a page of Python's manual. Each side gets decoded pixels, and its best of seven counts.
func BenchmarkComparisonBesidePixelmatch(b *testing.B) {
	spec := `{"url": "` + testapps.PythonManual(b) + `/library/functions.html", "viewport": "desktop", "assertions": [{"type": "titleIncludes", "value": "Built-in"}]}`
	png, err := os.ReadFile(filepath.Join(browserproof(b, "run", writeSpec(b, spec)).wantExit(b, 0).evidence(), "final.png"))
	must(b, err)
	page, err := visual.Decode(png)
	must(b, err)
	// shifted has the part below top moved up by some pixels, as when a line is taken out.
	shifted := func(top, by int) *image.RGBA {
		img := image.NewRGBA(image.Rect(0, 0, 1440, 9000))
		draw.Draw(img, img.Rect, page, image.Point{}, draw.Src)
		draw.Draw(img, image.Rect(0, top, 1440, 9000), page, image.Pt(0, top+by), draw.Src)
		return img
	}
	base, dir := shifted(0, 0), b.TempDir()
	for name, other := range map[string]*image.RGBA{"same": shifted(0, 0), "small": shifted(8900, 20), "half": shifted(4500, 20), "all-1px": shifted(0, 1)} {
		ours := math.Inf(1)
		for range 7 {
			began := time.Now()
			visual.Compare(base, other, visual.DefaultThreshold, 0)
			ours = min(ours, time.Since(began).Seconds()*1000)
		}
		must(b, os.WriteFile(dir+"/a", base.Pix, 0o644))
		must(b, os.WriteFile(dir+"/b", other.Pix, 0o644))
		out, err := peer(b, "testdata/peers/pixelmatch.js", dir+"/a", dir+"/b", "1440", "9000").Output()
		must(b, err)
		theirs, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		must(b, err)
		fmt.Printf("%-8s ours %7.1f ms, pixelmatch %7.1f ms\n", name, ours, theirs)
	}
}
