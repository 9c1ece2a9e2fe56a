package chromium

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
)

// ProfileAddress returns the WebSocket address of the browser that runs on a profile folder.
func ProfileAddress(profile string) (string, error) {
	file := filepath.Join(profile, "DevToolsActivePort")
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	lines := strings.Fields(string(data))
	if len(lines) != 2 {
		return "", fmt.Errorf("%s does not hold a port and a path", file)
	}
	return "ws://127.0.0.1:" + lines[0] + lines[1], nil
}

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
