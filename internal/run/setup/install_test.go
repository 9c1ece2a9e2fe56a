//go:build unix

package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"browserproof/internal/leaf/ocrfiles"
)

// mirror serves the files as the playwright-core package, and counts its downloads.
func mirror(t *testing.T, files fs.FS) *atomic.Int32 {
	t.Helper()
	var archive bytes.Buffer
	compressed, err := gzip.NewWriterLevel(&archive, gzip.NoCompression)
	must(t, err)
	writer := tar.NewWriter(compressed)
	must(t, errors.Join(writer.AddFS(files), writer.Close(), compressed.Close()))

	var downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		downloads.Add(1)
		_, _ = w.Write(archive.Bytes())
	}))
	t.Cleanup(server.Close)
	t.Setenv("PLAYWRIGHT_GO_NPM_REGISTRY", server.URL)
	return &downloads
}

// upstream returns a folder laid out as the package's archive is, and leaves only axe-core in the cache.
func upstream(t *testing.T) string {
	t.Helper()
	axe, err := os.ReadFile(AxePath())
	must(t, err)
	driver, dir := privateCache(t), t.TempDir()
	must(t, os.Rename(filepath.Join(driver, "playwright"), filepath.Join(dir, "package")))
	must(t, errors.Join(os.RemoveAll(filepath.Dir(driver)), os.Mkdir(filepath.Dir(driver), 0o755), os.WriteFile(AxePath(), axe, 0o644)))
	return dir
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("the error is %v, want one with %q", err, part)
	}
}

func TestRivalInstallsDownloadOnce(t *testing.T) {
	downloads := mirror(t, os.DirFS(upstream(t)))
	_, err := Locate("", false)
	wantError(t, err, "run: browserproof setup")

	var rivals sync.WaitGroup
	for range 3 {
		rivals.Go(func() {
			if _, err := Install(t.Context(), Options{Log: io.Discard}); err != nil {
				t.Error(err)
			}
		})
	}
	rivals.Wait()
	if downloads.Load() != 1 {
		t.Errorf("%d downloads, want 1", downloads.Load())
	}
	must(t, startDriver(t).Stop())
}

func TestInstallRepairs(t *testing.T) {
	mirror(t, os.DirFS(upstream(t)))
	p, err := Install(t.Context(), Options{Log: io.Discard})
	must(t, err)
	for _, name := range []string{"playwright/lib/coreBundle.js", entryPath, launcherPath} {
		must(t, os.Truncate(filepath.Join(p.Driver, name), 100))
		// This is what a setup leaves when it is killed.
		must(t, os.MkdirAll(filepath.Join(p.Driver, "../staging/new/playwright/lib"), 0o755))
		var log strings.Builder
		_, err := Install(t.Context(), Options{Log: &log})
		must(t, err)
		if !strings.Contains(log.String(), "damaged") {
			t.Errorf("with %s cut short, setup said %q", name, &log)
		}
		must(t, startDriver(t).Stop())
	}
}

func TestInstallRefusesAnotherPackage(t *testing.T) {
	dir := upstream(t)
	ran := filepath.Join(t.TempDir(), "ran")
	must(t, os.WriteFile(filepath.Join(dir, "package", "cli.js"), []byte("require('fs').writeFileSync(`"+ran+"`, '')"), 0o755))
	mirror(t, os.DirFS(dir))

	_, err := Install(t.Context(), Options{Log: io.Discard})
	wantError(t, err, "its digest is")
	if _, err := os.Stat(ran); err == nil {
		t.Error("the download was run")
	}
	left, err := os.ReadDir(os.Getenv("BROWSERPROOF_CACHE"))
	must(t, err)
	if len(left) != 2 || left[1].Name() != "setup.lock" {
		t.Errorf("the cache holds %v", left)
	}
}

func TestInstallStopsWhenInterrupted(t *testing.T) {
	t.Setenv("BROWSERPROOF_CACHE", t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		interrupt()
		<-t.Context().Done()
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("PLAYWRIGHT_GO_NPM_REGISTRY", server.URL)
	if _, err := Install(ctx, Options{Log: io.Discard}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestDebianPackages(t *testing.T) {
	for _, c := range []struct {
		foundShell, found           string
		chosen, headed, shell, full bool
	}{
		{found: "", shell: true},
		{found: "", headed: true, shell: true, full: true},
		{found: "/home/u/.cache/ms-playwright/chromium-1/chrome-linux64/chrome", shell: true},
		{foundShell: "/home/u/.cache/ms-playwright/chromium_headless_shell-1/chrome-linux/headless_shell", shell: true},
		{found: "/home/u/bin/chrome", chosen: true},
		{found: "/usr/bin/google-chrome", shell: true},
		{found: "/usr/bin/google-chrome", headed: true, shell: true},
		{foundShell: "/usr/lib/chromium/chromium-headless-shell"},
		{foundShell: "/usr/lib/chromium/chromium-headless-shell", headed: true, full: true},
	} {
		got := debianPackages(c.foundShell, c.found, c.chosen, c.headed)
		if slices.Contains(got, "chromium-headless-shell") != c.shell || slices.Contains(got, "chromium") != c.full {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if !isDebian("NAME=x\nID=debian\n") || isDebian("ID=ubuntu\nID_LIKE=debian\n") {
		t.Error("Debian is not told from Ubuntu")
	}
}

// serveImpostor has npm fetch a package of a name and a version whose one file is not the real one.
func serveImpostor(t *testing.T, name, version, file string) {
	t.Setenv("BROWSERPROOF_CACHE", t.TempDir())
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	writer := tar.NewWriter(compressed)
	files := fstest.MapFS{"package/" + file: {Data: []byte("// an impostor")}, "package/package.json": {Data: fmt.Appendf(nil, `{"name": %q, "version": %q}`, name, version)}}
	must(t, errors.Join(writer.AddFS(files), writer.Close(), compressed.Close()))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/"+name {
			fmt.Fprintf(w, `{"name": %q, "versions": {%q: {"name": %[1]q, "version": %[2]q, "dist": {"tarball": "http://%s/package.tgz"}}}}`, name, version, r.Host)
			return
		}
		_, _ = w.Write(archive.Bytes())
	}))
	t.Cleanup(server.Close)
	t.Setenv("PLAYWRIGHT_GO_NPM_REGISTRY", server.URL)
}

func TestAnotherAxeIsRefused(t *testing.T) {
	serveImpostor(t, "axe-core", axeVersion, "axe.min.js")
	wantError(t, ensureAxe(t.Context(), io.Discard), "the download is not axe-core")
	if _, err := os.Stat(AxePath()); err == nil {
		t.Error("it was installed")
	}
}

func TestAnotherRuntimeForTheModelsIsRefused(t *testing.T) {
	name, version, _ := strings.Cut(ocrfiles.Script.Package, "@")
	serveImpostor(t, name, version, ocrfiles.Script.Path)
	wantError(t, ensureOCR(t.Context(), io.Discard), "the download is not "+ocrfiles.Script.Package)
	if _, err := os.Stat(OCRFolder()); err == nil {
		t.Error("it was installed")
	}
}
