package proof

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
)

const openHint = "name the folder that holds " + reportFile + " and " + bundleFile + ", or a zip of it"

// openProof opens a folder, a zip, or the folder that a report or a bundle is in.
func openProof(path string) (fs.FS, io.Closer, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if !slices.Contains([]string{reportFile, htmlFile, bundleFile, summaryFile, indexFile}, filepath.Base(path)) {
			return openZip(path, info.Size())
		}
		path = filepath.Dir(path)
	}
	// With the separator, a pipe is refused and not waited for.
	root, err := os.OpenRoot(filepath.Clean(path) + string(filepath.Separator))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open the proof: %w\n%s", err, openHint)
	}
	return root.FS(), root, nil
}

func openZip(path string, size int64) (fs.FS, io.Closer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open the proof: %w", err)
	}
	folder, err := readZip(file, size)
	if err == nil {
		return folder, file, nil
	}
	_ = file.Close()
	if errors.Is(err, zip.ErrFormat) && !strings.EqualFold(filepath.Ext(path), ".zip") {
		err = fmt.Errorf("%s is neither a folder nor a zip\n%s", path, openHint)
	}
	return nil, nil, err
}

// ReadFile returns one of the signed files of an authentic proof. It reads the
// folder or zip again, and fails if the content is no longer what was signed.
func (v *Verification) ReadFile(name string) ([]byte, error) {
	if !v.Authentic || v.signed[name] == "" {
		return nil, fmt.Errorf("%s is not a signed file of an authentic proof: %w", name, fs.ErrNotExist)
	}
	folder, closer, err := openProof(v.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = closer.Close() }()
	return readFile(folder, name, v.signed[name])
}

// readFile returns a file's content, which must have the digest unless that is "".
func readFile(folder fs.FS, name, digest string) ([]byte, error) {
	var data bytes.Buffer
	switch err := copyFile(&data, folder, name, limits.EvidenceFileBytes); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is missing: %w", name, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case digest != "" && digestOf(data.Bytes()) != digest:
		return nil, fmt.Errorf("%s was changed after the proof was made", name)
	}
	return data.Bytes(), nil
}
