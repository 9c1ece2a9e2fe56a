package setup

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"browserproof/internal/leaf/ocrfiles"
)

// OCRFolder is where [Install] puts the models that read drawn text, or "" if there is no cache folder.
func OCRFolder() string {
	cache, err := cacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, ocrfiles.Folder)
}

// ensureOCR fetches each package of which a file is missing or damaged. The caller holds the lock.
func ensureOCR(ctx context.Context, log io.Writer) error {
	dir := OCRFolder()
	for _, file := range ocrfiles.All {
		if _, err := file.Read(dir); err == nil {
			continue
		}
		fmt.Fprintln(log, "downloading", file.Package)
		if err := installOCRPackage(ctx, dir, file.Package); err != nil {
			return err
		}
	}
	return nil
}

func installOCRPackage(ctx context.Context, dir, pkg string) error {
	packed, err := fetch(ctx, filepath.Dir(dir), pkg)
	defer packed.remove()
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(slices.Clone(ocrfiles.All), func(f ocrfiles.File) bool { return f.Package != pkg })
	contents := make([][]byte, len(files))
	for i, file := range files {
		if contents[i], err = packed.file(file.Path); err != nil || !file.Is(contents[i]) {
			return wrongDownload(pkg)
		}
	}
	err = os.MkdirAll(dir, 0o755)
	for i := 0; err == nil && i < len(files); i++ {
		err = packed.install(files[i].In(dir), contents[i])
	}
	return err
}
