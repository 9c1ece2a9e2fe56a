package filetext

import (
	"encoding/hex"
	"io"
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/ledongthuc/pdf"
)

// maxCode is the highest code of a composite font, whose codes have two bytes.
const maxCode = 0xffff

// A font says which letters its codes stand for, and how wide they are in ems.
type font struct {
	composite    bool
	mapped       map[int]string
	widths       map[int]float64
	defaultWidth float64
	// encoding is nil for a font whose codes mean nothing without a ToUnicode map.
	encoding pdf.TextEncoding
}

func newFont(v pdf.Value) *font {
	// The standard fonts come with no widths. A narrow guess errs on the side of a space.
	f := &font{composite: v.Key("Subtype").Name() == "Type0", mapped: map[int]string{}, widths: map[int]float64{}, defaultWidth: 0.4}
	if toUnicode := v.Key("ToUnicode"); toUnicode.Kind() == pdf.Stream {
		source, err := io.ReadAll(toUnicode.Reader())
		if err != nil {
			panic(err)
		}
		f.readMap(string(source))
	}
	if f.composite {
		f.readCompositeWidths(v.Key("DescendantFonts").Index(0))
		return f
	}
	unit := 0.001
	if v.Key("Subtype").Name() == "Type3" {
		unit = v.Key("FontMatrix").Index(0).Float64()
	} else if hasKnownEncoding(v) {
		f.encoding = (&pdf.Font{V: v}).Encoder()
	}
	first := int(v.Key("FirstChar").Int64())
	for i, widths := 0, v.Key("Widths"); i < widths.Len(); i++ {
		f.widths[first+i] = widths.Index(i).Float64() * unit
	}
	return f
}

// hasKnownEncoding is false for a font that is embedded with codes of its own, and for one that is missing.
func hasKnownEncoding(v pdf.Value) bool {
	return !v.Key("Encoding").IsNull() || !v.IsNull() && v.Key("ToUnicode").IsNull() && !strings.Contains(v.Key("BaseFont").Name(), "+")
}

func (f *font) readCompositeWidths(v pdf.Value) {
	if f.defaultWidth = 1; !v.Key("DW").IsNull() {
		f.defaultWidth = v.Key("DW").Float64() / 1000
	}
	// An entry is a code and a list of widths, or two codes and the width of all between them.
	for i, list := 0, v.Key("W"); i+1 < list.Len(); i += 2 {
		first, next := int(list.Index(i).Int64()), list.Index(i+1)
		for k := range next.Len() {
			f.widths[first+k] = next.Index(k).Float64() / 1000
		}
		if next.Kind() != pdf.Array {
			for code := max(0, first); code <= min(int(next.Int64()), maxCode); code++ {
				f.widths[code] = list.Index(i+2).Float64() / 1000
			}
			i++
		}
	}
}

// readMap reads a ToUnicode map, which gives letters for single codes and for ranges of them.
func (f *font) readMap(source string) {
	const text = `<([0-9A-Fa-f\s]*)>\s*`
	one, single, ranged := regexp.MustCompile(text), regexp.MustCompile(text+text), regexp.MustCompile(text+text+`(?:`+text+`|\[([^\]]*)\])`)
	for _, section := range regexp.MustCompile(`(?s)beginbf(char|range)(.*?)endbf`).FindAllStringSubmatch(source, -1) {
		if section[1] == "char" {
			for _, entry := range single.FindAllStringSubmatch(section[2], -1) {
				f.mapped[codeOf(entry[1])] = lettersOf(entry[2], 0)
			}
			continue
		}
		for _, entry := range ranged.FindAllStringSubmatch(section[2], -1) {
			first, last := codeOf(entry[1]), codeOf(entry[2])
			for i, listed := range one.FindAllStringSubmatch(entry[4], -1) {
				f.mapped[first+i] = lettersOf(listed[1], 0)
			}
			for code := first; code <= last && entry[3] != ""; code++ {
				f.mapped[code] = lettersOf(entry[3], code-first)
			}
		}
	}
}

func codeOf(digits string) (code int) {
	raw, _ := hex.DecodeString(withoutSpace(digits))
	for _, b := range raw {
		code = (code<<8 | int(b)) & maxCode
	}
	return code
}

// lettersOf decodes UTF-16 in hexadecimal, with offset added to its last unit.
func lettersOf(digits string, offset int) string {
	var units []uint16
	for digits = withoutSpace(digits); digits != ""; digits = digits[min(4, len(digits)):] {
		units = append(units, uint16(codeOf(digits[:min(4, len(digits))])))
	}
	if len(units) > 0 {
		units[len(units)-1] += uint16(offset)
	}
	return string(utf16.Decode(units))
}

func (f *font) codes(raw string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(raw); i++ {
			code := int(raw[i])
			if f.composite && i+1 < len(raw) {
				i++
				code = code<<8 | int(raw[i])
			}
			if !yield(code) {
				return
			}
		}
	}
}

func (f *font) letters(code int) (letters string, known bool) {
	letters, known = f.mapped[code]
	if !known && f.encoding != nil {
		letters, known = f.encoding.Decode(string([]byte{byte(code)})), true
		f.mapped[code] = letters
	}
	if !known || strings.ContainsFunc(letters, func(r rune) bool { return r == unicode.ReplacementChar || unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return string(unicode.ReplacementChar), false
	}
	return letters, true
}

func (f *font) width(code int) float64 {
	if width, ok := f.widths[code]; ok {
		return width
	}
	return f.defaultWidth
}
