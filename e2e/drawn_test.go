package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/leaf/ocrfiles"
	"browserproof/internal/leaf/visual"
	"browserproof/internal/run/setup"
)

// serveCanvas serves a page that draws lines of text, 30 px apart, on a canvas in its top left corner.
func serveCanvas(t *testing.T, lines ...string) string {
	page := fmt.Sprintf(`<!doctype html><body style="margin: 0; height: 1500px"><canvas id=c width=400 height=100></canvas><script>
		const pen = c.getContext("2d");
		pen.font = "16px sans-serif";
		%q.split("\n").forEach((text, i) => pen.fillText(text, 10, 20 + 30 * i));
	</script>`, strings.Join(lines, "\n"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	t.Cleanup(server.Close)
	return server.URL
}

// cacheWithoutModels returns a cache folder that has all else of the user's.
func cacheWithoutModels(t *testing.T) string {
	cache, own := filepath.Dir(setup.OCRFolder()), t.TempDir()
	entries, err := os.ReadDir(cache)
	must(t, err)
	for _, entry := range entries {
		if entry.Name() != ocrfiles.Folder {
			must(t, os.Symlink(filepath.Join(cache, entry.Name()), filepath.Join(own, entry.Name())))
		}
	}
	return "BROWSERPROOF_CACHE=" + own
}

func TestOnlyDrawnTextNeedsTheModels(t *testing.T) {
	t.Parallel()
	address, env := serveCanvas(t, "Total"), []string{cacheWithoutModels(t)}
	spec := writeSpec(t, `{"url": "`+address+`", "assertions": [{"type": "anyOf", "assertions": [{"type": "text", "value": "Total", "drawn": true}, {"type": "title", "value": "Sums"}]}]}`)
	refused := call{args: []string{"run", spec}, env: env}.run(t).wantExit(t, 3)
	wantContains(t, refused.stdout+refused.stderr, "browserproof setup --ocr")

	spec = writeSpec(t, `{"url": "`+address+`", "assertions": [{"type": "visible", "selector": "canvas"}]}`)
	call{args: []string{"run", spec}, env: env}.run(t).wantExit(t, 0)
}

func TestEvidenceOfDrawnTextHidesSecretsAndVerifiesWithoutTheModels(t *testing.T) {
	t.Parallel()
	// The canvas has the secret with one character changed, as a misreading would.
	const secret, misread = "kq7Zw4Tb9xRm2", "kq7Zw4Td9xRm2"
	spec := writeSpec(t, `{"url": "`+serveCanvas(t, "Total 1,695.00", "Total key "+misread)+`", "assertions": [
		{"type": "text", "value": "1,695.00", "drawn": true}, {"type": "text", "value": "key", "drawn": true}, {"type": "title", "contains": "${secret:KEY}", "not": true}]}`)
	run := call{args: []string{"run", spec, "--strict"}, env: []string{"KEY=" + secret}}.run(t).wantExit(t, 0)

	observed := run.report(t).Assertions[0].Observation
	match := observed.Matches[0]
	if !match.Drawn || *match.Value != "1,695.00" || match.Before != "Total " || match.Confidence < 0.9 || !strings.HasPrefix(observed.Reader, "PP-OCRv4 sha256:") {
		t.Errorf("read by %q: %+v", observed.Reader, match)
	}
	if p := match.Place; p == nil || p.Picture != "final.png" || !image.Rect(p.X, p.Y, p.X+p.Width, p.Y+p.Height).In(image.Rect(40, 4, 135, 26)) || p.Width < 55 {
		t.Errorf("the place is %+v", p)
	}
	for name, words := range map[string]string{"report.html": "was read from the pixels of", "report.json": "[secret]"} {
		text, err := os.ReadFile(filepath.Join(run.evidence(), name))
		must(t, err)
		if wantContains(t, string(text), words); strings.Contains(string(text), misread[:7]) {
			t.Errorf("%s holds the secret", name)
		}
	}

	file, err := os.Open(filepath.Join(run.evidence(), "final.png"))
	must(t, err)
	defer func() { _ = file.Close() }()
	picture, err := png.Decode(file)
	must(t, err)
	for at, want := range map[image.Point]bool{{95, 45}: true, {170, 45}: true, {20, 45}: false, {95, 15}: false} {
		if masked := color.RGBAModel.Convert(picture.At(at.X, at.Y)) == color.RGBAModel.Convert(visual.MaskColour); masked != want {
			t.Errorf("painted over at %v: %v, want %v", at, masked, want)
		}
	}
	call{args: []string{"verify", run.evidence()}, env: []string{cacheWithoutModels(t)}}.run(t).wantExit(t, 0)
}

func TestInitOffersDrawnText(t *testing.T) {
	t.Parallel()
	address := serveCanvas(t, "Monthly revenue", "1,695.00")
	drafted := browserproof(t, "init", address).wantExit(t, 0)
	wantContains(t, drafted.stdout, `"value": "Monthly revenue"`)
	wantContains(t, drafted.stdout, `"drawn": true`)
}
