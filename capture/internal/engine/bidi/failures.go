package bidi

import (
	"cmp"

	"browserproof/capture/internal/engine"
)

// codes has the name that all engines use for each of Firefox's failures that has one.
var codes = map[string]string{
	"NS_BINDING_ABORTED":                engine.Aborted,
	"NS_BINDING_CANCELLED_OLD_LOAD":     engine.Aborted,
	"NS_BINDING_RETARGETED":             engine.Aborted,
	"NS_ERROR_ABORT":                    engine.Aborted,
	"NS_ERROR_DOM_ABORT_ERR":            engine.Aborted,
	"NS_ERROR_PARSED_DATA_CACHED":       engine.Aborted,
	"NS_ERROR_CONNECTION_REFUSED":       "net::ERR_CONNECTION_REFUSED",
	"NS_ERROR_UNKNOWN_HOST":             "net::ERR_NAME_NOT_RESOLVED",
	"NS_ERROR_NET_RESET":                "net::ERR_CONNECTION_RESET",
	"NS_ERROR_NET_INTERRUPT":            "net::ERR_CONNECTION_CLOSED",
	"NS_ERROR_NET_EMPTY_RESPONSE":       "net::ERR_EMPTY_RESPONSE",
	"NS_ERROR_NET_TIMEOUT":              "net::ERR_CONNECTION_TIMED_OUT",
	"NS_ERROR_REDIRECT_LOOP":            "net::ERR_TOO_MANY_REDIRECTS",
	"NS_ERROR_PORT_ACCESS_NOT_ALLOWED":  "net::ERR_UNSAFE_PORT",
	"NS_ERROR_DOCUMENT_NOT_CACHED":      "net::ERR_CACHE_MISS",
	"NS_ERROR_FILE_NOT_FOUND":           "net::ERR_FILE_NOT_FOUND",
	"NS_ERROR_PROXY_CONNECTION_REFUSED": "net::ERR_PROXY_CONNECTION_FAILED",
	"NS_ERROR_GENERATE_FAILURE(NS_ERROR_MODULE_SECURITY, SEC_ERROR_UNKNOWN_ISSUER)":            "net::ERR_CERT_AUTHORITY_INVALID",
	"NS_ERROR_GENERATE_FAILURE(NS_ERROR_MODULE_SECURITY, MOZILLA_PKIX_ERROR_SELF_SIGNED_CERT)": "net::ERR_CERT_AUTHORITY_INVALID",
	"NS_ERROR_GENERATE_FAILURE(NS_ERROR_MODULE_SECURITY, SEC_ERROR_EXPIRED_CERTIFICATE)":       "net::ERR_CERT_DATE_INVALID",
	"NS_ERROR_GENERATE_FAILURE(NS_ERROR_MODULE_SECURITY, SSL_ERROR_BAD_CERT_DOMAIN)":           "net::ERR_CERT_COMMON_NAME_INVALID",
}

func codeOf(firefoxName string) string { return cmp.Or(codes[firefoxName], firefoxName) }

// failureOf returns the code with which a request would have failed if the browser had made the connection itself.
func (c *browserContext) failureOf(e networkEvent) string {
	code := codeOf(e.ErrorText)
	if c.gateway == nil || code == engine.Aborted {
		return code
	}
	return cmp.Or(engine.CodeOf(c.gateway.Failure(e.Request.URL)), code)
}
