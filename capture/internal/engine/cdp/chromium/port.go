package chromium

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
