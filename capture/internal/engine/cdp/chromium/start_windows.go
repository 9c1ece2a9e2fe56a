package chromium

import (
	"context"
	"os"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/socket"
)

// start connects through a port, since a child cannot be handed extra pipes here.
func (p *Process) start(ctx context.Context, profile string) (engine.Transport, error) {
	p.cmd.Args = append(p.cmd.Args, "--remote-debugging-port=0")
	if err := p.run(); err != nil {
		return nil, err
	}
	address, err := p.awaitPort(ctx, profile)
	if err != nil {
		return nil, err
	}
	return socket.Dial(ctx, address)
}

func kill(process *os.Process) { _ = process.Kill() }

func (p *Process) awaitPort(ctx context.Context, profile string) (string, error) {
	for {
		if address, err := ProfileAddress(profile); err == nil {
			return address, nil
		}
		select {
		case <-time.After(10 * time.Millisecond):
		case <-p.exited:
			return "", engine.ErrClosed
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}
