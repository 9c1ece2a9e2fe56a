package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/capture/internal/engine/socket"
)

var (
	portOnly    = regexp.MustCompile(`^\d{1,5}$`)
	hostAndPort = regexp.MustCompile(`^(\[[\da-f:]+\]|[\w.-]+):\d{1,5}/?$`)
)

// CheckEndpoint returns an error if endpoint is not a port, an http or ws address, or a folder.
func CheckEndpoint(endpoint string) error {
	_, err := parseEndpoint(endpoint)
	return err
}

// parseEndpoint returns nil for a profile folder.
func parseEndpoint(endpoint string) (*url.URL, error) {
	switch {
	case portOnly.MatchString(endpoint):
		endpoint = "http://127.0.0.1:" + endpoint
	case hostAndPort.MatchString(endpoint):
		endpoint = "http://" + endpoint
	}
	if u, err := url.Parse(endpoint); err == nil && u.Host != "" && strings.Contains(" http https ws wss ", " "+u.Scheme+" ") {
		return u, nil
	}
	if info, err := os.Stat(endpoint); err != nil || !info.IsDir() {
		return nil, errors.New("it is no port, no http or ws address, and no profile folder")
	}
	return nil, nil
}

// dial connects to the browser that endpoint names.
func dial(ctx context.Context, endpoint string) (engine.Transport, error) {
	u, err := parseEndpoint(endpoint)
	var address string
	switch {
	case err != nil:
	case u == nil:
		if address, err = chromium.ProfileAddress(endpoint); errors.Is(err, fs.ErrNotExist) {
			err = errors.New("no browser with remote debugging runs on that profile: it has no DevToolsActivePort")
		}
	case strings.HasPrefix(u.Scheme, "ws") && !strings.HasPrefix(u.Path, "/devtools/page/"):
		address = u.String()
	default:
		address, err = askAddress(ctx, *u)
	}
	if err != nil {
		return nil, err
	}
	transport, err := socket.Dial(ctx, address)
	if refused, ok := errors.AsType[*net.OpError](err); ok {
		return nil, refused
	}
	return transport, err
}

// askAddress asks a browser's HTTP port for its WebSocket address.
func askAddress(ctx context.Context, u url.URL) (string, error) {
	if strings.HasPrefix(u.Path, "/devtools/page/") {
		u.Scheme, u.Path = strings.Replace(u.Scheme, "ws", "http", 1), ""
	}
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/json/version") + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", fmt.Errorf("%w\nstart the browser with --remote-debugging-port", errors.Unwrap(err))
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) != nil || version.WebSocketDebuggerURL == "" {
		return "", fmt.Errorf("it answered %s, not as a browser's debugging port does\nfor a Chrome that was opened up at chrome://inspect, give its profile folder", response.Status)
	}
	return version.WebSocketDebuggerURL, nil
}
