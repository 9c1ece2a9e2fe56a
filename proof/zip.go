package proof

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"browserproof/internal/leaf/limits"
)

// errZip marks a zip that is damaged, or unsafe to unpack.
var errZip = errors.New("the zip is refused")

// readZip returns the folder that a zip holds. It judges the zip by its
// directory alone, and expands nothing.
func readZip(file io.ReaderAt, size int64) (fs.FS, error) {
	if size > limits.ZipBytes {
		return nil, fmt.Errorf("%w: it is larger than %d GiB", errZip, limits.ZipBytes>>30)
	}
	listing := &listingReader{ReaderAt: file}
	archive, err := zip.NewReader(listing, size)
	if listing.done = true; listing.read > limits.ZipListBytes {
		return nil, fmt.Errorf("%w: its list of entries is larger than %d MiB", errZip, limits.ZipListBytes>>20)
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("%w: it is damaged or cut short (%w)\nget a new copy", errZip, err)
	}
	if err = checkExpansion(archive.File, size); err == nil {
		archive.File, err = plainEntries(archive.File)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errZip, err)
	}
	// Finder and Explorer put the folder itself in the zip.
	var folder fs.FS = archive
	for {
		top, err := fs.ReadDir(folder, ".")
		if err != nil || len(top) != 1 || !top[0].IsDir() {
			return folder, err
		}
		if folder, err = fs.Sub(folder, top[0].Name()); err != nil {
			return nil, err
		}
	}
}

// A listingReader stops archive/zip, which holds all entries in memory before any can be counted.
type listingReader struct {
	io.ReaderAt
	read int
	done bool
}

func (r *listingReader) ReadAt(p []byte, offset int64) (int, error) {
	if !r.done {
		if r.read += len(p); r.read > limits.ZipListBytes {
			return 0, errZip
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// checkExpansion can rely on the stated sizes: reading past one is an error.
func checkExpansion(entries []*zip.File, size int64) error {
	if len(entries) > limits.ZipEntries {
		return fmt.Errorf("it has more than %d entries", limits.ZipEntries)
	}
	allowed := min(limits.ZipBytes, max(limits.ZipSmallBytes, uint64(max(size, 0))*limits.ZipExpansion))
	left := allowed
	for _, entry := range entries {
		if entry.UncompressedSize64 > left {
			return fmt.Errorf("it would expand to more than %d MiB\nif it is a real proof, make the zip with browserproof pack", allowed>>20)
		}
		left -= entry.UncompressedSize64
	}
	return nil
}

var drive = regexp.MustCompile(`^[A-Za-z]:`)

// plainEntries returns the files that matter, under names with forward slashes.
func plainEntries(entries []*zip.File) ([]*zip.File, error) {
	var files []*zip.File
	taken := map[string]bool{}
	for _, entry := range entries {
		name, isDir := entryName(entry.Name)
		switch {
		case len(name) > limits.ZipNameBytes:
			return nil, fmt.Errorf("it has a name longer than %d bytes", limits.ZipNameBytes)
		case isDir && name == "":
		case !fs.ValidPath(name) || name == "." || drive.MatchString(name) || strings.Contains(name, "\x00"):
			return nil, fmt.Errorf("%q is not a path inside the folder", entry.Name)
		case entry.Mode().Type()&^fs.ModeDir != 0:
			return nil, fmt.Errorf("%q is a link or a device, and not a plain file", name)
		case entry.Flags&1 != 0:
			return nil, errors.New("it is encrypted\nunpack it, and verify the folder")
		case isDir, entry.Mode().IsDir() && entry.UncompressedSize64 == 0, isLitter(name):
		case entry.Mode().IsDir(), taken[unpackedName(name)]:
			return nil, repeated(name)
		default:
			entry.Name, taken[unpackedName(name)] = name, true
			files = append(files, entry)
		}
	}
	return files, checkFolders(files, taken)
}

func checkFolders(files []*zip.File, taken map[string]bool) error {
	folders := map[string]bool{}
	for _, file := range files {
		for dir := path.Dir(file.Name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			if folders[dir] = true; len(folders) > limits.ZipEntries {
				return fmt.Errorf("it has more than %d folders", limits.ZipEntries)
			}
		}
		name := unpackedName(file.Name)
		for end, c := range name {
			if c == '/' && taken[name[:end]] {
				return repeated(name[:end])
			}
		}
	}
	return nil
}

func repeated(name string) error {
	return fmt.Errorf("%q stands for two things, so what is unpacked may not be what was checked", name)
}

// entryName reads a name as Windows writes it too: with backslashes, and in the format's old code page.
func entryName(name string) (_ string, isDir bool) {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte has a character.
	}
	name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")
	return strings.TrimSuffix(name, "/"), name == "" || strings.HasSuffix(name, "/")
}

// ignoredEnding is what Windows drops from the end of each part of a path.
var ignoredEnding = regexp.MustCompile(`[. ]*(?:::\$data)?(/|$)`)

// unpackedName is the same for any two names that are one file on macOS or Windows.
func unpackedName(name string) string {
	return ignoredEnding.ReplaceAllString(strings.ToLower(strings.ToUpper(norm.NFC.String(name))), "$1")
}

// isLitter reports whether a file is one that Finder or Explorer leaves unasked.
func isLitter(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || base == "Thumbs.db" || base == "desktop.ini" || strings.HasPrefix(base, "._")
}
