package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestManualKeepsTextAsText(t *testing.T) {
	page := parseHelp(`It reads
.agileflow and 'C:\new', or café.

Usage:
  browserproof key [flags]

Examples:
  browserproof key --new ~/ci.pem

Available Commands:
  a-very-long-name Rotate it
  help             Help about any command

Flags:
  -o, --out FOLDER   the FOLDER,
                     if any
      --new          make one

Use "browserproof key [command] --help" for more information about a command.
`).manual("browserproof-key", "Show a key", "1.2.3", time.Unix(0, 0).UTC())
	wantParts(t, page,
		`browserproof\-key \- Show a key`,
		"\n"+`\&.agileflow and \(aqC:\enew\(aq, or caf\[u00E9].`,
		".nf\nbrowserproof key \\-\\-new \\(ti/ci.pem\n.fi",
		"\\fB\\-o, \\-\\-out FOLDER\\fR\nthe FOLDER, if any\n.TP\n\\fB\\-\\-new\\fR\nmake one\n.SH",
		"name(1)\\fR\nRotate it\n.SH OPTIONS")
}

func TestNotices(t *testing.T) {
	dir := t.TempDir()
	must(t, tree{
		"LICENSE": {data: []byte("above the modules")}, "a/LICENSE.md": {data: []byte("own terms")}, "a/NOTICE": {data: []byte("a notice")},
		"a/license.go": {data: []byte("code")}, "a/copied/COPYING": {data: []byte("other terms")}, "a/unused/LICENSE": {data: []byte("not linked")},
		"b/NOTICE": {},
	}.write(dir))
	a, b := &module{Path: "a", Version: "v1", Dir: filepath.Join(dir, "a")}, &module{Path: "b", Version: "v2", Dir: filepath.Join(dir, "b")}
	notices, err := noticesOf([]linkedPackage{{a.Dir, a}, {filepath.Join(a.Dir, "copied"), a}})
	must(t, err)
	wantParts(t, string(notices), "a v1: LICENSE.md", "own terms", "a notice", "a v1: copied/COPYING", "other terms")
	if count := bytes.Count(notices, []byte("a v1: ")); count != 3 {
		t.Errorf("there are %d files, want 3:\n%s", count, notices)
	}
	if _, err := noticesOf([]linkedPackage{{b.Dir, b}}); err == nil {
		t.Error("a module without a licence was shipped")
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	windows := platform{"windows", "amd64"}
	r := &release{version: "1.2.3", date: time.Unix(1e9, 0).UTC(), builds: map[platform]*build{
		windows: {binary: file{[]byte("MZ"), true}, licences: tree{"LICENSE": {}, thirdPartyFile: {}}},
	}}
	const name = "browserproof-1.2.3-windows-amd64"
	first, second := tree{}, tree{}
	must(t, r.addArchive(first, windows))
	must(t, r.addArchive(second, windows))
	data := first[name+".zip"].data
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	binary, err := fs.ReadFile(archive, name+"/browserproof.exe")
	must(t, err)
	if string(binary) != "MZ" || len(archive.File) != 3 || !archive.File[0].Modified.Equal(r.date) || !bytes.Equal(data, second[name+".zip"].data) {
		t.Errorf("the binary is %q, among %d files of %v, or the second zip differs", binary, len(archive.File), archive.File[0].Modified)
	}
}

func TestBadArgumentsAreRefusedBeforeAnyBuild(t *testing.T) {
	for want, args := range map[string][3]string{
		`"v1.2" is not a version`:     {"v1.2", "linux/amd64", "linux/amd64"},
		`"1.2.3 -w" is not a version`: {"1.2.3 -w", "linux/amd64", "linux/amd64"},
		`"macos" is not a platform`:   {"", "macos", "linux/amd64"},
		"list of platforms is empty":  {"", "linux/amd64", " "},
	} {
		if err := run(t.TempDir(), args[0], args[1], args[2]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
