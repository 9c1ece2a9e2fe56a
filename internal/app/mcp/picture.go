package mcp

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"browserproof/internal/leaf/limits"
)

// A picture is sent in parts that models take. Each part is as wide as the whole.
type picture struct {
	// sheets are PNG files that go one under the other. top is the first row of the first that has not been sent.
	sheets [][]byte
	top    int
	// sent is how many rows have been sent, of all sheets.
	sent int
}

// next returns the next part, a remark if that is not the whole picture at its own size, and the rest, or nil.
func (p picture) next() (part *sdk.ImageContent, remark string, rest *picture, err error) {
	sheet, err := png.Decode(bytes.NewReader(p.sheets[0]))
	if err != nil {
		return nil, "", nil, err
	}
	size := sheet.Bounds().Size()
	scale := scaleFor(size, p.sent == p.top && len(p.sheets) == 1)
	rows := min(size.Y-p.top, int(math.Round(limits.InlinePictureSide/scale)))
	scaled := func(length int) int {
		return min(limits.InlinePictureSide, max(1, int(math.Round(float64(length)*scale))))
	}
	shown := image.NewRGBA(image.Rect(0, 0, scaled(size.X), scaled(rows)))
	if source := image.Rect(0, p.top, size.X, p.top+rows); scale == 1 {
		draw.Copy(shown, image.Point{}, sheet, source, draw.Src, nil)
	} else {
		draw.BiLinear.Scale(shown, shown.Rect, sheet, source, draw.Src, nil)
		remark = fmt.Sprintf("The picture is scaled to %.0f%%.", 100*scale)
	}
	rest = &picture{sheets: p.sheets, top: p.top + rows, sent: p.sent + rows}
	if rest.top == size.Y {
		rest.sheets, rest.top = p.sheets[1:], 0
	}
	if len(rest.sheets) == 0 {
		rest = nil
	}
	if rest != nil || p.sent > 0 {
		remark += fmt.Sprintf(" Cut: the picture shows %d to %d of %d px.", p.sent, p.sent+rows, p.height())
	}
	part, err = encode(shown)
	return part, strings.TrimSpace(remark), rest, err
}

// scaleFor shrinks a sheet that is too wide. It also shrinks one that is a little too
// tall, such as a phone's window, but a long page would become unreadable and is cut.
func scaleFor(size image.Point, isOnlySheet bool) float64 {
	const side, leastScale = float64(limits.InlinePictureSide), 0.65
	scale := min(1, side/float64(size.X))
	if whole := side / float64(size.Y); isOnlySheet && whole >= leastScale*scale {
		return min(scale, whole)
	}
	return scale
}

func (p picture) height() int {
	height := p.sent - p.top
	for _, sheet := range p.sheets {
		size, _ := png.DecodeConfig(bytes.NewReader(sheet)) // a damaged sheet is reported when its turn comes
		height += size.Height
	}
	return height
}

// encode returns a PNG if that is small enough once in base64, and else a JPEG.
func encode(img image.Image) (*sdk.ImageContent, error) {
	const room = limits.InlinePictureBytes / 4 * 3
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil || data.Len() <= room {
		return &sdk.ImageContent{Data: data.Bytes(), MIMEType: "image/png"}, err
	}
	data.Reset()
	// At this quality even noise of the greatest size fits.
	err := jpeg.Encode(&data, img, &jpeg.Options{Quality: 60})
	return &sdk.ImageContent{Data: data.Bytes(), MIMEType: "image/jpeg"}, err
}
