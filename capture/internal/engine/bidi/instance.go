package bidi

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"browserproof/capture/internal/engine/bidi/firefox"
	"browserproof/capture/internal/engine/bidi/wire"
	"browserproof/internal/leaf/limits"
)

// An instance is one Firefox, and the one session that it allows.
type instance struct {
	process *firefox.Process
	conn    *wire.Conn
	traits  firefox.Traits
	version string
	// home is the blank tab that Firefox started with, which keeps its window open between contexts.
	home string
	// current is the context that it serves, if any.
	current atomic.Pointer[browserContext]
}

func startInstance(ctx context.Context, o firefox.Options) (*instance, error) {
	process, err := firefox.Start(ctx, o)
	if err != nil {
		return nil, err
	}
	in := &instance{process: process, traits: o.Traits}
	in.conn = wire.New(process.Transport, func(m wire.Message) {
		if c := in.current.Load(); c != nil {
			c.onEvent(m)
		}
	})
	if err := in.startSession(ctx); err != nil {
		process.Kill()
		return nil, fmt.Errorf("the browser %s did not start: %w\nrun: browserproof doctor", o.Path, err)
	}
	return in, nil
}

func (in *instance) startSession(ctx context.Context) error {
	var session struct {
		Capabilities struct{ BrowserVersion string }
	}
	// Dialogs are ours to answer.
	capabilities := wire.Params{"webSocketUrl": true, "unhandledPromptBehavior": wire.Params{"default": "ignore"}}
	if err := in.conn.Call(ctx, "session.new", wire.Params{"capabilities": wire.Params{"alwaysMatch": capabilities}}, &session); err != nil {
		return err
	}
	in.version = session.Capabilities.BrowserVersion
	var tree struct{ Contexts []frameInfo }
	if err := in.conn.Call(ctx, "browsingContext.getTree", wire.Params{"maxDepth": 0}, &tree); err != nil {
		return err
	} else if len(tree.Contexts) > 0 {
		in.home = tree.Contexts[0].Context
	}
	return in.conn.Batch(ctx,
		wire.Command{Method: "session.subscribe", Params: wire.Params{"events": []string{"browsingContext", "network", "log", "script", "input"}}},
		// Left alone, a request for a password would open a dialog that no event reports.
		wire.Command{Method: "network.addIntercept", Params: wire.Params{"phases": []string{"authRequired"}}},
		wire.Command{Method: "network.addDataCollector", Params: wire.Params{"dataTypes": []string{"request", "response"}, "maxEncodedDataSize": limits.CallBytes}},
	)
}

// isFit reports whether the process that runs the pages answers. A script that never ends would hold up the next context's too.
func (in *instance) isFit(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return in.conn.Call(ctx, "script.evaluate", wire.Params{"target": isolatedIn(in.home), "expression": "0", "awaitPromise": false}, nil) == nil
}
