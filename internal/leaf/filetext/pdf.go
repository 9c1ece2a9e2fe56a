package filetext

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"

	"browserproof/internal/leaf/limits"
)

// The library parses the file. Its own extraction of text leaves out forms, and knows neither the widths
// of composite fonts, which tell where words end, nor when it has missed something. So that part is ours.

// maxNesting bounds the tree of pages, and forms inside forms.
const maxNesting = 32

const damaged = "it is a PDF that is damaged, or of a kind that cannot be read"

var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st")

func readPDF(data []byte) reading {
	file, err := open(data)
	switch {
	case err != nil && bytes.Contains(data, []byte("/Encrypt")):
		return reading{Unread: "it is an encrypted PDF"}
	case err != nil:
		return reading{Unread: damaged}
	}
	e := &extractor{fonts: map[string]*font{}}
	e.guarded(func() { e.readPages(file.Trailer().Key("Root").Key("Pages"), pdf.Value{}, 0) })
	text := strings.TrimSpace(ligatures.Replace(e.text.String()))
	if text == "" {
		e.miss("it is a PDF with no text, as a scan is")
	}
	return reading{Text: text, Unread: e.unread, LaidOut: true}
}

// open is as lenient as viewers are about the version, and about what stands before the file's start or after its end.
func open(data []byte) (*pdf.Reader, error) {
	data = data[max(0, bytes.Index(data, []byte("%PDF-"))):]
	if end := bytes.LastIndex(data, []byte("%%EOF")); end > 0 {
		data = data[:end+len("%%EOF")]
	}
	copy(data, "%PDF-1.7\n")
	return pdf.NewReader(bytes.NewReader(data), int64(len(data)))
}

// An extractor collects text in the order in which it is drawn.
type extractor struct {
	text   strings.Builder
	unread string
	fonts  map[string]*font
	// pen is where on the page the latest letter ended.
	penX, penY float64
	// hasImage is true if the current page draws one.
	hasImage bool
}

func (e *extractor) miss(why string) { e.unread = cmp.Or(e.unread, why) }

// guarded goes on after a fault in the file, which the library reports by a panic.
func (e *extractor) guarded(read func()) {
	defer func() {
		if recover() != nil {
			e.miss(damaged)
		}
	}()
	read()
}

func (e *extractor) readPages(node, resources pdf.Value, depth int) {
	if own := node.Key("Resources"); !own.IsNull() {
		resources = own
	}
	switch kids := node.Key("Kids"); {
	case depth > maxNesting || node.Kind() != pdf.Dict:
		panic(damaged)
	case e.text.Len() > limits.FileTextBytes:
		e.miss(tooLong)
	case kids.IsNull():
		e.guarded(func() { e.readPage(node, resources) })
	default:
		for i := range kids.Len() {
			e.readPages(kids.Index(i), resources, depth+1)
		}
	}
}

func (e *extractor) readPage(page, resources pdf.Value) {
	e.text.WriteByte('\n')
	start, fresh := e.text.Len(), state{ctm: identity, stretch: 1}
	if e.hasImage = false; !page.Key("Contents").IsNull() {
		e.draw(page.Key("Contents"), resources, fresh, 0)
	}
	// What is filled into a form, or stamped on the page, is drawn by an annotation.
	for i, notes := 0, page.Key("Annots"); i < notes.Len(); i++ {
		const hiddenFlag = 2
		note := notes.Index(i)
		if look := note.Key("AP").Key("N"); look.Kind() == pdf.Stream && note.Key("F").Int64()&hiddenFlag == 0 {
			e.text.WriteByte('\n')
			e.drawForm(look, resources, fresh, 0)
		} else if value := note.Key("V").Text(); value != "" {
			e.text.WriteString("\n" + value)
		}
	}
	if e.hasImage && strings.TrimSpace(e.text.String()[start:]) == "" {
		e.miss("a page of it is a picture with no text, as a scan is")
	}
}

func (e *extractor) drawForm(form, resources pdf.Value, s state, depth int) {
	if own := form.Key("Resources"); !own.IsNull() {
		resources = own
	}
	if m := form.Key("Matrix"); m.Len() == 6 {
		s.ctm = matrixOf(m.Index).times(s.ctm)
	}
	e.draw(form, resources, s, depth+1)
}

func (e *extractor) draw(content, resources pdf.Value, s state, depth int) {
	if depth > maxNesting {
		panic(damaged)
	}
	p := &painter{extractor: e, state: s, resources: resources, depth: depth, named: map[string]*font{}}
	pdf.Interpret(content, func(stack *pdf.Stack, operator string) {
		operands := make([]pdf.Value, max(6, stack.Len()))
		for i := stack.Len() - 1; i >= 0; i-- {
			operands[i] = stack.Pop()
		}
		p.doGraphics(operator, operands)
		p.doText(operator, operands)
	})
}

