package capture

import (
	"context"
	"maps"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/observe"
	"browserproof/capture/internal/pictures"
	"browserproof/schema"
)

type (
	// A Look is what a tab showed at one moment for some assertions: an observation
	// for each, and the moment. Its methods read the page again, and make its pictures.
	Look = observe.Look
	// LookOptions say how far a look goes.
	LookOptions = observe.LookOptions
	// PictureOptions say which pictures to make of a look.
	PictureOptions = observe.PictureOptions
	// An Album is the pictures of one look.
	Album = pictures.Album
	// A Picture is a PNG file for the evidence.
	Picture = pictures.Picture
)

// NewPicture describes a PNG file.
func NewPicture(path, kind, caption string, png []byte) Picture {
	return pictures.NewPicture(path, kind, caption, png)
}

func (t *Tab) subject() observe.Subject {
	s, beside := t.session, t.session.isBeside(t.engine)
	s.mu.Lock()
	defer s.mu.Unlock()
	// The log asks about tabs while it is locked, and must not wait for the session then.
	besides := maps.Clone(s.besides)
	return observe.Subject{
		Tab: t.page, Log: s.log, Live: t.live, Beside: beside, URL: t.URL(), Masks: s.masks, Axe: s.options.Axe, Diagnose: t.diagnose,
		Reader: s.browser.readerFor(s.options.OCR),
		// A tab that was opened beside the others stands alone.
		Counts: func(other engine.Tab) bool { return other == t.engine || !beside && !besides[other] },
	}
}

// Look observes the tab for assertions. What could not be observed is marked in
// the observation; an error means that the tab or the browser is lost.
func (t *Tab) Look(ctx context.Context, assertions []schema.Assertion, o LookOptions) (*Look, error) {
	return observe.At(ctx, t.subject(), assertions, o)
}

// AwaitChange waits, for at most patience, for a sign that the page has changed since it was last
// read, and reports whether one came. That costs far less than a look, but some changes give no sign.
func (t *Tab) AwaitChange(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := t.page.Bound(ctx, patience+time.Second/2)
	defer cancel()
	return t.page.AwaitChange(ctx, patience)
}

// Sweep scrolls through the page and back, so that what loads only when it comes near does load.
func (t *Tab) Sweep(ctx context.Context) error { return observe.Sweep(ctx, t.subject()) }

// Still returns a masked picture of the window, without a path. It returns nil
// if the page cannot give one at once, and that does the tab no harm.
func (t *Tab) Still(ctx context.Context) *Picture {
	ctx, cancel := t.page.Bound(ctx, 2*time.Second)
	defer cancel()
	if t.session.log.AwaitedDocument(t.engine) != "" {
		return nil
	}
	png, err := observe.Window(ctx, t.subject())
	if err != nil {
		return nil
	}
	return new(NewPicture("", "frame", "", png))
}

// ObserverVersion changes whenever the same page would be observed differently.
const ObserverVersion = 2
