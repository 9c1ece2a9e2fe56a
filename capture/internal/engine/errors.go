package engine

import (
	"errors"
	"fmt"
)

var (
	// ErrClosed means that the connection to the browser is gone.
	ErrClosed = errors.New("the browser closed or crashed")
	// ErrTabClosed says that a tab ended because it was closed.
	ErrTabClosed = PageFaultf("the tab was closed")
	// ErrCrashed says that a tab ended because its process did.
	ErrCrashed = PageFaultf("the page crashed")
	// ErrChanged means that a document or a node went away while it was being used.
	ErrChanged = errors.New("the page changed while it was examined")
	// ErrUnresponsive is the cause of a deadline that only a stuck page, browser or driver would miss.
	ErrUnresponsive = errors.New("no answer from the browser")
)

// A ScriptError is an exception in one of our own in-page scripts.
type ScriptError struct{ Message string }

func (e *ScriptError) Error() string { return "the observer failed on this page: " + e.Message }

// Recoverable reports whether err spoils only one attempt to look, so that the tab can be looked at again.
func Recoverable(err error) bool {
	_, thrown := errors.AsType[*ScriptError](err)
	return thrown || errors.Is(err, ErrChanged)
}

// A PageFault is an error whose cause lies in the site or its tabs, and not in the browser or its set-up.
type PageFault struct{ error }

func (e *PageFault) Unwrap() error { return e.error }

// PageFaultf is [fmt.Errorf] for a [*PageFault].
func PageFaultf(format string, args ...any) error { return &PageFault{fmt.Errorf(format, args...)} }

// Blocked is the error for someone else's tab that does not answer.
func Blocked(address string) error {
	return PageFaultf("the tab at %s is blocked: a dialog is open in it, or a script of it never ends\nanswer the dialog, and run again", address)
}

// A NetworkError is the code for a navigation that failed, such as "net::ERR_CONNECTION_REFUSED".
// Every engine uses Chromium's name for a failure that has one.
type NetworkError string

var networkWords = map[NetworkError]string{
	"net::ERR_CONNECTION_REFUSED":          "nothing is listening there",
	"net::ERR_NAME_NOT_RESOLVED":           "the host name is unknown",
	"net::ERR_CONNECTION_RESET":            "the server reset the connection",
	"net::ERR_EMPTY_RESPONSE":              "the server closed the connection without an answer",
	"net::ERR_TOO_MANY_REDIRECTS":          "it redirects without end",
	"net::ERR_CERT_AUTHORITY_INVALID":      "its certificate is not trusted",
	"net::ERR_CERT_DATE_INVALID":           "its certificate is out of date",
	"net::ERR_CERT_COMMON_NAME_INVALID":    "its certificate is for another name",
	"net::ERR_UNSAFE_PORT":                 "browsers refuse that port",
	"net::ERR_CERT_INVALID":                "its certificate is not valid",
	"net::ERR_INVALID_AUTH_CREDENTIALS":    "it answered 401: the username or password is wrong or missing",
	"net::ERR_SSL_CLIENT_AUTH_CERT_NEEDED": "it asks for a client certificate",
	"net::ERR_BAD_SSL_CLIENT_AUTH_CERT":    "it refused the client certificate",
	"net::ERR_PROXY_AUTH_REQUESTED":        "the proxy's username or password is wrong or missing",
	"net::ERR_PROXY_CONNECTION_FAILED":     "the proxy cannot be reached",
	"net::ERR_TUNNEL_CONNECTION_FAILED":    "the proxy did not connect to it",
}

// accessKeys has, for the failures that a project's access can mend, the key to look at.
var accessKeys = map[NetworkError]string{
	"net::ERR_CERT_AUTHORITY_INVALID":      "caCertificate",
	"net::ERR_CERT_DATE_INVALID":           "caCertificate",
	"net::ERR_CERT_COMMON_NAME_INVALID":    "caCertificate",
	"net::ERR_CERT_INVALID":                "caCertificate",
	"net::ERR_INVALID_AUTH_CREDENTIALS":    "httpCredentials",
	"net::ERR_SSL_CLIENT_AUTH_CERT_NEEDED": "clientCertificate",
	"net::ERR_BAD_SSL_CLIENT_AUTH_CERT":    "clientCertificate",
	"net::ERR_PROXY_AUTH_REQUESTED":        "proxy",
	"net::ERR_PROXY_CONNECTION_FAILED":     "proxy",
}

func (e NetworkError) hint() string {
	switch key := accessKeys[e]; key {
	case "":
		return ""
	case "caCertificate":
		return "\nit must be current, for this host, and from a public authority or the one in the project file's access.caCertificate"
	default:
		return "\ncheck access." + key + " in the project file"
	}
}

func (e NetworkError) Error() string {
	if words := networkWords[e]; words != "" {
		return fmt.Sprintf("%s (%s)%s", words, string(e), e.hint())
	}
	return string(e)
}
