package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// featureSite serves pages by path, and 404 for the rest. OTHER in a page is the same server as another site.
func featureSite(t testing.TB, pages map[string]string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path]
		if !ok && r.URL.Path != "/favicon.ico" {
			w.WriteHeader(http.StatusNotFound)
		}
		if strings.HasSuffix(r.URL.Path, ".svg") {
			w.Header().Set("Content-Type", "image/svg+xml")
		} else {
			page = "<!doctype html><meta charset=utf-8>" + page
		}
		_, _ = fmt.Fprint(w, strings.ReplaceAll(page, "OTHER", "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// runFeature runs a YAML spec, which has note.txt beside it, against a site.
func runFeature(t *testing.T, site, spec string, args ...string) result {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "spec.yaml"), []byte(spec), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "note.txt"), []byte("hello"), 0o644))
	return call{args: append([]string{"run", "spec.yaml", "--base-url", site}, args...), dir: dir}.run(t)
}
