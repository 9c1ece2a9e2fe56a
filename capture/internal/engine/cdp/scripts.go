package cdp

import (
	"context"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/realm"
)

func (t *tab) Isolate(ctx context.Context, script string) (engine.Realm, error) {
	return t.realmOf(ctx, t.session, t.id, script)
}

// realmOf returns the realm of a frame's current document, and makes it if there is none yet.
func (t *tab) realmOf(ctx context.Context, session devtools.Session, frameID, script string) (engine.Realm, error) {
	t.mu.Lock()
	r := t.realms[frameID]
	if own, ok := t.frameSessions[frameID]; ok {
		session = own
	}
	t.mu.Unlock()
	if r != nil && r.IsAlive(ctx) {
		return r, nil
	}
	r, err := realm.New(ctx, session, frameID, script, t.realmOf)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.realms[frameID] = r
	return r, nil
}

func (t *tab) Evaluate(ctx context.Context, result any, function string, args ...any) error {
	r, err := realm.New(ctx, t.session, t.id, "({run: "+function+"})", t.realmOf)
	if err != nil {
		return err
	}
	return r.Call(ctx, result, "run", args...)
}
