// Package ocr reads the text in a picture, and says how sure it is of each character.
//
// Lines are found from their edges (seeds.go) and by PP-OCR's detector (detect.go), and its recognizers
// name their letters (recognize.go). The models run in a browser context of their own (models.go). Left
// to themselves they drop signs and accents, and take O for 0 among digits, with full confidence. So each
// line's ink is cut out (strip.go) and shared among its letters (cells.go), and a character is only
// sure if its own ink bears it out (identify.go).
package ocr

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	"math"
	"slices"
	"time"
	"unicode"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/ocr/glyphs"
	"browserproof/internal/leaf/ocrfiles"
)

const closeTimeout = 3 * time.Second

// Name says which models read, for the evidence. Its digest is of those of their files, one a line.
func Name() string {
	digest := sha256.New()
	for _, file := range ocrfiles.All {
		fmt.Fprintln(digest, file.SHA256)
	}
	fmt.Fprintf(digest, "%x\n", glyphs.Digest())
	return fmt.Sprintf("PP-OCRv4 sha256:%x", digest.Sum(nil))
}

// A Reader reads pictures. One goroutine uses it at a time.
type Reader struct {
	models *models
	// sheets are the latest that were read, oldest first.
	sheets []*Sheet
}

// rememberedSheets is enough for the assertions of one look, and the next look, to share their work.
const rememberedSheets = 8

// Open loads the files in dir into a new context of a browser. The caller must close the result.
func Open(ctx context.Context, browser engine.Browser, dir string) (*Reader, error) {
	m, err := openModels(ctx, browser, dir)
	if err != nil {
		return nil, err
	}
	return &Reader{models: m}, nil
}

// Close drops the reader's context.
func (r *Reader) Close(ctx context.Context) { r.models.close(ctx) }

// Knows reports whether a character can be read at all.
func (r *Reader) Knows(char rune) bool {
	if unicode.Is(unicode.Han, char) {
		return slices.Contains(r.models.general.alphabet, char)
	}
	return char == ' ' || slices.Contains(glyphs.Alphabet, PlainSign(char))
}

// The two readings of a line differ in model, in size, and in whether they see what is around it.
var firstFraming, secondFraming = framing{rows: 27, stretch: 1}, framing{rows: 23, stretch: 1.25}

// maxMarks is how many seeds of about one character are read. A picture with more is a scatter plot.
const maxMarks = 60

// A Sheet is a picture, and the lines that have been found in it so far. They have been read only once; see [Reader.Confirm].
type Sheet struct {
	Lines []*Line

	img *image.RGBA
	// scale is the number of the picture's pixels to a CSS pixel.
	scale float64
	// detected is true once the detector has been over it.
	detected bool
}

// ReadPlain reads the text of a picture that stands on a plain background.
func (r *Reader) ReadPlain(ctx context.Context, img *image.RGBA, scale float64) (*Sheet, error) {
	sheet := &Sheet{img: image.NewRGBA(img.Rect), scale: max(1, scale)}
	draw.Draw(sheet.img, img.Rect, img, img.Rect.Min, draw.Src)
	if at := slices.IndexFunc(r.sheets, sheet.isOfSamePixels); at >= 0 {
		return r.sheets[at], nil
	}
	if err := r.readSeeds(ctx, sheet); err != nil {
		return nil, err
	}
	r.sheets = append(r.sheets[max(0, len(r.sheets)+1-rememberedSheets):], sheet)
	return sheet, nil
}

func (s *Sheet) isOfSamePixels(other *Sheet) bool {
	return s.img.Rect == other.img.Rect && s.scale == other.scale && bytes.Equal(s.img.Pix, other.img.Pix)
}

func (r *Reader) readSeeds(ctx context.Context, sheet *Sheet) error {
	img, marks := sheet.img, 0
	seeds := slices.DeleteFunc(seedsIn(img, sheet.scale), func(s *seed) bool { return !isPlain(img, s.roomy()) })
	for queue := slices.Clone(seeds); len(queue) > 0; queue = queue[1:] {
		b := queue[0].roomy()
		if sheet.hasRead(b) {
			continue
		}
		if b.length < 1.3*b.height {
			if marks++; marks > maxMarks {
				sheet.add([]*Line{unreadLine(b)})
				continue
			}
		}
		lines, err := r.readBox(ctx, img, b)
		if err != nil {
			return err
		}
		if sheet.add(lines); !isMostlySure(lines...) {
			queue = append(queue, queue[0].parts...)
		}
	}
	// What has the look of a word and gave no line must not pass for absent.
	for _, s := range seeds {
		if unread := (1 - s.shareIn(sheet.holds)) * float64(len(s.points)); s.length > 1.5*s.height && unread > 0.36*s.length*s.height {
			sheet.Lines = append(sheet.Lines, unreadLine(s.box))
		}
	}
	return nil
}

func (s *Sheet) holds(p point) bool {
	return slices.ContainsFunc(s.Lines, func(l *Line) bool { return l.place.grown(0.3 * l.place.height).holds(p) })
}

// ReadRest adds to a sheet what only the detector finds: large text, and text on a photograph.
func (r *Reader) ReadRest(ctx context.Context, sheet *Sheet) error {
	if sheet.detected {
		return nil
	}
	boxes, err := r.models.detect(ctx, sheet.img, sheet.scale)
	for i := 0; err == nil && i < len(boxes); i++ {
		if b := boxes[i]; b.height > lowestSeed*sheet.scale && !sheet.hasRead(b) {
			var lines []*Line
			if lines, err = r.readBox(ctx, sheet.img, b); lines == nil && b.length > 2*b.height {
				lines = []*Line{unreadLine(b)}
			}
			sheet.add(lines)
		}
	}
	sheet.detected = err == nil
	return err
}

