package layout

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"browserproof/internal/leaf/limits"
)

// CopyFile copies a plain file of at most limit bytes to w. It opens no link,
// pipe or device.
func CopyFile(w io.Writer, folder fs.FS, name string, limit int64) error {
	info, err := fs.Lstat(folder, name)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file", name)
	case info.Size() > limit:
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if _, err = io.Copy(w, io.LimitReader(file, limit+1)); err != nil {
		return fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return nil
}

// ReadFile returns a file's content, which must have the digest unless that is "".
func ReadFile(folder fs.FS, name, digest string) ([]byte, error) {
	var data bytes.Buffer
	switch err := CopyFile(&data, folder, name, limits.EvidenceFileBytes); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing: %w", name, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case digest != "" && DigestOf(data.Bytes()) != digest:
		return nil, fmt.Errorf("%s was changed after the proof was made", name)
	}
	return data.Bytes(), nil
}

// IsSystemFile reports whether a file is one that Finder or Explorer adds to folders.
// Such files are ignored, so that looking at a proof does not spoil it.
func IsSystemFile(name string) bool {
	base := path.Base(name)
	return base == ".DS_Store" || base == "Thumbs.db" || base == "desktop.ini" || strings.HasPrefix(base, "._")
}
