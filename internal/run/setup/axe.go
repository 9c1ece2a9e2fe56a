package setup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// axeDigest is the SHA-256 of axe.min.js in that release of the npm package axe-core.
const (
	axeVersion = "4.14.1"
	axeDigest  = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"
)

// AxePath is where [Install] puts axe-core, or "" if there is no cache folder.
func AxePath() string {
	cache, err := cacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "axe-core-"+axeVersion+".js")
}

func isAxe(source []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(source)) == axeDigest }

// ensureAxe fetches the script unless it is there and whole. The caller holds the lock.
func ensureAxe(ctx context.Context, log io.Writer) error {
	path := AxePath()
	if source, err := os.ReadFile(path); err == nil && isAxe(source) {
		return nil
	}
	fmt.Fprintln(log, "downloading axe-core", axeVersion)
	packed, err := fetch(ctx, filepath.Dir(path), "axe-core@"+axeVersion)
	defer packed.remove()
	if errors.Is(err, exec.ErrNotFound) {
		fmt.Fprintln(log, "there is no npm to fetch axe-core with, so accessibility assertions will not work; install npm and run setup again")
		return nil
	} else if err != nil {
		return err
	}
	source, err := packed.file("axe.min.js")
	if err != nil || !isAxe(source) {
		return wrongDownload("axe-core " + axeVersion)
	}
	return packed.install(path, source)
}
