package capture

import (
	"context"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// cardScript shows a document, and returns its height once its pictures are ready.
const cardScript = `({async show(html) {
	document.write(html);
	document.close();
	await Promise.allSettled([...document.images].map((image) => image.decode()));
	return document.documentElement.scrollHeight;
}})`

// Card photographs a page of our own making, in a context of its own, as card.png.
func (b *Browser) Card(ctx context.Context, html string) (Picture, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Second, engine.ErrUnresponsive)
	defer cancel()
	size := schema.Viewport{Width: 1200, Height: 200}
	s, err := b.NewSession(ctx, &schema.Spec{Viewport: size}, SessionOptions{})
	if err != nil {
		return Picture{}, err
	}
	defer s.Close()
	tab := s.Tab().engine
	realm, err := tab.Isolate(ctx, cardScript)
	if err == nil {
		err = realm.Call(ctx, &size.Height, "show", html)
	}
	if err == nil {
		err = tab.Resize(ctx, size)
	}
	if err != nil {
		return Picture{}, err
	}
	png, err := tab.Screenshot(ctx)
	return NewPicture("card.png", "card", "", png), err
}
