//go:build apps

package e2e

import (
	"debug/buildinfo"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const packageVersion = "1.2.3-rc.1"

// runIn runs any program in a folder, with env added to the test's own.
func runIn(t *testing.T, dir string, env []string, command ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), dir}
}

// makePackages builds this machine's packages from a checkout, and returns their folder.
func makePackages(t *testing.T, checkout, umask string, env ...string) string {
	out := t.TempDir()
	runIn(t, checkout, env, "sh", "-c", `umask "$1" && go run -trimpath ./scripts/dist -version "$2" -o "$3"`, "sh", umask, packageVersion, out).wantExit(t, 0)
	return out
}

// wantProof has an installed command prove the example shop from a folder of its own, and verify the proof.
func wantProof(t *testing.T, dir, spec string, command ...string) {
	t.Helper()
	run := runIn(t, dir, nil, append(command, "run", spec)...).wantExit(t, 0)
	if version := run.report(t).ToolVersion; version != packageVersion {
		t.Errorf("the proof was made by the version %q", version)
	}
	runIn(t, dir, nil, append(command, "verify", run.evidence(), "--spec", spec)...).wantExit(t, 0)
}

func TestAppPackages(t *testing.T) {
	t.Parallel()
	dist := makePackages(t, "..", "022")
	sums := runIn(t, dist, nil, "sha256sum", "--strict", "--check", "SHA256SUMS").wantExit(t, 0).stdout
	if count := strings.Count(sums, ": OK"); count != 3 {
		t.Fatalf("there are %d packages, want 3:\n%s", count, sums)
	}
	t.Run("reproducible", func(t *testing.T) { testReproducible(t, dist) })
	t.Run("archive", func(t *testing.T) { testArchive(t, dist) })
	t.Run("deb", func(t *testing.T) { testDeb(t, dist) })
	t.Run("npm", func(t *testing.T) { testNPMPackage(t, dist) })
}

// testReproducible builds again later, from a copy of the source with other times and modes, and with other settings.
func testReproducible(t *testing.T, dist string) {
	checkout := t.TempDir()
	runIn(t, "..", nil, "sh", "-c", `umask 077 && cp -R $(ls | grep -vx -e bin -e dist -e e2e) "$1"`, "sh", checkout).wantExit(t, 0)
	again := makePackages(t, checkout, "077", "TZ=Asia/Tokyo", "LC_ALL=C", "GOFLAGS=-ldflags=-X=main.version=other", "TMPDIR="+t.TempDir())
	runIn(t, dist, nil, "diff", "SHA256SUMS", filepath.Join(again, "SHA256SUMS")).wantExit(t, 0)
}

func testArchive(t *testing.T, dist string) {
	dir, name := t.TempDir(), fmt.Sprintf("browserproof-%s-linux-%s", packageVersion, runtime.GOARCH)
	runIn(t, dir, nil, "tar", "-xzf", filepath.Join(dist, name+".tar.gz")).wantExit(t, 0)
	dir = filepath.Join(dir, name)
	wantContains(t, runIn(t, dir, nil, "./browserproof", "--version").wantExit(t, 0).stdout, packageVersion)

	info, err := buildinfo.ReadFile(filepath.Join(dir, "browserproof"))
	must(t, err)
	licences := runIn(t, dir, nil, "cat", "LICENSE", "THIRD-PARTY-LICENSES").wantExit(t, 0).stdout
	wanted := []string{"The browserproof authors", "Go's standard library " + info.GoVersion + ": LICENSE"}
	for _, module := range info.Deps {
		wanted = append(wanted, module.Path+" "+module.Version+": ")
	}
	for _, heading := range wanted {
		if !strings.Contains(licences, heading) {
			t.Errorf("the licences lack %q", heading)
		}
	}
	wantContains(t, info.String(), "CGO_ENABLED=0")
}

