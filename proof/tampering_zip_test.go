package proof

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"browserproof/internal/leaf/limits"
	"browserproof/proof/internal/layout"
)

func packedFiles(t *testing.T, files fstest.MapFS) string {
	dir := t.TempDir()
	noError(os.CopyFS(dir, files))
	return string(packed(dir))
}

func emptyEntries(count int, name string) (headers []zip.FileHeader) {
	for i := range count {
		headers = append(headers, zip.FileHeader{Name: fmt.Sprintf(name, i)})
	}
	return headers
}

// asZip64 ends a zip that has no comment as the tools do that always write Zip64.
func asZip64(data string) string {
	body, end, le := data[:len(data)-22], []byte(data[len(data)-22:]), binary.LittleEndian
	count, size, offset := uint64(le.Uint16(end[10:])), uint64(le.Uint32(end[12:])), uint64(le.Uint32(end[16:]))
	record := must(binary.Append([]byte("PK\x06\x06"), le, []uint64{44, 45<<16 | 45}))
	record = must(binary.Append(append(record, 0, 0, 0, 0), le, []uint64{count, count, size, offset}))
	locator := le.AppendUint32(le.AppendUint64([]byte("PK\x06\x07\x00\x00\x00\x00"), uint64(len(body))), 1)
	copy(end[8:20], bytes.Repeat([]byte{0xff}, 12))
	return body + string(slices.Concat(record, locator, end))
}

func remadeZips(t *testing.T) (cases []tampering) {
	files := smallProof("a")
	plain := zipOf(files, strings.Clone)
	for maker, data := range map[string]string{
		"pack": packedFiles(t, files),
		"Finder": zipOf(files, func(s string) string { return "my proof/" + s },
			zip.FileHeader{Name: "my proof/"}, zip.FileHeader{Name: "my proof/.DS_Store"}, zip.FileHeader{Name: "__MACOSX/"}, zip.FileHeader{Name: "__MACOSX/my proof/._final.png"}),
		"Explorer":               zipOf(files, func(s string) string { return "Pr\x81fung\\" + strings.ReplaceAll(s, "/", `\`) }, zip.FileHeader{Name: "Pr\x81fung\\pictures\\"}),
		"tar":                    zipOf(files, func(s string) string { return "./" + s }, zip.FileHeader{Name: "./"}),
		"two folders deep":       zipOf(files, func(s string) string { return "ci/Prüfung/" + s }),
		"Zip64":                  asZip64(plain),
		"a comment":              plain[:len(plain)-2] + "\x02\x00hi",
		"a program in the front": "#!/bin/sh\n" + plain,
	} {
		cases = append(cases, tampering{name: maker, zip: data, want: aPass})
	}
	apart := zipOf(files, strings.Clone, zip.FileHeader{Name: "ss"}, zip.FileHeader{Name: "ß"})
	return append(cases, tampering{name: "names that stay apart", zip: apart, want: aPass, unsigned: []string{"ss", "ß"}})
}

func unsafeZips(t *testing.T) (cases []tampering) {
	files := smallProof("a")
	link, folder := zip.FileHeader{Name: "link"}, zip.FileHeader{Name: "folder", UncompressedSize64: 1}
	link.SetMode(fs.ModeSymlink)
	folder.SetMode(fs.ModeDir)
	stored := packedFiles(t, files)
	// The first entry's local header is at the very start.
	local := func(offset int) string { return string(flipped([]byte(stored), offset, 1)) }
	zips := map[string]string{
		"empty":                  "",
		"cut short":              zipOf(files, strings.Clone)[:500],
		"composed and not":       zipOf(files, strings.Clone, zip.FileHeader{Name: "\u00e9"}, zip.FileHeader{Name: "E\u0301"}),
		"two code pages":         zipOf(files, strings.Clone, zip.FileHeader{Name: "\x81"}, zip.FileHeader{Name: "Ü"}),
		"too many entries":       zipOf(files, strings.Clone, emptyEntries(limits.ZipEntries, "%d")...),
		"too many folders":       zipOf(files, strings.Clone, emptyEntries(limits.ZipEntries/400+1, "%d"+strings.Repeat("/a", 400))...),
		"no local header":        local(0),
		"locally encrypted":      local(6),
		"another local method":   local(8),
		"another local name":     local(30),
		"a longer local name":    local(27),
		"a report in disguise":   strings.Replace(zipOf(files, strings.Clone, zip.FileHeader{Name: "._aaaa.html"}), "._aaaa.html", layout.HTMLFile, 1),
		"another local checksum": string(flipped(must(os.ReadFile("testdata/format1/passed.zip")), 14, 1)),
		"another local size":     string(flipped(must(os.ReadFile("testdata/format1/passed.zip")), 18, 1)),
	}
	for _, extra := range []zip.FileHeader{
		{Name: "../a"}, {Name: `a\..\..\b`}, {Name: "/a"}, {Name: "C:a"}, {Name: "../"}, {Name: "a\x00"}, {Name: "a//b"}, link, folder,
		{Name: "report.html"}, {Name: "REPORT.html"}, {Name: "report.html. "}, {Name: "report.html::$DATA"}, {Name: "report.jſon"}, {Name: "./report.html"}, {Name: "pictures"}, {Name: "Final.png/a"},
		{Name: "huge", UncompressedSize64: 1 << 30}, {Name: "encrypted", Flags: 1}, {Name: strings.Repeat("a/", 600) + "a"},
	} {
		zips[extra.Name] = zipOf(files, strings.Clone, extra)
	}
	for name, data := range zips {
		cases = append(cases, tampering{name: name, zip: data, want: "zip"})
	}
	// This bomb says that it is small, so it shows only when it is expanded.
	bomb := []byte(zipOf(with(files, "final.png", make([]byte, 80<<20)), strings.Clone))
	binary.LittleEndian.PutUint32(bomb[bytes.Index(bomb, []byte("PK\x01\x02"))+24:], 10)
	return append(cases, tampering{name: "a bomb that hides its size", zip: string(bomb), want: "unreadable"})
}

// changedZipBytes changes each byte of the first entry's records, and of the zip's end. Some of them mean nothing.
func changedZipBytes(t *testing.T) (cases []tampering) {
	files := smallProof("a")
	for _, data := range []string{packedFiles(t, files), asZip64(zipOf(files, strings.Clone))} {
		second, directory, end := strings.Index(data[1:], "PK\x03\x04"), strings.Index(data, "PK\x01\x02"), strings.LastIndex(data, layout.ReportFile)+len(layout.ReportFile)
		for i := range len(data) {
			if i <= second || directory <= i && i < directory+46 || i >= end {
				cases = append(cases, tampering{name: fmt.Sprintf("byte %d of %d", i, len(data)), zip: string(flipped([]byte(data), i, 1)), want: whatever})
			}
		}
	}
	return cases
}
