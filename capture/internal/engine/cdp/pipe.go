package cdp

import (
	"context"
	"fmt"
	"io"

	"browserproof/capture/internal/engine/cdp/devtools"
)

// AttachPipe is [Attach] for a browser that has no port. Its owner carries the protocol's
// messages, each ending in a zero byte, and names the live tab by its id.
func AttachPipe(ctx context.Context, in io.ReadCloser, out io.WriteCloser, targetID string) (*Browser, error) {
	b := &Browser{}
	if err := b.connect(ctx, devtools.New(devtools.Pipe(in, out)), false); err != nil {
		return nil, fmt.Errorf("the page's browser could not be reached: %w", err)
	}
	var found struct{ TargetInfo targetInfo }
	if err := b.root.Call(ctx, "Target.getTargetInfo", devtools.Params{"targetId": targetID}, &found); err != nil {
		b.Close()
		return nil, fmt.Errorf("the page is gone: %w", err)
	}
	b.live = &found.TargetInfo
	return b, nil
}
