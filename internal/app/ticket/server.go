package ticket

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
)

// ErrNotSet is wrapped by the error for a server or a token that was not given.
var ErrNotSet = errors.New("is not set")

// serverAddress returns the given address, or else that in the variable. Its
// errors never quote the address, which may hold a credential.
func serverAddress(given, variable, example string) (string, error) {
	source := "--server"
	if given == "" {
		given, source = os.Getenv(variable), variable
	}
	if given = strings.TrimSpace(given); given == "" {
		return "", fmt.Errorf("%s %w\nset it to an address such as %s, or give --server", variable, ErrNotSet, example)
	}
	u, err := url.Parse(given)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http":
		return "", fmt.Errorf("%s is not a web address\nwrite it in full, starting with https://", source)
	case u.User != nil || strings.ContainsAny(given, "?#"):
		return "", fmt.Errorf("%s has a user, a query or a fragment\ngive the server's address alone; the token comes from the environment", source)
	case u.Scheme == "http" && !isLoopback(u.Hostname()):
		return "", fmt.Errorf("%s would send the token unencrypted to %s\nuse https://; plain http is for this machine only", source, u.Hostname())
	}
	return strings.TrimRight(u.String(), "/"), nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// tokenIn returns the token in the variable; kind says what belongs there.
func tokenIn(variable, kind string) (string, error) {
	token := strings.TrimSpace(os.Getenv(variable))
	if token == "" {
		return "", fmt.Errorf("%s %w\nset it to %s", variable, ErrNotSet, kind)
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s has a space or a character that no token has\nset it to the token alone", variable)
	}
	return token, nil
}
