package bidi

import (
	"context"
	_ "embed" // for the script that lists possible hosts
	"errors"

	"browserproof/capture/internal/engine/bidi/wire"
)

// This file finds what no isolated script can: closed shadow roots, and the text of counters and quotes.

//go:embed hosts.js
var hostsScript string

// FindClosedRoots has Firefox describe each element that could have one, since a description includes the root.
func (r *realm) FindClosedRoots(ctx context.Context, method string) error {
	for arguments := []wire.Params{textArgument(method)}; ; {
		hosts, err := r.apply(ctx, hostsScript, arguments...)
		if err != nil {
			return err
		}
		arguments = arguments[:1]
		for _, host := range valueOf[[]struct {
			Value struct{ ShadowRoot remoteValue }
		}](hosts) {
			if root := host.Value.ShadowRoot; root.SharedID != "" {
				arguments = append(arguments, nodeArgument(root))
			}
		}
		if len(arguments) == 1 {
			return nil
		}
	}
}

// FindGeneratedText has nothing to go by: the protocol does not give the layout's text.
func (r *realm) FindGeneratedText(context.Context, string) error { return errors.ErrUnsupported }
