package filetext

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
)

func saved(t *testing.T, content string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "download")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return New(path)
}

func containing(text string) textmatch.Pattern {
	return textmatch.Pattern{Mode: textmatch.Contains, Text: text}
}

// pdfOf returns a PDF of one page, whose content is the object 4. Further objects are numbered from 5.
func pdfOf(trailer, content string, more ...string) string {
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Contents 4 0 R/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>/G<</Subtype/Type0>>>>/XObject<</X 5 0 R>>>>>>", content,
	}, more...)
	file, table := "%PDF-2.0\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", file, table, len(objects)+1, trailer, len(file))
}

func stream(keys, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", keys, len(data), data)
}

// The samples are one page of HTML as Chromium prints it, and that file as cairo writes it anew.
func TestRealPDFs(t *testing.T) {
	const want = "Invoice 2041 Billed to Zoë O’Neil, office fivefloor Total due €1,240.50 Faint words Second page"
	for _, name := range []string{"chromium.pdf", "cairo.pdf"} {
		r := read(filepath.Join("testdata", name))
		if got := textmatch.Fold(r.Text); got != want || r.Unread != "" {
			t.Errorf("%s says %q, unread: %q", name, got, r.Unread)
		}
	}
}

func TestWhatIsRead(t *testing.T) {
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("Zoë")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Zoë")
	words := stream("", "BT /F 12 Tf [(T) 80 (otal) -300 (due)] TJ 0 -14 Td (\\2005) Tj ET")
	for name, c := range map[string]struct{ file, text, unread string }{
		"UTF-8 with a mark": {"\ufeffZoë", "Zoë", ""},
		"UTF-16 big":        {big, "Zoë", ""},
		"UTF-16 little":     {little, "Zoë", ""},
		"Latin-1":           {"Zo\xeb", "", "neither"},
		"an archive":        {"PK\x03\x04\x00\x00", "", "neither"},
		"a standard font":   {pdfOf("", words), "Total due\n€5", ""},
		"a form":            {pdfOf("", stream("", "/X Do"), stream("/Subtype/Form", "BT /F 9 Tf (Paid) Tj ET")), "Paid", ""},
		"a form in itself":  {pdfOf("", stream("", "/X Do"), stream("/Subtype/Form", "/X Do")), "", "damaged"},
		"a scan":            {pdfOf("", stream("", "/X Do"), stream("/Subtype/Image", "")), "", "scan"},
		"unknown letters":   {pdfOf("", stream("", "BT /G 9 Tf <0001> Tj ET")), "\uFFFD", "which letters"},
		"encrypted":         {pdfOf("/Encrypt<</Filter/Standard/V 5/R 6/Length 256>>", words), "", "encrypted"},
		"cut short":         {pdfOf("", words)[:200], "", "damaged"},
		"a vast table":      {"%PDF-1.5\n1 0 obj\n" + stream("/Type/XRef/Size 900000000000/W[1 1 1]", strings.Repeat("x", 99)) + "\nendobj\nstartxref\n9\n%%EOF", "", "damaged"},
	} {
		r := saved(t, c.file).read()
		if r.Text != c.text || !strings.Contains(r.Unread, c.unread) || (r.Unread == "") != (c.unread == "") {
			t.Errorf("%s: got %q, unread: %q", name, r.Text, r.Unread)
		}
	}
}

func TestExcerptsOfALongFile(t *testing.T) {
	rows := strings.Repeat("1,open\n", 5000)
	file := saved(t, rows+"2,refunded\n"+rows)
	if e := file.Search(t.Context(), containing("refunded")); !e.Cut || len(*e.Text) > 300 || !strings.Contains(*e.Text, "2,refunded") {
		t.Errorf("a match gave %+v", e)
	}
	if e := file.Search(t.Context(), containing("lost")); e.Cut || *e.Text != "" || e.Unreadable != "" {
		t.Errorf("no match gave %+v", e)
	}
	r := readPlain([]byte("first\n" + strings.Repeat("x", limits.FileTextBytes)))
	if e := r.excerpt(containing("last")); !e.Cut || e.Unreadable != tooLong || *e.Text != "first" {
		t.Errorf("a file past the limit gave %+v", e)
	}
	if e := (reading{Text: "D R A F T", LaidOut: true}).excerpt(containing("DRAFT")); e.Unreadable == "" {
		t.Errorf("spaced letters gave %+v", e)
	}
}
