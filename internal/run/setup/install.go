package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"browserproof/internal/leaf/browsername"
)

// Options say what [Install] may do.
type Options struct {
	// Browser and Headed are the arguments of [Locate].
	Browser string
	Headed  bool
	// Firefox asks for a Firefox beside that browser.
	Firefox bool
	// OCR asks for the models that read drawn text.
	OCR bool
	// WithDeps allows installing the system's packages.
	WithDeps bool
	// Log receives progress, and the output of other installers.
	Log io.Writer
}

// Install adds what is missing and replaces what is damaged, so that [Locate]
// succeeds. Its result names Node.js itself, never the launcher. Any number of
// processes may call it at once.
func Install(ctx context.Context, opts Options) (Programs, error) {
	node, err := checkedNode(ctx)
	if err != nil {
		return Programs{}, err
	}
	driver, err := driverDir()
	if err != nil {
		return Programs{}, err
	}
	lock, err := lockCache(ctx, filepath.Dir(driver), opts.Log)
	if err != nil {
		return Programs{}, err
	}
	defer func() { _ = lock.Unlock() }()

	programs := Programs{Node: node, Driver: driver}
	if err := ensureDriver(ctx, programs, opts.Log); err != nil {
		return Programs{}, err
	}
	release, _ := os.ReadFile("/etc/os-release") // Other systems have none.
	debian, onlyFirefox := isDebian(string(release)), BrowserName(opts.Browser) == browsername.Firefox
	if opts.Browser = pathIn(opts.Browser); onlyFirefox {
		programs.Browser, err = ensureFirefox(ctx, opts.Browser, opts, debian)
	} else {
		programs.Browser, err = ensureBrowser(ctx, programs, opts, debian)
	}
	if err == nil {
		err = ensureAxe(ctx, opts.Log)
	}
	if err == nil && opts.OCR {
		err = ensureOCR(ctx, opts.Log)
	}
	if err == nil && opts.Firefox && !onlyFirefox {
		programs.Firefox, err = ensureFirefox(ctx, "", opts, debian)
	}
	return programs, err
}

func checkedNode(ctx context.Context) (string, error) {
	node, err := findNode()
	if err != nil {
		return "", err
	}
	out, err := exec.CommandContext(ctx, node, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w\n%s", node, err, nodeHint)
	}
	var major int
	if _, err := fmt.Sscanf(string(out), "v%d.", &major); err != nil || major < 20 {
		return "", fmt.Errorf("%s has the version %q, and the driver needs Node.js 20\n%s", node, bytes.TrimSpace(out), nodeHint)
	}
	return node, nil
}

func lockCache(ctx context.Context, cache string, log io.Writer) (*flock.Flock, error) {
	const unwritable = "cannot write to the cache folder: %w\nname another in BROWSERPROOF_CACHE"
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return nil, fmt.Errorf(unwritable, err)
	}
	lock := flock.New(filepath.Join(cache, "setup.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf(unwritable, err)
	}
	if !locked {
		fmt.Fprintln(log, "waiting for another browserproof setup")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

func ensureDriver(ctx context.Context, p Programs, log io.Writer) error {
	if damage := checkDriver(p.Driver); damage != nil {
		if _, err := os.Stat(p.Driver); !errors.Is(err, os.ErrNotExist) {
			fmt.Fprintln(log, "the installed driver is damaged:", damage)
		}
		fmt.Fprintln(log, "downloading playwright-core", driverVersion)
		if err := installDriver(ctx, p.Node, p.Driver); err != nil {
			return err
		}
	}
	// No digest covers the code cache, so it is made anew. That also shows
	// that this Node.js can load the driver.
	warm := exec.CommandContext(ctx, p.Node, filepath.Join(p.Driver, entryPath), "make-code-cache")
	if out, err := warm.CombinedOutput(); err != nil {
		return fmt.Errorf("the driver does not start: %w\n%s\n%s", err, strings.TrimSpace(string(out)), nodeHint)
	}
	return nil
}