// A matrix is a transformation, in the order in which PDF writes its six numbers.
type matrix [6]float64

var identity = shift(0, 0)

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func matrixOf(at func(int) pdf.Value) (m matrix) {
	for i := range m {
		m[i] = at(i).Float64()
	}
	return m
}

func (m matrix) times(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

// state is the part of PDF's graphics state that places text.
type state struct {
	ctm                                            matrix
	font                                           *font
	size, leading, letterSpace, wordSpace, stretch float64
}

// A painter follows one content stream.
type painter struct {
	*extractor
	state
	saved     []state
	resources pdf.Value
	named     map[string]*font
	depth     int
	// at is the text matrix, and line is what that was at the start of the line.
	at, line matrix
	// actual stands for the glyphs of the marked content that is open, and marks counts those open inside it.
	actual *string
	marks  int
}

func (p *painter) doGraphics(operator string, operands []pdf.Value) {
	switch operator {
	case "q":
		p.saved = append(p.saved, p.state)
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.state, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.ctm = matrixOf(func(i int) pdf.Value { return operands[i] }).times(p.ctm)
	case "Do":
		if object := p.resources.Key("XObject").Key(operands[0].Name()); object.Key("Subtype").Name() == "Form" {
			p.drawForm(object, p.resources, p.state, p.depth)
		} else {
			p.hasImage = true
		}
	case "ID": // the parser takes the image's bytes for operators, and may lose text among them
		p.miss("it has an inline image, past which text may be missed")
	case "BMC", "BDC":
		if text := operands[1].Key("ActualText"); p.actual == nil && text.Kind() == pdf.String {
			p.actual, p.marks = new(text.Text()), 0
		}
		p.marks++
	case "EMC":
		if p.marks--; p.marks == 0 {
			p.actual = nil
		}
	}
}

func (p *painter) doText(operator string, operands []pdf.Value) {
	first, second := operands[0].Float64(), operands[1].Float64()
	switch operator {
	case "BT":
		p.at, p.line = identity, identity
	case "Tm":
		p.line = matrixOf(func(i int) pdf.Value { return operands[i] })
		p.at = p.line
	case "Tf":
		p.font, p.size = p.fontNamed(operands[0].Name()), second
	case "Tc":
		p.letterSpace = first
	case "Tw":
		p.wordSpace = first
	case "Tz":
		p.stretch = first / 100
	case "TL":
		p.leading = first
	case "TD":
		p.leading = -second
		p.newLine(first, second)
	case "Td":
		p.newLine(first, second)
	case "T*":
		p.newLine(0, -p.leading)
	case `"`:
		p.wordSpace, p.letterSpace = first, second
		p.doText("'", operands[2:])
	case "'":
		p.newLine(0, -p.leading)
		p.show(operands[0])
	case "Tj":
		p.show(operands[0])
	case "TJ":
		for i := range operands[0].Len() {
			p.show(operands[0].Index(i))
		}
	}
}

func (p *painter) fontNamed(name string) *font {
	if p.named[name] == nil {
		dictionary := p.resources.Key("Font").Key(name)
		key := dictionary.String()
		if p.fonts[key] == nil {
			p.fonts[key] = newFont(dictionary)
		}
		p.named[name] = p.fonts[key]
	}
	return p.named[name]
}

func (p *painter) newLine(x, y float64) {
	p.line = shift(x, y).times(p.line)
	p.at = p.line
}

func (p *painter) advance(by float64) { p.at = shift(by*p.stretch, 0).times(p.at) }

// show draws a string, or moves back by a number of thousandths of the font's size.
func (p *painter) show(operand pdf.Value) {
	p.advance(-operand.Float64() / 1000 * p.size)
	if operand.RawString() == "" {
		return
	}
	p.separate()
	for code := range p.font.codes(operand.RawString()) {
		letters, known := p.font.letters(code)
		if p.actual != nil {
			letters, *p.actual = *p.actual, ""
		} else if !known {
			p.miss("a font in it does not say which letters it draws")
		}
		p.text.WriteString(letters)
		if p.advance(p.font.width(code)*p.size + p.letterSpace); code == ' ' && !p.font.composite {
			p.advance(p.wordSpace)
		}
	}
	end := p.at.times(p.ctm)
	p.penX, p.penY = end[4], end[5]
}

// separate writes the space or the line break that a reader sees between the latest letter and the next.
func (p *painter) separate() {
	m := p.at.times(p.ctm)
	dx, dy, scale := m[4]-p.penX, m[5]-p.penY, math.Hypot(m[0], m[1])
	// Both distances are in ems, along the line and across it.
	em := scale * scale * math.Abs(p.size)
	along, across := (dx*m[0]+dy*m[1])/em, (dy*m[0]-dx*m[1])/em
	switch {
	case math.Abs(across) > 0.6:
		p.text.WriteByte('\n')
	case along > 0.15 || along < -1:
		p.text.WriteByte(' ')
	}
}
