package engine

import (
	"crypto/x509"
	"errors"
	"net"
	"strings"
	"syscall"

	"browserproof/internal/leaf/access"
)

// This file names the failures of a gateway, which makes connections in a browser's place.

var errorCodes = []struct {
	err  error
	code string
}{
	{access.ErrPassword, "net::ERR_INVALID_AUTH_CREDENTIALS"},
	{access.ErrNoCertificate, "net::ERR_SSL_CLIENT_AUTH_CERT_NEEDED"},
	{access.ErrCertificate, "net::ERR_BAD_SSL_CLIENT_AUTH_CERT"},
	{access.ErrProxyPassword, "net::ERR_PROXY_AUTH_REQUESTED"},
	{access.ErrProxyUnreachable, "net::ERR_PROXY_CONNECTION_FAILED"},
	{access.ErrProxyRefused, "net::ERR_TUNNEL_CONNECTION_FAILED"},
	{syscall.ECONNREFUSED, "net::ERR_CONNECTION_REFUSED"},
	{syscall.ECONNRESET, "net::ERR_CONNECTION_RESET"},
	{syscall.ETIMEDOUT, "net::ERR_CONNECTION_TIMED_OUT"},
	{syscall.EHOSTUNREACH, "net::ERR_ADDRESS_UNREACHABLE"},
	{syscall.ENETUNREACH, "net::ERR_ADDRESS_UNREACHABLE"},
}

// CodeOf returns the code of a [NetworkError] for one of Go's errors, or "" if it has none.
func CodeOf(err error) string {
	if err == nil {
		return ""
	}
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch text := err.Error(); {
	case errors.As(err, new(*net.DNSError)):
		return "net::ERR_NAME_NOT_RESOLVED"
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return "net::ERR_CERT_AUTHORITY_INVALID"
	case errors.As(err, new(x509.HostnameError)):
		return "net::ERR_CERT_COMMON_NAME_INVALID"
	case isInvalid && invalid.Reason == x509.Expired:
		return "net::ERR_CERT_DATE_INVALID"
	case strings.Contains(text, "x509: "):
		return "net::ERR_CERT_INVALID"
	case strings.Contains(text, "tls: "):
		return "net::ERR_SSL_PROTOCOL_ERROR"
	}
	return ""
}
