package cdp

import (
	"context"
	"errors"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/internal/leaf/access"
)

// LaunchToLend is [Launch] for a browser whose default context is used. That context's
// proxy can only be set at the start, so the project's access has to be known by then.
func LaunchToLend(ctx context.Context, o chromium.Options, settings access.Settings) (*Browser, error) {
	if settings.IsZero() {
		return launchWithDoor(ctx, o)
	}
	gateway, err := access.StartGateway(settings)
	if err != nil {
		return nil, err
	}
	o.Proxy = gateway.Address()
	b, err := launchWithDoor(ctx, o)
	if err != nil {
		gateway.Close()
		return nil, err
	}
	b.gateway = gateway
	go func() {
		<-b.Closed()
		gateway.Close()
	}()
	return b, nil
}

// openGateway gives the context the gateway that its settings need, if they need one.
func (c *browserContext) openGateway() (err error) {
	switch b, settings := c.browser, c.settings.Access; {
	case settings.IsZero():
	case b.live != nil:
		err = settings.RefuseWith("--cdp")
	case b.host != nil:
		err = settings.RefuseWith("--ws-endpoint")
	case !c.shared:
		c.gateway, err = access.StartGateway(settings)
	case b.gateway == nil:
		err = errors.New("the browser to be lent was started without the project's access")
	default:
		c.gateway = b.gateway
	}
	return err
}

// closeGateway leaves alone the gateway of a lent browser, which lives as long as that does.
func (c *browserContext) closeGateway() {
	if !c.shared {
		c.gateway.Close()
	}
}

// noteAddress remembers where a request goes until it ends, since the event of a failure does not say.
func (c *browserContext) noteAddress(method string, e networkEvent) {
	switch {
	case c.gateway == nil:
	case method == "Network.requestWillBeSent":
		c.addresses.Store(e.RequestID, e.Request.URL)
	case method == "Network.loadingFinished":
		c.addresses.Delete(e.RequestID)
	}
}

// hangUps are the browser's codes for a request on which the gateway has hung up.
var hangUps = []string{"net::ERR_EMPTY_RESPONSE", "net::ERR_CONNECTION_CLOSED", "net::ERR_CONNECTION_RESET", "net::ERR_HTTP2_PROTOCOL_ERROR", "net::ERR_SOCKET_NOT_CONNECTED"}

// failureOf returns the code with which a request would have failed if the browser had made the connection itself.
func (c *browserContext) failureOf(requestID, code string) string {
	address, known := c.addresses.Load(requestID)
	if !known || !slices.Contains(hangUps, code) {
		return code
	}
	if cause := engine.CodeOf(c.gateway.Failure(address.(string))); cause != "" {
		return cause
	}
	return code
}

// navigationError is the error for the tab's latest navigation, which failed with a code.
func (t *tab) navigationError(code string) error {
	return engine.NetworkError(t.context.failureOf(t.loadingNow().request, code))
}
