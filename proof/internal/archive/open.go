// Package archive opens evidence from a folder or a zip, and packs it into a zip.
package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/proof/internal/layout"
)

const openHint = "name the folder that holds " + layout.ReportFile + " and " + layout.BundleFile + ", or a zip of it"

// Open opens a folder, a zip, or the folder that a report or a bundle is in.
func Open(path string) (fs.FS, io.Closer, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if !slices.Contains([]string{layout.ReportFile, layout.HTMLFile, layout.BundleFile, layout.SummaryFile, layout.IndexFile}, filepath.Base(path)) {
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
	folder, err := ReadZip(file, size)
	if err == nil {
		return folder, file, nil
	}
	_ = file.Close()
	if errors.Is(err, zip.ErrFormat) && !strings.EqualFold(filepath.Ext(path), ".zip") {
		err = fmt.Errorf("%s is neither a folder nor a zip\n%s", path, openHint)
	}
	return nil, nil, err
}
