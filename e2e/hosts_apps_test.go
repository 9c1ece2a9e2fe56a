//go:build apps

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// onOwnDisk runs a script in a folder whose "disk" is a file system of its own, mounted with options.
// In the script, $BP is the binary and $SPEC the standard spec.
func onOwnDisk(t *testing.T, options, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--mount", "sh", "-c", "mkdir disk && mount -t tmpfs -o "+options+" none disk || exit\n"+script)
	cmd.Dir, cmd.Env = t.TempDir(), append(cmd.Environ(), "BP="+binary, "SPEC="+writeSpec(t, standardSpec(standardSite(t))))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestAppAFullDiskLeavesNoPass(t *testing.T) {
	t.Parallel()
	// The disk fills up at the first file, at the picture, at each report, and at the signature.
	out := onOwnDisk(t, "size=1m", `
		"$BP" run "$SPEC" -o disk/out >/dev/null || exit
		pages() { for file; do echo $(( ($(wc -c < "disk/out/$file") + 4095) / 4096 )); done; }
		set -- $(pages final.png report.html report.json)
		for room in 0 2 $(($1 + 2)) $(($1 + $2 + 1)) $(($1 + $2 + $3 + 1)); do
			rm -rf disk/*
			head -c $(((256 - room) * 4096)) /dev/zero > disk/filler
			"$BP" run "$SPEC" -o disk/out; echo "run exits $?"
			"$BP" verify disk/out >/dev/null 2>&1 && echo "it verifies"
			grep -qs '^  "passed": true' disk/out/report.json && echo "report.json says that it passed"
			grep -qs '<title>Passed' disk/out/report.html && echo "report.html says that it passed"
			echo ---
		done`)
	for _, run := range strings.Split(out, "---\n")[:5] {
		if !strings.HasSuffix(run, "run exits 3\n") || !strings.HasPrefix(run, "ERROR") || !strings.Contains(run, "no space left on device") {
			t.Errorf("want exit 3 with the cause, and nothing that says otherwise:\n%s", run)
		}
	}
}

func TestAppAFullTemporaryFolderDoesNotMatter(t *testing.T) {
	t.Parallel()
	out := onOwnDisk(t, "size=4k", `echo > disk/filler; TMPDIR=$PWD/disk "$BP" run "$SPEC"; echo "run exits $?, and leaves $(ls -A disk)."`)
	wantContains(t, out, "run exits 0, and leaves filler.")
}

func TestAppAReadOnlyFolderIsRefused(t *testing.T) {
	t.Parallel()
	out := onOwnDisk(t, "ro", `
		"$BP" run "$SPEC" -o disk; echo "evidence: $?"
		TMPDIR=$PWD/disk "$BP" run "$SPEC"; echo "temporary: $?"
		XDG_CONFIG_HOME=$PWD/disk "$BP" run "$SPEC"; echo "key: $?"`)
	for _, part := range []string{"cannot write evidence to disk", "evidence: 3", "set TMPDIR", "temporary: 3", "key: 3"} {
		wantContains(t, out, part)
	}
}

func TestAppAnotherUserThanRootHasTheSandbox(t *testing.T) {
	t.Parallel()
	// Everything is copied to where that user can reach it.
	home, err := os.MkdirTemp("", "user")
	must(t, err)
	defer func() { _ = os.RemoveAll(home) }()
	cache, err := os.UserCacheDir()
	must(t, err)
	must(t, os.CopyFS(filepath.Join(home, "cache"), os.DirFS(cmp.Or(os.Getenv("BROWSERPROOF_CACHE"), filepath.Join(cache, "browserproof")))))
	must(t, os.CopyFS(filepath.Join(home, "bin"), os.DirFS(filepath.Dir(binary))))
	must(t, os.WriteFile(filepath.Join(home, "spec.json"), []byte(strings.Replace(standardSpec(standardSite(t)), "{", `{"settleMs": 1000,`, 1)), 0o644))
	must(t, os.Chmod(home, 0o777))

	inBothBrowsers(t, func(t *testing.T, browser string) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("bin/browserproof run spec.json --strict --browser %q && bin/browserproof verify browserproof-artifacts", browser))
		cmd.Dir, cmd.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "BROWSERPROOF_CACHE=" + filepath.Join(home, "cache")}
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		var out strings.Builder
		cmd.Stdout, cmd.Stderr = &out, &out
		must(t, cmd.Start())
		ended := make(chan error)
		go func() { ended <- cmd.Wait() }()
		for sandboxed := false; ; {
			for _, id := range descendants(cmd.Process.Pid) {
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", id))
				line := commandLine(id)
				sandboxed = sandboxed || strings.Contains(line, "--type=renderer") && !strings.Contains(line, "--no-sandbox") && strings.Contains(string(status), "Seccomp:\t2")
			}
			select {
			case err := <-ended:
				if err != nil || !sandboxed {
					t.Fatalf("%v; a renderer was in the sandbox: %v\n%s", err, sandboxed, &out)
				}
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	})
}
