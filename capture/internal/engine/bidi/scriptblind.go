package bidi

import (
	"context"
	_ "embed" // for the script that lists possible hosts
	"errors"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// This file finds what no isolated script can: closed shadow roots, and what a custom element keeps to itself.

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

func (r *realm) FindGeneratedText(context.Context, string) error { return errors.ErrUnsupported }

func (r *realm) Internals(ctx context.Context, method string, args ...any) (engine.Internals, error) {
	element, err := r.invoke(ctx, "(element) => element", method, args)
	if err != nil {
		return engine.Internals{}, err
	}
	value, err := r.tab.callFunction(ctx, wire.Params{"context": r.frameID}, engine.ValueProperty, wire.Params{"this": nodeArgument(element)})
	if _, thrown := errors.AsType[*engine.ScriptError](err); thrown {
		err = nil // the getter is the page's
	}
	return engine.Internals{Value: valueOf[*string](value)}, err
}