// testDeb has dpkg install the package into an empty root, and remove it again.
func testDeb(t *testing.T, dist string) {
	root := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(root, "var/lib/dpkg"), 0o755))
	dpkg := func(args ...string) string {
		options := []string{"dpkg", "--root=" + root, "--log=" + filepath.Join(root, "var/log"), "--force-not-root", "--force-bad-path", "--path-include=*"}
		return runIn(t, dist, nil, append(options, args...)...).wantExit(t, 0).stdout
	}
	dpkg("--install", "browserproof_1.2.3~rc.1_"+runtime.GOARCH+".deb")
	if changed := dpkg("--verify", "browserproof"); changed != "" {
		t.Errorf("dpkg finds changes:\n%s", changed)
	}
	if control, _ := filepath.Glob(filepath.Join(root, "var/lib/dpkg/info/browserproof.*")); len(control) != 2 {
		t.Errorf("want no script beside the list of files and their sums, got %v", control)
	}
	installed, share := filepath.Join(root, "usr/bin/browserproof"), filepath.Join(root, "usr/share")
	wantProof(t, t.TempDir(), filepath.Join(share, "doc/browserproof/examples/shop/checkout.json"), installed)

	for _, shell := range [][2]string{{"bash", "bash-completion/completions/browserproof"}, {"zsh", "zsh/vendor-completions/_browserproof"}, {"fish", "fish/vendor_completions.d/browserproof.fish"}} {
		wantContains(t, runIn(t, share, nil, "head", "-n", "5", shell[1]).wantExit(t, 0).stdout, shell[0]+" completion")
	}
	for line := range strings.Lines(runIn(t, share, nil, installed, "__complete", "").stdout) {
		if command, _, isCommand := strings.Cut(line, "\t"); isCommand && command != "help" {
			_, err := os.Stat(filepath.Join(share, "man/man1/browserproof-"+command+".1.gz"))
			must(t, err)
		}
	}
	manual := runIn(t, share, []string{"MANWIDTH=200"}, "man", "--warnings", "--manpath", "man", "browserproof-run").wantExit(t, 0)
	wantContains(t, manual.stdout, "--base-url URL")
	if manual.stderr != "" {
		t.Errorf("man warns:\n%s", manual.stderr)
	}

	dpkg("--remove", "browserproof")
	if _, err := os.Stat(filepath.Join(root, "usr")); err == nil {
		t.Error("removing the package left files")
	}
}

// testNPMPackage installs it offline and with an empty cache, and lets npm run any script that it has.
func testNPMPackage(t *testing.T, dist string) {
	dir := filepath.Join(t.TempDir(), "my shop")
	must(t, os.CopyFS(dir, os.DirFS("../examples/shop")))
	must(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"private": true}`), 0o644))
	npm := []string{"npm", "--offline", "--no-update-notifier", "--cache=" + t.TempDir()}
	runIn(t, dir, nil, append(npm, "install", "--no-audit", "--no-fund", filepath.Join(dist, "browserproof-"+packageVersion+".tgz"))...).wantExit(t, 0)
	lock := runIn(t, dir, nil, "cat", "package-lock.json").stdout
	if wantContains(t, lock, `"version": "`+packageVersion+`"`); strings.Contains(lock, "hasInstallScript") {
		t.Error("the package has an install script")
	}
	wantProof(t, dir, "checkout.json", slices.Concat(npm, []string{"exec", "--", "browserproof"})...)
	runIn(t, dir, nil, "node", "-e", `require("browserproof/reporter"); import("browserproof/playwright").then(m => m.prove.name)`).wantExit(t, 0)

	launcher := filepath.Join(dir, "node_modules/.bin/browserproof")
	runIn(t, dir, nil, launcher, "check", "missing.json").wantExit(t, 2)
	wantContains(t, runIn(t, dir, []string{"BROWSERPROOF_BINARY=/bin/echo"}, launcher, "a b", "$HOME").wantExit(t, 0).stdout, "a b $HOME")
	wantContains(t, runIn(t, dir, []string{"BROWSERPROOF_BINARY=./missing"}, launcher).wantExit(t, 3).stderr, "cannot start ./missing")
	testLauncherPassesSignalsOn(t, launcher)

	native, _ := filepath.Glob(filepath.Join(dir, "node_modules/browserproof/native/*"))
	must(t, os.Rename(native[0], filepath.Join(filepath.Dir(native[0]), "darwin-arm64")))
	wantContains(t, runIn(t, dir, nil, launcher).wantExit(t, 3).stderr, "no binary for "+filepath.Base(native[0])+", only for darwin-arm64")
}

// A CI system that cancels a job signals the launcher alone, and the run must still leave its evidence.
func testLauncherPassesSignalsOn(t *testing.T, launcher string) {
	reached := make(chan struct{}, 8)
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		reached <- struct{}{}
		<-r.Context().Done()
	}))
	t.Cleanup(site.Close)
	cmd := exec.CommandContext(t.Context(), launcher, "run", writeSpec(t, `{"url": "`+site.URL+`", "assertions": [{"type": "text", "value": "Paid"}]}`))
	cmd.Dir = t.TempDir()
	must(t, cmd.Start())
	go func() {
		select {
		case <-reached:
			_ = cmd.Process.Signal(syscall.SIGTERM)
		case <-t.Context().Done():
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("it ended with %v, want exit 3", err)
	}
	wantContains(t, result{dir: cmd.Dir}.report(t).Error, "interrupted")
}
