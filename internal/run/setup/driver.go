package setup

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/mod/sumdb/dirhash"
)

// driverVersion is the release of playwright-core that playwright-go requires,
// and driverDigest the hash of its files as playwright-go's installer leaves them.
const (
	driverVersion = "1.64.1"
	driverDigest  = "h1:jd2kd2wYEj4byuPJojUHKZBpUiu/ZnBclp5l+WoACow="
)

// A driver's folder holds playwright-core in playwright/, V8's code cache in
// code-cache/, and these three files. playwright-go looks for the first.
const (
	entryPath    = "package/cli.js"
	bidiPath     = "package/bidi.js"
	launcherPath = "node.sh"
)

var (
	//go:embed launcher/cli.js
	entryScript string
	//go:embed launcher/bidi.js
	bidiScript string
	//go:embed launcher/node.sh
	launcherScript string
)

func ownFiles() map[string]string {
	return map[string]string{entryPath: entryScript, bidiPath: bidiScript, launcherPath: launcherScript}
}

// driverDir is named after its content, so that releases can share a cache.
func driverDir() (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	content := sha256.Sum256([]byte(driverDigest + entryScript + bidiScript + launcherScript))
	return filepath.Join(cache, fmt.Sprintf("driver-%s-%x", driverVersion, content[:4])), nil
}

// checkDriver returns nil if dir holds exactly what installDriver put there.
func checkDriver(dir string) error {
	for name, want := range ownFiles() {
		got, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if string(got) != want {
			return fmt.Errorf("%s was changed", name)
		}
	}
	digest, err := dirhash.HashDir(filepath.Join(dir, "playwright"), "", dirhash.Hash1)
	if err != nil {
		return err
	}
	if digest != driverDigest {
		return fmt.Errorf("its digest is %s, not %s", digest, driverDigest)
	}
	return nil
}

// installDriver replaces dir with a checked download. The caller holds the
// lock, so whatever is in the staging folder was left by a setup that was killed.
func installDriver(ctx context.Context, node, dir string) error {
	staging := filepath.Join(filepath.Dir(dir), "staging")
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	fresh := filepath.Join(staging, "new")
	if err := download(ctx, node, fresh); err != nil {
		return fmt.Errorf("%w\ncheck the network, or name a mirror of npm in PLAYWRIGHT_GO_NPM_REGISTRY", err)
	}
	if err := layOut(fresh); err != nil {
		return err
	}
	if err := checkDriver(fresh); err != nil {
		return fmt.Errorf("the download is not playwright-core %s: %w\nnone of it was run or installed; check PLAYWRIGHT_GO_NPM_REGISTRY and any proxy", driverVersion, err)
	}
	if err := os.Rename(dir, filepath.Join(staging, "old")); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return os.Rename(fresh, dir)
}

// download unpacks playwright-core into dir/package, and runs none of it.
func download(ctx context.Context, node, dir string) error {
	// The installer takes these two only from the environment. They keep it
	// from fetching a Node.js, and from settling for another tool's driver.
	if err := errors.Join(os.Setenv("PLAYWRIGHT_NODEJS_PATH", node), os.Unsetenv("PLAYWRIGHT_CLI_PATH")); err != nil {
		return err
	}
	driver, err := playwright.NewDriver(&playwright.RunOptions{DriverDirectory: dir, Stdout: io.Discard})
	if err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- driver.DownloadDriver() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// layOut moves playwright-core aside and puts our entry script in its place.
func layOut(dir string) error {
	if err := os.Rename(filepath.Join(dir, "package"), filepath.Join(dir, "playwright")); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(dir, "package"), 0o755); err != nil {
		return err
	}
	for name, content := range ownFiles() {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o755); err != nil {
			return err
		}
	}
	return nil
}
