package bidi

import (
	"context"
	_ "embed" // for the scripts
	"errors"

	"browserproof/capture/internal/engine/bidi/wire"
)

// This file finds what no isolated script can: closed shadow roots, and the text of counters and quotes.

var (
	//go:embed hosts.js
	hostsScript string
	//go:embed preload.js
	preloadScript string
)

// FindClosedRoots has Firefox describe each element that could have one, since a description includes the root.
func (r *realm) FindClosedRoots(ctx context.Context, method string) error {
	again := wire.Params{"type": "boolean", "value": r.searching.Swap(true)}
	for arguments := []wire.Params{textArgument(method), again}; ; {
		hosts, err := r.apply(ctx, hostsScript, arguments...)
		if err != nil {
			return err
		}
		arguments = arguments[:2]
		for _, host := range valueOf[[]struct {
			Value struct{ ShadowRoot remoteValue }
		}](hosts) {
			if root := host.Value.ShadowRoot; root.SharedID != "" {
				arguments = append(arguments, nodeArgument(root))
			}
		}
		if len(arguments) == 2 {
			r.searching.Store(false)
			return nil
		}
	}
}

// FindGeneratedText has nothing to go by: the protocol does not give the layout's text.
func (r *realm) FindGeneratedText(context.Context, string) error { return errors.ErrUnsupported }
