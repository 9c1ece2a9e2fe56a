// Package drawings has real libraries draw known strings on canvases, to measure how well those are read.
package drawings

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

// A Scene is one page with one drawing.
type Scene struct {
	Kind string `json:"kind"`
	Font string `json:"font"`
	// WebFont is true if Font is an npm package's, and none that the glyph network was trained on.
	WebFont bool `json:"webFont"`
	// Size is in pixels, but in points for a PDF. Turn is in degrees.
	Size    int      `json:"size"`
	Turn    int      `json:"turn"`
	Dark    bool     `json:"dark"`
	Strings []string `json:"strings"`
	// NearMisses has one for each of Strings. None of them is in the drawing.
	NearMisses []string `json:"-"`
}

// Path is the scene's address on the server of [Serve].
func (s Scene) Path() string {
	scene, _ := json.Marshal(s) // it has only texts and numbers
	return "/?scene=" + url.QueryEscape(string(scene))
}

// Pixels is the size of the font on the screen.
func (s Scene) Pixels() int {
	if s.Kind == "pdfjs" {
		return s.Size * 96 / 72
	}
	return s.Size
}

// Swapped returns the scene that draws the near misses, so that the usual spellings are what must not pass.
func (s Scene) Swapped() Scene {
	s.Strings, s.NearMisses = s.NearMisses, s.Strings
	return s
}

// Serve serves the scenes and returns their origin. A page's title is "Drawn" once it is.
func Serve(t testing.TB) string {
	t.Helper()
	libraries := filepath.Join(testapps.Checkout(t), ".cache", "drawn", "node_modules")
	if _, err := os.Stat(libraries); err != nil {
		t.Fatalf("%v\nrun: make test-drawn", err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(filepath.Join(testapps.Checkout(t), "e2e", "testdata", "drawn"))))
	mux.Handle("/lib/", http.StripPrefix("/lib/", http.FileServer(http.Dir(libraries))))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

const (
	sans, wide, serif = "Liberation Sans", "DejaVu Sans", "Liberation Serif"
	mono, wideMono    = "Liberation Mono", "DejaVu Sans Mono"
	stringsPerScene   = 12
)

var layouts = []Scene{
	{Kind: "chartjs-bars", Font: sans, Size: 12},
	{Kind: "chartjs-line", Font: wide, Size: 10},
	{Kind: "chartjs-bars", Font: sans, Size: 12, Turn: 45},
	{Kind: "chartjs-line", Font: wide, Size: 13, Turn: 90},
	{Kind: "chartjs-rows", Font: sans, Size: 14, Dark: true},
	{Kind: "chartjs-rows", Font: sans, Size: 10},
	{Kind: "echarts-bars", Font: sans, Size: 12},
	{Kind: "echarts-bars", Font: wide, Size: 12, Turn: 30, Dark: true},
	{Kind: "echarts-bars", Font: sans, Size: 16, Turn: -45},
	{Kind: "echarts-pie", Font: wide, Size: 12},
	{Kind: "echarts-pie", Font: sans, Size: 11},
	{Kind: "pdfjs", Font: "Helvetica", Size: 10},
	{Kind: "pdfjs", Font: "Helvetica", Size: 8},
	{Kind: "pdfjs", Font: "Times-Roman", Size: 12},
	{Kind: "pdfjs", Font: "Helvetica-Bold", Size: 11, Turn: 20},
	{Kind: "pdfjs", Font: "Courier", Size: 11},
	{Kind: "xterm", Font: mono, Size: 15, Dark: true},
	{Kind: "xterm", Font: wideMono, Size: 14, Dark: true},
	{Kind: "xterm", Font: wideMono, Size: 11, Dark: true},
	{Kind: "xterm", Font: mono, Size: 13},
	{Kind: "chartjs-bars", Font: "Fira Sans", WebFont: true, Size: 12},
	{Kind: "chartjs-rows", Font: "Ubuntu", WebFont: true, Size: 13},
	{Kind: "echarts-bars", Font: "Poppins", WebFont: true, Size: 12},
	{Kind: "echarts-pie", Font: "Source Sans 3", WebFont: true, Size: 14},
}

// Scenes returns the scenes, with twelve strings each. The seed picks the strings, from words that are for tuning or for measuring.
func Scenes(seed uint64, tuning bool) []Scene {
	maker := stringMaker{rand.New(rand.NewPCG(seed, 0)), measuredWords}
	if tuning {
		maker.words = tuningWords
	}
	scenes := slices.Clone(layouts)
	for i := range scenes {
		s := &scenes[i]
		for len(s.Strings) < stringsPerScene {
			text, miss := maker.pair(len(s.Strings) + i)
			if !overlaps(text, miss, slices.Concat(s.Strings, s.NearMisses)) {
				s.Strings, s.NearMisses = append(s.Strings, text), append(s.NearMisses, miss)
			}
		}
	}
	return scenes
}

func overlaps(text, miss string, others []string) bool {
	return text == miss || slices.ContainsFunc(others, func(other string) bool {
		return strings.Contains(other, text) || strings.Contains(other, miss) || strings.Contains(text, other) || strings.Contains(miss, other)
	})
}

func (s Scene) String() string {
	return fmt.Sprintf("%s, %s %d, turned %d°", s.Kind, s.Font, s.Size, s.Turn)
}
