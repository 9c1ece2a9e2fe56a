package setup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// ensureAxe has npm fetch the package, which runs none of it. The caller holds the lock.
func ensureAxe(ctx context.Context, log io.Writer) error {
	path := AxePath()
	if source, err := os.ReadFile(path); err == nil && isAxe(source) {
		return nil
	}
	fmt.Fprintln(log, "downloading axe-core", axeVersion)
	staging := filepath.Join(filepath.Dir(path), "staging")
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o755)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	pack := exec.CommandContext(ctx, "npm", "pack", "--loglevel=error", "--ignore-scripts", "--no-update-notifier", "--cache=npm-cache", "axe-core@"+axeVersion)
	if mirror := os.Getenv("PLAYWRIGHT_GO_NPM_REGISTRY"); mirror != "" {
		pack.Args = append(pack.Args, "--registry="+mirror)
	}
	pack.Dir = staging
	if out, err := pack.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		fmt.Fprintln(log, "there is no npm to fetch axe-core with, so accessibility assertions will not work; install npm and run setup again")
		return nil
	} else if err != nil {
		return fmt.Errorf("npm could not fetch axe-core: %w\n%s", err, strings.TrimSpace(string(out)))
	}
	source, err := fileInPackage(filepath.Join(staging, "axe-core-"+axeVersion+".tgz"), "package/axe.min.js")
	if err != nil || !isAxe(source) {
		return fmt.Errorf("the download is not axe-core %s\nnone of it was installed; check npm's registry and any proxy", axeVersion)
	}
	fresh := filepath.Join(staging, "axe.js")
	if err := os.WriteFile(fresh, source, 0o644); err != nil {
		return err
	}
	return os.Rename(fresh, path)
}

func fileInPackage(path, name string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, err
		}
		if header.Name == name {
			return io.ReadAll(io.LimitReader(archive, 16<<20))
		}
	}
}