func (s *Sheet) hasRead(b box) bool {
	return slices.ContainsFunc(s.Lines, func(l *Line) bool { return l.covers(b) && isMostlySure(l) })
}

// add keeps each line, unless the same ink has been read as well already. Two uncertain readings are both kept, since either may be right.
func (s *Sheet) add(lines []*Line) {
	for _, l := range lines {
		others := slices.DeleteFunc(slices.Clone(s.Lines), l.overlaps)
		rivals := slices.DeleteFunc(slices.Clone(s.Lines), func(other *Line) bool { return slices.Contains(others, other) })
		switch {
		case max(l.place.length, l.place.height) < lowestSeed*s.scale: // a speck
		case isMostlySure(l) && merit(l) > merit(rivals...):
			s.Lines = append(others, l)
		case len(rivals) == 0, !isMostlySure(l) && !isMostlySure(rivals...):
			s.Lines = append(s.Lines, l)
		}
	}
}

// readBox reads a box in each direction that its text may have, until one gives a clear reading.
func (r *Reader) readBox(ctx context.Context, img *image.RGBA, b box) (best []*Line, err error) {
	var rival []*Line
	for _, turned := range directions(straightened(img, b)) {
		// Upright text may run either way, and 86 upside down is 98, so that is read both ways.
		if sure, all := tally(best...); isMostlySure(best...) && (b.angle == 0 || sure == all) && !isUpright(b.angle) {
			break
		}
		s := cutStrip(img, turned)
		if s == nil {
			continue
		}
		letters, err := r.models.recognize(ctx, r.models.general, s, s.alone(), firstFraming)
		if err != nil {
			return nil, err
		}
		lines := s.lines(letters)
		for _, l := range lines {
			// On its side, almost any mark is like some one character.
			if turned.angle != 0 && len(l.Chars) == 1 {
				l.strip, l.Chars = nil, Doubted(l.Chars, func(Char) bool { return true })
			}
		}
		if best == nil || merit(lines...) > merit(best...) {
			best, rival = lines, best
		} else if rival == nil || merit(lines...) > merit(rival...) {
			rival = lines
		}
	}
	if isUpright(b.angle) && rival != nil && merit(rival...) == merit(best...) && rival[0].Text() != best[0].Text() {
		best = append(best, rival...)
		for _, l := range best {
			l.strip, l.Chars = nil, Doubted(l.Chars, func(Char) bool { return true })
		}
	}
	return best, nil
}

func isUpright(angle float64) bool { return math.Abs(angle) > degrees(75) }

// directions returns a box as it was found, and then turned in the other ways that its shape allows.
func directions(b box) []box {
	all := []box{b}
	if usual := degrees(15) * math.Round(b.angle/degrees(15)); isUpright(b.angle) {
		all = append(all, box{b.centre, b.angle + math.Pi, b.length, b.height})
	} else if b.angle != 0 {
		// Tails and capitals tilt a short word's box, and charts mostly turn their labels by a round angle.
		for _, angle := range []float64{usual, usual + math.Copysign(degrees(15), b.angle-usual)} {
			all = append(all, box{b.centre, angle, b.length, b.height})
		}
	}
	switch {
	case b.length > 1.9*b.height:
	case b.angle != 0:
		// One character is taller than it is wide, and a 7 leans.
		all = append([]box{boxAround(b.corners(), 0)}, all...)
	case b.height < 1.3*b.length:
		for _, angle := range []float64{-45, 45, -90} {
			all = append(all, box{b.centre, degrees(angle), max(b.length, b.height), 0.8 * min(b.length, b.height)})
		}
	}
	return all
}

// Confirm reads a line again with another model and at another size. Only what both readings bear out stays sure.
func (r *Reader) Confirm(ctx context.Context, l *Line) error {
	if l.strip == nil {
		return nil
	}
	recognizers := []recognizer{r.models.english, r.models.general}
	isOfOtherScript := func(c Char) bool {
		return !slices.Contains(glyphs.Alphabet, c.Rune) && c.Rune != ' ' && c.Rune != Unknown
	}
	if slices.ContainsFunc(l.Chars, isOfOtherScript) {
		recognizers = recognizers[1:]
	}
	var cells []cell
	// The English recognizer may leave ink unread, or read what has none. Then it says nothing either way.
	for _, by := range recognizers {
		letters, err := r.models.recognize(ctx, by, l.strip, l.strip.withSurroundings(), secondFraming)
		if err != nil {
			return err
		}
		if cells = l.strip.cells(letters); !slices.ContainsFunc(cells, func(c cell) bool { return c.r == 0 || c.Empty() }) {
			break
		}
	}
	l.compareWith(cells)
	return nil
}

// Shows reports whether a later picture of the same place still has a line.
func (r *Reader) Shows(ctx context.Context, img *image.RGBA, l *Line) (bool, error) {
	again, err := r.readBox(ctx, img, l.place.grown(0.35*l.place.height))
	for i := 0; err == nil && i < len(again); i++ {
		if err = r.Confirm(ctx, again[i]); again[i].Text() == l.Text() {
			return true, err
		}
	}
	return false, err
}
