package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

var untrusted = regexp.MustCompile(`(?s)<untrusted-\w+>\n(.*)\n</untrusted-`)

func TestALongAnswerComesWholeInParts(t *testing.T) {
	for name, text := range map[string]string{
		"lines": strings.Repeat(`- link "Tea" [ref=s1e1]`+"\n", 2000), "one line": strings.Repeat("茶", 9000), "quotes": strings.Repeat(`"\`, 9000),
	} {
		withOpenPage(t, func(t *testing.T, c *client) {
			c.page.snapshot = text
			part, all := c.call("inspect", `{}`, "OK", "Cut: ", `"more"`), ""
			for ; ; part = c.call("inspect", `{"what": "more"}`, "OK continued") {
				if quoted, _ := json.Marshal(part); len(quoted) > limits.AnswerBytes {
					t.Fatalf("%s: a part has %d bytes", name, len(quoted))
				}
				if all += untrusted.FindStringSubmatch(part)[1]; !strings.Contains(part, "Cut: ") {
					break
				}
			}
			if !strings.HasSuffix(strings.ReplaceAll(all, "\n", ""), strings.ReplaceAll(text, "\n", "")) {
				t.Errorf("%s: the parts have %d of %d bytes", name, len(all), len(text))
			}
			c.call("inspect", `{"what": "more"}`, "ERROR", "nothing was cut")
		})
	}
}

func TestAFailureIsNeverInThePartThatIsCut(t *testing.T) {
	withOpenPage(t, func(_ *testing.T, c *client) {
		held := schema.Result{Status: schema.StatusPassed, Expected: strings.Repeat("long ", 20)}
		c.page.results = append(slices.Repeat([]schema.Result{held}, 200), schema.Result{Status: schema.StatusFailed, Error: "it is covered"})
		c.call("check", `{"assertions": [{"type": "text", "value": "x"}]}`, "FAIL", "it is covered", "Cut: the 200 assertions that held")
		steps := strings.Repeat(`{"action": "click", "selector": "#`+strings.Repeat("a", 600)+`"},`, 40)
		c.call("act", `{"steps": [`+steps+`{"action": "click", "selector": "#missing"}]}`, "FAIL at step 41", "20 steps, not listed", "step 41: click #missing")
		c.page.diagnostics = slices.Repeat([]schema.Diagnostic{{Kind: "console", Message: strings.Repeat("boom", 1000)}}, 5)
		c.page.snapshot = "- heading"
		c.call("inspect", `{}`, "OK", "- heading")
	})
}

// sheet returns a PNG whose last row is red.
func sheet(t *testing.T, width, height int) []byte {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for x := range width {
		img.Set(x, height-1, color.RGBA{R: 255, A: 255})
	}
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestPicturesStayWithinWhatModelsTake(t *testing.T) {
	for _, c := range []struct {
		width   int
		heights []int
		want    string
	}{
		{300, []int{2000}, `300×2000 ""`},
		{300, []int{2500}, `240×2000 "The picture is scaled to 80%."`},
		{4000, []int{100}, `2000×50 "The picture is scaled to 50%."`},
		{30, []int{4100, 50}, `30×2000 "Cut: the picture shows 0 to 2000 of 4150 px."; 30×2000 "Cut: the picture shows 2000 to 4000 of 4150 px."; ` +
			`30×100 "Cut: the picture shows 4000 to 4100 of 4150 px."; 30×50 "Cut: the picture shows 4100 to 4150 of 4150 px."`},
	} {
		p := new(picture)
		for _, height := range c.heights {
			p.sheets = append(p.sheets, sheet(t, c.width, height))
		}
		var got []string
		var last image.Image
		for p != nil {
			part, remark, rest, err := p.next()
			if err == nil {
				last, err = png.Decode(bytes.NewReader(part.Data))
			}
			if err != nil {
				t.Fatal(err)
			}
			got, p = append(got, fmt.Sprintf("%d×%d %q", last.Bounds().Dx(), last.Bounds().Dy(), remark)), rest
		}
		if red, _, _, _ := last.At(1, last.Bounds().Dy()-1).RGBA(); strings.Join(got, "; ") != c.want || red == 0 {
			t.Errorf("%d×%v: got %s, with %d of red in the last row", c.width, c.heights, got, red)
		}
	}
}

func TestNoiseIsSentAsAJPEGThatFits(t *testing.T) {
	img := image.NewRGBA(image.Rect(0, 0, limits.InlinePictureSide, limits.InlinePictureSide))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	if part, err := encode(img); err != nil || part.MIMEType != "image/jpeg" || len(part.Data)/3*4 > limits.InlinePictureBytes {
		t.Errorf("%s of %d bytes, %v", part.MIMEType, len(part.Data), err)
	}
}
