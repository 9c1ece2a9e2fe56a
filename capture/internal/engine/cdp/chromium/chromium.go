// Package chromium starts and ends a browser process.
package chromium

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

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
	log    startLog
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
	if err := keepTemporaryFilesIn(p.cmd, o.Dir); err != nil {
		return nil, err
	}
	p.cmd.Stderr = &p.log
	p.cmd.WaitDelay = 200 * time.Millisecond
	transport, err := p.start(ctx, profile)
	if err == nil {
		p.Conn = devtools.New(transport)
		err = p.Conn.Session("").Call(ctx, "Browser.getVersion", nil, nil)
	}
	if err != nil {
		p.Kill()
		return nil, startFailure(o, p.log.String(), err)
	}
	return p, nil
}

// longestTempDir leaves room for the socket that a full Chromium makes below its
// TMPDIR, such as com.google.chrome.for.testing.XXXXXX/SingletonSocket. It does
// not start if that path is longer than the 107 bytes that Linux allows.
const longestTempDir = 48

// keepTemporaryFilesIn makes dir the command's TMPDIR, under a short name if its own is too long.
func keepTemporaryFilesIn(cmd *exec.Cmd, dir string) (err error) {
	if runtime.GOOS == "linux" && len(dir) > longestTempDir {
		cmd.Dir, dir = dir, "/proc/self/cwd"
		cmd.Path, err = filepath.Abs(cmd.Path)
		cmd.Args[0] = cmd.Path
	}
	cmd.Env = append(cmd.Environ(), "TMPDIR="+dir)
	return err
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
