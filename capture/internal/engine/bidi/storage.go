package bidi

import (
	"context"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

func (t *tab) Evaluate(ctx context.Context, result any, function string, args ...any) error {
	r, err := t.newRealm(ctx, t.id, "({run: "+function+"})")
	if err != nil {
		return err
	}
	return r.Call(ctx, result, "run", args...)
}

// Visit cannot empty the tab's history. It ends on a blank page, which [tab.Traverse] takes for the history's start.
func (t *tab) Visit(ctx context.Context, origins []string, there func(origin string) error) error {
	var added struct{ Intercept string }
	if err := t.call(ctx, "network.addIntercept", wire.Params{"phases": []string{"beforeRequestSent"}, "contexts": []string{t.id}}, &added); err != nil {
		return err
	}
	t.visiting.Store(true)
	defer t.visiting.Store(false)
	defer func() { _ = t.call(ctx, "network.removeIntercept", wire.Params{"intercept": added.Intercept}, nil) }()
	for _, origin := range origins {
		if err := t.show(ctx, origin+"/"); err != nil {
			return err
		}
		if err := there(origin); err != nil {
			return err
		}
	}
	return t.show(ctx, "about:blank")
}

func (t *tab) show(ctx context.Context, address string) error {
	if err := t.Navigate(ctx, address); err != nil {
		return err
	}
	return t.AwaitParsed(ctx)
}

func (t *tab) answerWithEmptyPage(request string) {
	text := func(value string) wire.Params { return wire.Params{"type": "string", "value": value} }
	engine.InBackground(func(ctx context.Context) {
		_ = t.call(ctx, "network.provideResponse", wire.Params{"request": request, "statusCode": 200, "body": text("<!doctype html>"), "headers": []wire.Params{
			{"name": "Content-Type", "value": text("text/html")}, {"name": "Cache-Control", "value": text("no-store")},
		}}, nil)
	})
}
