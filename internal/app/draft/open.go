package draft

import (
	"cmp"
	"context"
	"time"

	"browserproof/capture"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/support"
	"browserproof/schema"
)

// attachTimeout bounds reaching a live tab.
const attachTimeout = 10 * time.Second

// FromAddress drafts a spec, to be saved as specFile, from a web address or a local file.
// project is nil unless the address is on its site.
func FromAddress(ctx context.Context, typed, specFile string, project *schema.Project, o proving.Options) (*Draft, error) {
	address, settings, err := locate(typed, specFile, project)
	if err != nil {
		return nil, err
	}
	settings.Browser = cmp.Or(o.BrowserName(), browsername.OrDefault(settings.Browser))
	if err := support.Check(o.Use(proving.Source{}), settings); err != nil {
		return nil, err
	}
	start := func(ctx context.Context) (*capture.Browser, error) { return o.Browsers().Start(ctx, settings.Browser) }
	d, err := fromBrowser(ctx, start, settings, o, address)
	return d, fault.CannotCheck.Wrap(err)
}

// FromLiveTab drafts a spec with no url from a tab of someone else's browser.
func FromLiveTab(ctx context.Context, tab proving.Tab) (*Draft, error) {
	attach := func(ctx context.Context) (*capture.Browser, error) { return tab.Attach(ctx, attachTimeout) }
	d, err := fromBrowser(ctx, attach, &schema.Spec{}, proving.Options{}, Address{})
	return d, fault.CannotCheck.Wrap(err)
}

// fromBrowser opens the url of settings, if it has one, and drafts from what the tab then shows.
func fromBrowser(ctx context.Context, start func(context.Context) (*capture.Browser, error), settings *schema.Spec, o proving.Options, address Address) (*Draft, error) {
	browser, err := start(ctx)
	if err != nil {
		return nil, err
	}
	defer browser.Close()
	session, err := browser.NewSession(ctx, settings, capture.SessionOptions{StorageState: o.StorageState, OCR: o.OCR()})
	if err != nil {
		return nil, err
	}
	if settings.URL != "" {
		if err := session.Tab().Open(ctx, settings.URL, time.Duration(settings.TimeoutMs)*time.Millisecond); err != nil {
			return nil, address.redact(err)
		}
	}
	return fromTab(ctx, session.Tab(), address)
}
