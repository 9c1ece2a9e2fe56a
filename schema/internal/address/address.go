// Package address tells the forms of address in a spec apart.
package address

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
)

// A Web is an http or https address. Its parts keep their spelling, which net/url
// would change, so that a secret in one can still be found and removed.
type Web struct{ Scheme, User, Host, Rest string }

// ParseWeb splits an address, and reports whether it is a valid http or https one.
func ParseWeb(s string) (Web, bool) {
	scheme, rest, _ := strings.Cut(s, "://")
	end := strings.IndexAny(rest+"/", `/?#\`)
	at := strings.LastIndexByte(rest[:end], '@') + 1
	a := Web{strings.ToLower(scheme), rest[:at], rest[at:end], rest[end:]}
	u, err := url.Parse("//" + a.Host)
	if err != nil || u.Hostname() == "" {
		return a, false
	}
	_, err = strconv.ParseUint(cmp.Or(u.Port(), "0"), 10, 16)
	return a, err == nil && (a.Scheme == "http" || a.Scheme == "https")
}

func (a Web) String() string { return a.Scheme + "://" + a.User + a.Host + a.Rest }

// Origin returns the scheme and the host, in lower case and without a default port.
func (a Web) Origin() string {
	port := map[string]string{"http": ":80", "https": ":443"}[a.Scheme]
	return a.Scheme + "://" + strings.TrimSuffix(strings.ToLower(a.Host), port)
}

// IsPath reports whether s is a path on the page's own origin. A browser reads //host
// and /\host as another host.
func IsPath(s string) bool {
	return strings.HasPrefix(s, "/") && !strings.HasPrefix(s, "//") && !strings.HasPrefix(s, `/\`)
}

// IsBesideSpec reports whether s names a file relative to the spec's folder.
func IsBesideSpec(s string) bool {
	s = strings.ReplaceAll(s, `\`, "/")
	return strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../")
}

// FilePath reads the path of a relative address as a browser would.
func FilePath(path string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	if decoded, err := url.PathUnescape(path); err == nil {
		return decoded
	}
	return path
}
