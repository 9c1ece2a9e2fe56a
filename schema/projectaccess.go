package schema

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"browserproof/internal/leaf/access"
	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/address"
	"browserproof/schema/internal/read"
)

// shortestSecretHeader is the length from which a header's value is taken for a secret without
// being marked as one. To withhold "1" or "de-CH" would garble the evidence and protect nothing.
const shortestSecretHeader = 8

// access reads a project's "access", with the files that it names.
func (l projectLoader) access(n *read.Node) {
	a := &l.project.Access
	a.Origin = originOf(l.project.BaseURL)
	if n == nil {
		return
	}
	credentials := n.Get("httpCredentials")
	a.Username, a.Password = credentials.TextOf("username"), credentials.TextOf("password")
	l.refuse(credentials, access.CheckUsername(a.Username))
	l.headers(n.Get("headers"))
	if authority := n.Get("caCertificate"); authority != nil {
		a.CACertificate = l.pem(authority)
		l.refuse(authority, access.CheckCACertificate(a.CACertificate))
	}
	l.clientCertificate(n.Get("clientCertificate"))
	if proxy := n.Get("proxy"); proxy != nil {
		a.Proxy = proxyOf(proxy)
		l.refuse(proxy, access.CheckProxy(a.Proxy))
	}
	if ignore := n.Get("ignoreHTTPSErrors"); ignore != nil {
		a.IgnoreHTTPSErrors = ignore.Text == "true"
	}
	if len(l.List) == 0 {
		l.refuse(n, a.Check())
	}
	for _, secret := range a.Secrets() {
		l.withhold(secret)
	}
}

func originOf(text string) string {
	if web, ok := address.ParseWeb(text); ok {
		return web.Origin()
	}
	return ""
}

// refuse records err, whose second line is its hint, as a problem with n, unless n has one already.
func (l projectLoader) refuse(n *read.Node, err error) {
	if err != nil && !n.HasFault() {
		cause, hint, _ := strings.Cut(err.Error(), "\n")
		l.Fail(n, cause, hint)
	}
}

// withhold adds a value to the project's secrets, under a name that no variable can have.
func (l projectLoader) withhold(value string) {
	secrets := l.project.Secrets
	if !slices.Contains(slices.Collect(maps.Values(secrets)), value) {
		secrets[fmt.Sprintf("access.%d", len(secrets))] = value
	}
}

func (l projectLoader) headers(headers *read.Node) {
	a := &l.project.Access
	for _, n := range headers.Members() {
		l.refuse(n, access.CheckHeader(n.Key, n.Expanded))
		if a.Headers == nil {
			a.Headers = map[string]string{}
		}
		value := strings.TrimSpace(n.Expanded)
		a.Headers[n.Key] = value
		// A site may show a token without the "Bearer" before it.
		if _, token, _ := strings.Cut(value, " "); strings.EqualFold(n.Key, "Authorization") && len(token) >= shortestSecretHeader {
			l.withhold(token)
		}
		if len(value) >= shortestSecretHeader {
			l.withhold(value)
		}
	}
}

func (l projectLoader) clientCertificate(n *read.Node) {
	if n == nil {
		return
	}
	a := &l.project.Access
	a.ClientCertificate = l.pem(cmp.Or(n.Get("certPath"), n.Get("cert"), n))
	a.ClientKey = a.ClientCertificate
	if key := cmp.Or(n.Get("keyPath"), n.Get("key")); key != nil {
		a.ClientKey = l.pem(key)
	}
	l.refuse(n, access.CheckClientCertificate(a.ClientCertificate, a.ClientKey))
}

// pem returns the content of the file that n names, or n itself if it is PEM, as a CI's secret may be.
func (l projectLoader) pem(n *read.Node) []byte {
	if strings.Contains(n.Expanded, "-----BEGIN ") {
		return []byte(n.Expanded)
	}
	data, err := l.options.readPart(pathFrom(l.project.Dir, n.Expanded))
	if err != nil {
		l.Fail(n, fmt.Sprintf("cannot read %s: %v", read.Quote(n.Text), err), "a relative path starts from "+l.project.Dir)
	} else if len(data) > limits.SpecBytes {
		l.Fail(n, fmt.Sprintf("%s is larger than %d bytes", read.Quote(n.Text), limits.SpecBytes), "")
	}
	return data
}

// proxyOf takes a name and a password out of the proxy's address, so that the address can be shown.
func proxyOf(n *read.Node) access.Proxy {
	p := access.Proxy{Server: strings.TrimSpace(cmp.Or(n.Get("server"), n).Expanded), Username: n.TextOf("username"), Password: n.TextOf("password"), Bypass: n.TextOf("bypass")}
	scheme, rest, hasScheme := strings.Cut(p.Server, "://")
	if !hasScheme {
		scheme, rest = "http", p.Server
	}
	// A password from a variable is not escaped, so all before the last @ is the user's.
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		name, password, _ := strings.Cut(rest[:at], ":")
		p.Server, p.Username, p.Password = scheme+"://"+rest[at+1:], cmp.Or(p.Username, unescape(name)), cmp.Or(p.Password, unescape(password))
	}
	return p
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
