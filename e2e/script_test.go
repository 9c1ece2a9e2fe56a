package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"browserproof/internal/run/setup"
	"browserproof/internal/testapps"
)

// TestScripts runs testdata/script/*.txtar. Each script has browserproof on
// PATH, a configuration folder of its own, and the examples in $EXAMPLES.
func TestScripts(t *testing.T) {
	t.Parallel()
	programs, err := setup.LocateDriver()
	must(t, err)
	examples := filepath.Join(testapps.Checkout(t), "examples")
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
			env.Setenv("BROWSERPROOF_CACHE", filepath.Dir(programs.Driver))
			env.Setenv("EXAMPLES", examples)
			return nil
		},
	})
}

// exits is the script command "exits CODE PROGRAM ARGS…": exec, with the exact exit code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS…")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit %d, want %s", code, args[0])
	}
}
