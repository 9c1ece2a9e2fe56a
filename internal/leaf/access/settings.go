// Package access holds what it takes to reach a site that is not open to everyone.
package access

// Settings are a project's "access". Credentials go only to Origin.
type Settings struct {
	// Origin is the site's own, as in https://staging.shop.test.
	Origin string
	// Username and Password are for basic authentication.
	Username, Password string
	Headers            map[string]string
	// CACertificate is the PEM of the certificate authorities to trust besides the system's.
	CACertificate []byte
	// ClientCertificate and ClientKey are PEM.
	ClientCertificate, ClientKey []byte
	Proxy                        Proxy
	IgnoreHTTPSErrors            bool
}

// A Proxy carries all of the browser's requests, if it has a Server.
type Proxy struct {
	Server, Username, Password string
	// Bypass lists the hosts that are reached directly, with commas between them.
	Bypass string
}
