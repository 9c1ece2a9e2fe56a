// Package act does steps, and resolves Playwright's selectors. It is the only
// user of playwright-go. Playwright joins a tab when it is first needed there,
// and has no part in opening, watching or picturing a page.
package act

import (
	"context"
	"crypto/rand"
	_ "embed" // for the selector engine's script
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// handOverEngine names the selector engine that passes each match on to the observer.
const handOverEngine = "browserproof"

//go:embed handover.js
var handOverScript string

// ErrDriverEnded means that Playwright's process has gone.
var ErrDriverEnded = errors.New("the Playwright driver ended")

// A Driver is the Node.js process that runs Playwright. It starts on first use.
type Driver struct {
	// Channel names the DOM event with which selectors hand elements to the observer. No page can guess it.
	Channel string

	node, folder, scratch string
	// lost is told when the process ends by itself.
	lost     func(error)
	starting sync.Once
	begun    atomic.Bool
	// started is closed once pw or err is set.
	started chan struct{}
	pw      *playwright.Playwright
	err     error
}

// NewDriver returns the driver in folder, which node is to run. It keeps its files in scratch.
func NewDriver(node, folder, scratch string, lost func(error)) *Driver {
	return &Driver{Channel: rand.Text(), node: node, folder: folder, scratch: scratch, lost: lost, started: make(chan struct{})}
}

// Start starts the process in the background, unless that has been done.
func (d *Driver) Start() {
	d.starting.Do(func() {
		d.begun.Store(true)
		go func() {
			defer close(d.started)
			if d.err = d.run(); d.err != nil {
				d.err = fmt.Errorf("the Playwright driver did not start: %w\nrun: browserproof setup", d.err)
			}
		}()
	})
}

func (d *Driver) run() (err error) {
	// playwright-go takes the path of Node.js from nowhere else.
	if err := os.Setenv("PLAYWRIGHT_NODEJS_PATH", d.node); err != nil {
		return err
	}
	_ = os.Unsetenv("PLAYWRIGHT_CLI_PATH") // it would replace the driver that setup checked
	_ = os.Unsetenv("DEBUGP")              // playwright-go would print every message, with the passwords in them
	if d.pw, err = playwright.Run(&playwright.RunOptions{DriverDirectory: d.folder, Stdout: io.Discard, Stderr: io.Discard}); err != nil {
		return err
	}
	script := fmt.Sprintf("(%s)(%q)", handOverScript, d.Channel)
	return d.pw.Selectors.Register(handOverEngine, playwright.Script{Content: &script}, playwright.SelectorsRegisterOptions{ContentScript: new(true)})
}

// Await starts the process if need be, and returns once it can be used.
func (d *Driver) Await(ctx context.Context) error {
	d.Start()
	select {
	case <-d.started:
		return d.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Ping returns once the process has answered. One that was never needed has nothing to answer for.
func (d *Driver) Ping(ctx context.Context) error {
	select {
	case <-d.started:
	default:
		if d.begun.Load() {
			return d.Await(ctx)
		}
		return nil
	}
	return awaitDone(ctx, context.Background(), func() error {
		if d.err != nil {
			return d.err
		}
		client, err := d.pw.Request.NewContext()
		if err != nil {
			return err
		}
		return client.Dispose()
	})
}

// Stop gives the process some time to end by itself, which is when it saves its code cache, and then kills it.
func (d *Driver) Stop(patience time.Duration) {
	d.starting.Do(func() {
		d.err = ErrDriverEnded
		close(d.started)
	})
	select {
	case <-d.started:
	case <-time.After(3 * time.Second):
		return // it is stuck in its start, and ends when we do and its input closes
	}
	if d.pw == nil {
		return
	}
	if process, err := os.FindProcess(d.pw.Pid()); err == nil {
		defer time.AfterFunc(patience, func() { _ = process.Kill() }).Stop()
	}
	_ = d.pw.Stop()
}

// await runs a call to Playwright, which a frozen driver never answers, until ctx or life ends.
func await[T any](ctx, life context.Context, call func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := call()
		done <- outcome{value, err}
	}()
	var zero T
	select {
	case o := <-done:
		if o.err != nil && life.Err() != nil {
			return zero, context.Cause(life)
		}
		return o.value, o.err
	case <-life.Done():
		return zero, context.Cause(life)
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}

// awaitDone is await for a call with no result.
func awaitDone(ctx, life context.Context, call func() error) error {
	_, err := await(ctx, life, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// milliseconds is a timeout for Playwright, to which 0 means none.
func milliseconds(d time.Duration) *float64 { return new(float64(max(d.Milliseconds(), 1))) }

// A Refusal is an error of Playwright's own, as against that of a lost browser or a missed deadline.
type Refusal struct {
	// TimedOut is true if Playwright waited in vain.
	TimedOut bool
	// endOfList is true if a scroll found no more to scroll through.
	endOfList bool
	// log is the whole message. Its later lines repeat what was typed, so they are never shown.
	log string
}

var methodPrefix = regexp.MustCompile(`^((\w+\.\w+|playwright|timeout|Error): ?)+`)

func (r *Refusal) Error() string {
	firstLine, _, _ := strings.Cut(r.log, "\n")
	return methodPrefix.ReplaceAllString(firstLine, "")
}

// asRefusal turns an error of Playwright's into a [*Refusal], and leaves any other as it is.
func asRefusal(err error) error {
	if !errors.Is(err, playwright.ErrPlaywright) {
		return err
	}
	return &Refusal{TimedOut: errors.Is(err, playwright.ErrTimeout), log: err.Error()}
}

// IsRefusal reports whether err is a [*Refusal].
func IsRefusal(err error) bool {
	_, is := errors.AsType[*Refusal](err)
	return is
}
