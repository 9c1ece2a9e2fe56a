package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"browserproof/internal/leaf/access"
)

// probeTimeout is generous, because a development server may compile a page when it is first asked.
const probeTimeout = 10 * time.Second

var (
	errNotListening = errors.New("nothing listens there")
	errSilent       = errors.New("it did not answer")
)

func newClient(settings access.Settings) (*http.Client, error) {
	transport, err := access.Transport(settings)
	// A redirect is an answer, and may lead to another site.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, Timeout: probeTimeout, CheckRedirect: stay}, err
}

// probe asks the server's address once, and returns why it is not ready, or nil.
func (s *Server) probe(ctx context.Context) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.settings.URL, nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := s.client.Do(request)
	if err != nil {
		return explain(err)
	}
	_ = response.Body.Close()
	// Many a site has nothing at its root, but a page that was named has to be there.
	missing := response.StatusCode == http.StatusNotFound && len(request.URL.Path) > 1
	if missing || response.StatusCode >= 500 || response.StatusCode == http.StatusProxyAuthRequired {
		return fmt.Errorf("it answered %d", response.StatusCode)
	}
	return nil
}

func explain(err error) error {
	// Waiting will not mend a certificate. The server is up, and the proof will say what is wrong with it.
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" && !failure.Timeout() {
		if unknown, ok := errors.AsType[*net.DNSError](err); ok {
			return unknown
		}
		return errNotListening
	}
	if failure, ok := errors.AsType[*url.Error](err); ok && !failure.Timeout() {
		return failure.Err
	}
	return errSilent
}
