// Package chromium starts and ends a browser process.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/internal/leaf/access"
)

// Options say which browser to start, and how.
type Options struct {
	Path      string
	Headed    bool
	NoSandbox bool
	// Window is the size of new windows, as "width,height", if it matters.
	Window string
	// Proxy is the address of the proxy for all of the default context's traffic, if it has one.
	Proxy string
	// Dir is an empty folder for the profile and temporary files.
	Dir string
}

// A Process is a running browser.
type Process struct {
	Conn *devtools.Conn

	cmd    *exec.Cmd
	exited chan struct{}
	log    tail
}

// BypassNothing is the bypass list with which loopback addresses go through a proxy too.
const BypassNothing = "<-loopback>"

// flags keep the browser from calling out, from asking questions, and from
// slowing or changing pages that are not in front.
var flags = []string{
	"--no-first-run", "--no-default-browser-check", "--no-startup-window", "--no-pings",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--disable-domain-reliability", "--disable-breakpad", "--disable-client-side-phishing-detection",
	"--disable-default-apps", "--disable-extensions", "--disable-component-extensions-with-background-pages",
	"--disable-field-trial-config", "--disable-search-engine-choice-screen", "--metrics-recording-only",
	"--password-store=basic", "--use-mock-keychain", "--disable-popup-blocking", "--disable-prompt-on-repost",
	"--disable-hang-monitor", "--disable-ipc-flooding-protection", "--disable-back-forward-cache",
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-dev-shm-usage", "--allow-pre-commit-input", "--enable-unsafe-swiftshader",
	"--force-color-profile=srgb", "--disable-lcd-text",
	"--enable-features=CDPScreenshotNewSurface",
	"--disable-features=AutofillServerCommunication,DialMediaRouteProvider,GlobalMediaControls,HttpsUpgrades," +
		"LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,RenderDocument," +
		"ThirdPartyStoragePartitioning,Translate",
}

// headlessFlags also give the page the mouse that a desktop has.
var headlessFlags = []string{
	"--headless", "--hide-scrollbars", "--mute-audio", "--disable-gpu",
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// Start starts a browser and waits until it answers.
func Start(ctx context.Context, o Options) (*Process, error) {
	p := &Process{cmd: exec.Command(o.Path, flags...), exited: make(chan struct{})}
	profile := filepath.Join(o.Dir, "profile")
	p.cmd.Args = append(p.cmd.Args, "--user-data-dir="+profile)
	// Any context may come to need a gateway. Nothing else has this key, so other certificates are checked as ever.
	p.cmd.Args = append(p.cmd.Args, "--ignore-certificate-errors-spki-list="+access.GatewayKey())
	if o.Proxy != "" {
		p.cmd.Args = append(p.cmd.Args, "--proxy-server="+o.Proxy, "--proxy-bypass-list="+BypassNothing)
	}
	if !o.Headed {
		p.cmd.Args = append(p.cmd.Args, headlessFlags...)
	}
	// Chromium refuses to start as root with its sandbox on.
	if o.NoSandbox || os.Geteuid() == 0 {
		p.cmd.Args = append(p.cmd.Args, "--no-sandbox")
	}
	if o.Window != "" {
		p.cmd.Args = append(p.cmd.Args, "--window-size="+o.Window)
	}
	p.cmd.Env = append(p.cmd.Environ(), "TMPDIR="+o.Dir)
	p.cmd.Stderr = &p.log
	p.cmd.WaitDelay = 200 * time.Millisecond
	transport, err := p.start(ctx, profile)
	if err == nil {
		p.Conn = devtools.New(transport)
		err = p.Conn.Session("").Call(ctx, "Browser.getVersion", nil, nil)
	}
	if err != nil {
		p.Kill()
		return nil, p.startFailure(o, err)
	}
	return p, nil
}

func (p *Process) run() error {
	if err := p.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	return nil
}

// Kill ends the browser and its helpers at once. Its profile is not worth a clean exit.
func (p *Process) Kill() {
	if p.Conn != nil {
		p.Conn.Close()
	}
	if p.cmd.Process != nil {
		kill(p.cmd.Process)
		<-p.exited
	}
}

func (p *Process) startFailure(o Options, err error) error {
	log := p.log.String()
	switch {
	case !errors.Is(err, engine.ErrClosed):
	case strings.Contains(strings.ToLower(log), "sandbox"):
		err = errors.New("this system does not allow its sandbox\nif you trust the pages, pass --no-sandbox")
	case o.Headed && strings.Contains(log, "DISPLAY"):
		err = errors.New("there is no display for its window\nleave out --headed")
	case log != "":
		err = fmt.Errorf("it ended with: %s\nrun: browserproof doctor", log[strings.LastIndexByte(log, '\n')+1:])
	default:
		err = errors.New("it ended without a word; is it a Chromium?\nrun: browserproof doctor")
	}
	return fmt.Errorf("the browser %s did not start: %w", o.Path, err)
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, b...)
	t.text = t.text[max(0, len(t.text)-8192):]
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
