package setup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A tarball is an npm package's archive, in a staging folder of the cache.
type tarball struct{ staging, archive string }

// fetch has npm fetch a package, given as NAME@VERSION, which runs none of it. The caller holds the lock, and must remove the result.
func fetch(ctx context.Context, cache, pkg string) (tarball, error) {
	staging := filepath.Join(cache, "staging")
	t := tarball{staging, filepath.Join(staging, strings.Replace(pkg, "@", "-", 1)+".tgz")}
	if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o755)); err != nil {
		return t, err
	}
	pack := exec.CommandContext(ctx, "npm", "pack", "--loglevel=error", "--ignore-scripts", "--no-update-notifier", "--cache=npm-cache", pkg)
	if mirror := os.Getenv("PLAYWRIGHT_GO_NPM_REGISTRY"); mirror != "" {
		pack.Args = append(pack.Args, "--registry="+mirror)
	}
	pack.Dir = staging
	if out, err := pack.CombinedOutput(); err != nil {
		name, _, _ := strings.Cut(pkg, "@")
		return t, fmt.Errorf("npm could not fetch %s: %w\n%s", name, err, strings.TrimSpace(string(out)))
	}
	return t, nil
}

func (t tarball) remove() { _ = os.RemoveAll(t.staging) }

// install writes a file so that no reader ever finds a part of it.
func (t tarball) install(path string, data []byte) error {
	fresh := filepath.Join(t.staging, "fresh")
	if err := os.WriteFile(fresh, data, 0o644); err != nil {
		return err
	}
	return os.Rename(fresh, path)
}

// file returns a file of the package.
func (t tarball) file(name string) ([]byte, error) {
	file, err := os.Open(t.archive)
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
		if header.Name == "package/"+name {
			return io.ReadAll(io.LimitReader(archive, 16<<20))
		}
	}
}

func wrongDownload(what string) error {
	return fmt.Errorf("the download is not %s\nnone of it was installed; check npm's registry and any proxy", what)
}
