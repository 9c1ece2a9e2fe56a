// Package firefox starts and ends a browser process, with a profile that lasts no longer.
package firefox

import (
	"bufio"
	"cmp"
	"context"
	_ "embed" // for the profile's preferences
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/socket"
)

// Options say which browser to start, and how.
type Options struct {
	Path   string
	Headed bool
	Traits
	// Dir is a folder in which the browser gets one of its own, for its profile and temporary files.
	Dir string
}

// Traits are the settings that a Firefox can only be given at its start.
type Traits struct {
	// Dark makes pages prefer the dark colour scheme.
	Dark bool
	// ProxiesLoopback sends requests for loopback addresses through a proxy too, as a gateway needs.
	// Otherwise it is off, since the system's proxy could not reach a site on this machine.
	ProxiesLoopback bool
}

// A Process is a running browser.
type Process struct {
	// Transport leads to the address at which a WebDriver BiDi session can be started.
	Transport engine.Transport
	// Dir is the browser's own folder.
	Dir string

	kill func()
}

//go:embed preferences.txt
var preferences string

// Start starts a browser and connects to it.
func Start(ctx context.Context, o Options) (p *Process, err error) {
	p = &Process{kill: func() {}}
	if p.Dir, err = os.MkdirTemp(o.Dir, "firefox"); err != nil {
		return nil, err
	}
	profile := filepath.Join(p.Dir, "profile")
	if err := writeProfile(profile, o); err != nil {
		return nil, err
	}
	cmd := exec.Command(o.Path, "--remote-debugging-port=0", "--no-remote", "--profile", profile)
	if !o.Headed {
		cmd.Args = append(cmd.Args, "--headless")
	}
	cmd.Env = append(cmd.Environ(), environment(p.Dir, o.Headed)...)
	address, err := p.run(ctx, cmd)
	if err == nil {
		p.Transport, err = socket.DialEager(ctx, address+"/session")
	}
	if err != nil {
		p.Kill()
		return nil, fmt.Errorf("the browser %s did not start: %w", o.Path, err)
	}
	return p, nil
}

func writeProfile(dir string, o Options) error {
	scheme := 1
	if o.Dark {
		scheme = 0
	}
	traits := fmt.Sprintf("layout.css.prefers-color-scheme.content-override = %d\nnetwork.proxy.allow_hijacking_localhost = %t\n", scheme, o.ProxiesLoopback)
	var script strings.Builder
	for line := range strings.Lines(preferences + traits) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), " = "); ok && !strings.HasPrefix(name, "#") {
			fmt.Fprintf(&script, "user_pref(%q, %s);\n", name, value)
		}
	}
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "user.js"), []byte(script.String()), 0o600))
}

func environment(dir string, headed bool) []string {
	// A release build heeds the preference that turns remote settings off only with the last of these.
	env := []string{"TMPDIR=" + dir, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"}
	if runtime.GOOS != "linux" || headed {
		return env
	}
	// Firefox writes below HOME whatever its profile is, and as root refuses one of another
	// user's, which is what containers in CI have. The user's fonts stay within reach.
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(os.Getenv("HOME"), ".local", "share"))
	return append(env, "HOME="+dir, "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=", "XDG_DATA_HOME="+data)
}

// run starts the command, and returns the address that it announces.
func (p *Process) run(ctx context.Context, cmd *exec.Cmd) (string, error) {
	log, theirs, err := os.Pipe()
	if err != nil {
		return "", err
	}
	cmd.Stderr = theirs
	kill, err := start(cmd)
	if _ = theirs.Close(); err != nil {
		return "", errors.Join(err, log.Close())
	}
	p.kill = kill
	type outcome struct {
		address string
		err     error
	}
	announced := make(chan outcome, 1)
	go func() {
		address, err := addressIn(log)
		announced <- outcome{address, err}
		_, _ = io.Copy(io.Discard, log)
		_ = log.Close()
	}()
	select {
	case o := <-announced:
		return o.address, o.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// addressIn reads a browser's log up to the line with its address. If the log ends first, its last lines say why.
func addressIn(log io.Reader) (string, error) {
	var last []string
	for lines := bufio.NewScanner(log); lines.Scan(); {
		line := strings.TrimSpace(lines.Text())
		if address, found := strings.CutPrefix(line, "WebDriver BiDi listening on "); found {
			return address, nil
		} else if line != "" && !strings.HasPrefix(line, "*** You are running in headless mode") {
			last = append(last[max(0, len(last)-2):], line)
		}
	}
	switch said := fmt.Sprintf("%.600s", strings.Join(last, " ")); {
	case strings.Contains(said, "DISPLAY") || strings.Contains(said, "cannot open display"):
		return "", errors.New("there is no display for its window\nleave out --headed")
	case strings.Contains(said, "cannot open shared object file"):
		return "", fmt.Errorf("it ended with: %s\nrun: browserproof setup --firefox --with-deps", said)
	case said != "":
		return "", fmt.Errorf("it ended with: %s\nrun: browserproof doctor", said)
	}
	return "", errors.New("it ended without saying why; is it a Firefox?\nrun: browserproof doctor")
}

// Kill ends the browser and its helpers at once. Its profile is not worth a clean exit.
func (p *Process) Kill() {
	if p.Transport != nil {
		_ = p.Transport.Close()
	}
	p.kill()
}
