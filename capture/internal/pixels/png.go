package pixels

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"image/png"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"
)

// Chromium stores a screenshot as 8-bit RGB, each row as its difference from the
// row above. On a page most rows equal the one above, so in that form they cost a
// copy. A proof reads and writes so many that image/png would be most of its work.

const (
	signature = "\x89PNG\r\n\x1a\n"
	// plainRGB ends a header: 8 bits, RGB, not interlaced.
	plainRGB = "\x08\x02\x00\x00\x00"
	filterUp = 2
)

// Size returns a screenshot's width and height without decoding it.
func Size(data []byte) (image.Point, error) {
	config, err := png.DecodeConfig(bytes.NewReader(data))
	return image.Pt(config.Width, config.Height), err
}

// Decode reads a screenshot. What is transparent in it comes out white, as in a window.
func Decode(data []byte) (*image.RGBA, error) {
	size, err := Size(data)
	if err != nil {
		return nil, err
	}
	rgba := image.NewRGBA(image.Rectangle{Max: size})
	if readDifferences(data, rgba) {
		return rgba, nil
	}
	img, err := png.Decode(bytes.NewReader(data)) // other versions of Chromium write other forms
	if err != nil {
		return nil, err
	}
	draw.Draw(rgba, rgba.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(rgba, rgba.Rect, img, image.Point{}, draw.Over)
	return rgba, nil
}

// readDifferences fills img, and reports whether data is of that form.
func readDifferences(data []byte, img *image.RGBA) bool {
	stream := make([]byte, 0, len(data))
	for rest := data[len(signature):]; len(rest) >= 12; {
		end := 8 + int(binary.BigEndian.Uint32(rest))
		if end+4 > len(rest) {
			return false
		}
		switch kind, body := string(rest[4:8]), rest[8:end]; {
		case kind == "IDAT":
			stream = append(stream, body...)
		case kind == "tRNS", kind == "IHDR" && !bytes.HasSuffix(body, []byte(plainRGB)):
			return false
		}
		rest = rest[end+4:]
	}
	rows := flate.NewReader(bytes.NewReader(stream[min(2, len(stream)):])) // past zlib's header
	row, unchanged := newRow(img), newRow(img)
	above := bytes.Repeat([]byte{0, 0, 0, 255}, img.Rect.Dx())
	for pix := range slices.Chunk(img.Pix, img.Stride) {
		if _, err := io.ReadFull(rows, row); err != nil || row[0] != filterUp {
			return false
		}
		copy(pix, above)
		if above = pix; bytes.Equal(row, unchanged) {
			continue
		}
		for from := row[1:]; len(from) >= 3 && len(pix) >= 4; from, pix = from[3:], pix[4:] {
			pix[0], pix[1], pix[2] = pix[0]+from[0], pix[1]+from[1], pix[2]+from[2]
		}
	}
	return true
}

func newRow(img *image.RGBA) []byte {
	row := make([]byte, 1+3*img.Rect.Dx())
	row[0] = filterUp
	return row
}

var compressors = sync.Pool{New: func() any {
	w, _ := zlib.NewWriterLevel(nil, 2)
	return w
}}

// Encode writes an opaque picture as PNG.
func Encode(img *image.RGBA) []byte {
	e := NewEncoder(img.Rect.Dx())
	e.Add(img)
	return e.Finish()
}

// An Encoder writes a PNG one band of rows at a time, so that a tall picture need never be in memory whole.
type Encoder struct {
	stream bytes.Buffer
	rows   *zlib.Writer
	// above is the latest row's pixels.
	above  []byte
	height int
}

// NewEncoder starts a picture of a width.
func NewEncoder(width int) *Encoder {
	e := &Encoder{rows: compressors.Get().(*zlib.Writer), above: make([]byte, 4*width)}
	e.rows.Reset(&e.stream)
	return e
}

// Add writes the next rows.
func (e *Encoder) Add(img *image.RGBA) {
	row, unchanged, above := newRow(img), newRow(img), e.above
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		pix, written := img.Pix[img.PixOffset(img.Rect.Min.X, y):][:len(above)], unchanged
		if !bytes.Equal(pix, above) {
			for to, a, b := row[1:], pix, above; len(to) >= 3 && len(a) >= 4 && len(b) >= 4; to, a, b = to[3:], a[4:], b[4:] {
				to[0], to[1], to[2] = a[0]-b[0], a[1]-b[1], a[2]-b[2]
			}
			written, above = row, pix
		}
		_, _ = e.rows.Write(written) // a buffer takes everything
	}
	copy(e.above, above)
	e.height += img.Rect.Dy()
}

// Finish returns the file.
func (e *Encoder) Finish() []byte {
	_ = e.rows.Close()
	compressors.Put(e.rows)
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(e.above)/4)), uint32(e.height))
	file := appendChunk([]byte(signature), "IHDR", append(size, plainRGB...))
	return appendChunk(appendChunk(file, "IDAT", e.stream.Bytes()), "IEND", nil)
}

func appendChunk(file []byte, kind string, body []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(body)))
	start := len(file)
	file = append(append(file, kind...), body...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
