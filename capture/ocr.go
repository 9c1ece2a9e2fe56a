package capture

import (
	"context"
	"slices"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/ocr"
	"browserproof/internal/leaf/ocrfiles"
	"browserproof/schema"
)

// OCROptions say how text is read from canvases, images and videos.
type OCROptions struct {
	// Folder is where `browserproof setup --ocr` has put the models.
	Folder string
	// Launch starts a browser to run the models in, for a session whose own is attached or lent.
	Launch func(context.Context) (*Browser, error)
}

// readerState is a browser's reader of drawn text, which all its sessions share.
type readerState struct {
	mu     sync.Mutex
	shared *ocr.Shared
	// host is the browser that was launched for it, if one was.
	host *Browser
}

// readerFor returns the browser's reader, or nil if there are no options. It costs nothing until it is used.
func (b *Browser) readerFor(o *OCROptions) *ocr.Shared {
	if o == nil {
		return nil
	}
	b.reader.mu.Lock()
	defer b.reader.mu.Unlock()
	if b.reader.shared == nil {
		b.reader.shared = &ocr.Shared{Folder: o.Folder, Host: func(ctx context.Context) (engine.Browser, error) { return b.readerHost(ctx, o) }}
	}
	return b.reader.shared
}

// readerHost keeps the models out of a browser that someone else controls, who could change what they read.
func (b *Browser) readerHost(ctx context.Context, o *OCROptions) (_ engine.Browser, err error) {
	if !b.attached && b.address == "" {
		return b.engine, nil
	}
	if err := ocrfiles.Check(o.Folder); err != nil {
		return nil, err
	}
	b.reader.close()
	b.reader.mu.Lock()
	defer b.reader.mu.Unlock()
	if err := b.Err(); err != nil {
		return nil, err
	}
	if b.reader.host, err = o.Launch(ctx); err != nil {
		return nil, err
	}
	return b.reader.host.engine, nil
}

func (r *readerState) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.host != nil {
		r.host.Close()
		r.host = nil
	}
}

// prepareReader refuses a spec with drawn text before any step is done, if the models are missing. Otherwise it loads them while the page does.
func (b *Browser) prepareReader(spec *schema.Spec, o *OCROptions) error {
	assertions := spec.Assertions
	for _, step := range spec.AllSteps() {
		assertions = slices.Concat(assertions, step.Assertions)
	}
	if o == nil || !slices.ContainsFunc(schema.Leaves(assertions...), func(a schema.Assertion) bool { return a.Drawn }) {
		return nil
	}
	if err := ocrfiles.Check(o.Folder); err != nil {
		return err
	}
	go func() {
		_ = b.readerFor(o).Use(b.life, func(context.Context, *ocr.Reader) error { return nil }) // a look tries again, and reports it
	}()
	return nil
}
