package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"browserproof/internal/leaf/limits"
	"browserproof/proof/internal/layout"
)

// ErrZip marks a zip that is damaged, or unsafe to unpack.
var ErrZip = errors.New("the zip is refused")

// ReadZip returns the folder that a zip holds. It judges the zip by its
// directory and its local headers, and expands nothing.
func ReadZip(file io.ReaderAt, size int64) (fs.FS, error) {
	if size > limits.ZipBytes {
		return nil, fmt.Errorf("%w: it is larger than %d GiB", ErrZip, limits.ZipBytes>>30)
	}
	listing := &cappedListReader{ReaderAt: file}
	archive, err := zip.NewReader(listing, size)
	if listing.done = true; listing.read > limits.ZipListBytes {
		return nil, fmt.Errorf("%w: its list of entries is larger than %d MiB", ErrZip, limits.ZipListBytes>>20)
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("%w: it is damaged or cut short (%w)\nget a new copy", ErrZip, err)
	}
	if err = checkExpansion(archive.File, size); err == nil {
		err = checkLocalHeaders(listing, archive.File)
	}
	if err == nil {
		archive.File, err = plainEntries(archive.File)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrZip, err)
	}
	archive.RegisterDecompressor(zip.Deflate, newStrictInflater)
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

// A cappedListReader limits how much is read while a zip's list of entries is parsed.
// archive/zip loads the whole list into memory before its entries can be counted.
type cappedListReader struct {
	io.ReaderAt
	read int
	done bool
	// lastOffset is where the latest read began.
	lastOffset atomic.Int64
}

func (r *cappedListReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.lastOffset.Store(offset); !r.done {
		if r.read += len(p); r.read > limits.ZipListBytes {
			return 0, ErrZip
		}
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// checkExpansion refuses a zip that would unpack to too much. It can rely on the
// stated sizes, because archive/zip fails a read that goes past one.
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

// plainEntries returns the zip's regular files, with forward slashes in their names.
// It refuses entries that would unpack to something other than what was verified.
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
		case entry.Flags&encryptedFlag != 0:
			return nil, errors.New("it is encrypted\nunpack it, and verify the folder")
		case isDir, entry.Mode().IsDir() && entry.UncompressedSize64 == 0, layout.IsSystemFile(name):
		case entry.Mode().IsDir(), taken[unpackedName(name)]:
			return nil, ambiguousName(name)
		default:
			entry.Name, taken[unpackedName(name)] = name, true
			files = append(files, entry)
		}
	}
	return files, checkFolders(files, taken)
}

// checkFolders refuses a zip with too many folders, or in which one name is both a
// file and a folder.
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
				return ambiguousName(name[:end])
			}
		}
	}
	return nil
}

func ambiguousName(name string) error {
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
