package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

const (
	stagingPassword = "Vx7-staging-Qp2m"
	previewToken    = "Lk4-preview-Zr9w"
)

// issueCertificate returns a certificate for an address on loopback, or a new authority if issuer is nil.
func issueCertificate(t *testing.T, issuer *tls.Certificate, ip string, validFor time.Duration) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: rand.Text()}, NotBefore: time.Now().Add(-24 * time.Hour), NotAfter: time.Now().Add(validFor)}
	if issuer == nil {
		template.IsCA, template.BasicConstraintsValid, template.KeyUsage = true, true, x509.KeyUsageCertSign
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	} else {
		template.IPAddresses = []net.IP{net.ParseIP(ip)}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	must(t, err)
	leaf, err := x509.ParseCertificate(der)
	must(t, err)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func certificatePEM(c *tls.Certificate) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Leaf.Raw}))
}

func keyPairPEM(t *testing.T, c *tls.Certificate) string {
	der, err := x509.MarshalPKCS8PrivateKey(c.PrivateKey)
	must(t, err)
	return certificatePEM(c) + string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

// serveWithTLS serves plain HTTP if config is nil.
func serveWithTLS(t *testing.T, config *tls.Config, handler http.HandlerFunc) string {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	if server.TLS, server.EnableHTTP2 = config, true; config == nil {
		server.Start()
	} else {
		config.NextProtos = []string{"h2", "http/1.1"}
		server.StartTLS()
	}
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

const stagingPage = `<!doctype html><title>Staging</title><iframe src="/text/frame"></iframe><p>%s</p><script>
const other = %q, text = (address, options) => fetch(address, options).then((answer) => answer.text());
const message = (source) => new Promise((resolve, reject) => { source.onmessage = (e) => resolve(e.data); source.onerror = reject; });
const socket = (origin) => message(new WebSocket(origin.replace("http", "ws") + "/socket"));
Promise.all([
	text("/text/fetch"), text("/own", {method: "POST", body: "sent", headers: {Authorization: "Bearer own"}}), socket(location.origin),
	message(new Worker("/worker.js")), message(new EventSource("/events")), navigator.serviceWorker.register("/empty.js").then(() => "service"),
	text("/away"), socket(other), fetch("/admin").then((answer) => answer.status), text("/raw/a%%2Fc?x=1;y"),
].map((result) => result.catch(() => "FAILED"))).then((results) => document.body.append(results.join(" ")));
</script>`

const stagingSpec = `{"url": "/", "timeoutMs": 30000, "assertions": [
	{"type": "text", "value": "fetch Bearer own sent socket worker event service other socket 401 /raw/a%2Fc?x=1;y"}, {"type": "text", "value": "frame"}]}`

func greetSocket(w http.ResponseWriter, r *http.Request) {
	if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
		_ = conn.Write(r.Context(), websocket.MessageText, []byte("socket"))
		_ = conn.Close(websocket.StatusNormalClosure, "")
	}
}

// serveStaging serves a site that wants a password and a header, beside another origin that must get
// neither. With an authority, both speak TLS and ask for a client certificate, which the site requires.
func serveStaging(t *testing.T, authority *tls.Certificate) string {
	config := func(clientAuth tls.ClientAuthType) *tls.Config {
		if authority == nil {
			return nil
		}
		clients := x509.NewCertPool()
		clients.AddCert(authority.Leaf)
		return &tls.Config{Certificates: []tls.Certificate{*issueCertificate(t, authority, "127.0.0.1", time.Hour)}, ClientAuth: clientAuth, ClientCAs: clients}
	}
	other := serveWithTLS(t, config(tls.RequestClientCert), func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Header.Get("X-Preview")+r.Header.Get("Proxy-Authorization") != "" || r.TLS != nil && len(r.TLS.PeerCertificates) > 0 {
			t.Errorf("another origin got credentials at %s", r.URL)
		}
		if w.Header().Set("Access-Control-Allow-Origin", "*"); r.URL.Path == "/socket" {
			greetSocket(w, r)
			return
		}
		fmt.Fprint(w, "other")
	})
	return serveWithTLS(t, config(tls.RequireAndVerifyClientCert), func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		if password != stagingPassword && r.URL.Path != "/own" || r.Header.Get("X-Preview") != previewToken || r.URL.Path == "/admin" {
			w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
			http.Error(w, "Who is there?", http.StatusUnauthorized)
			return
		}
		answerAsStaging(w, r, other)
	})
}

func answerAsStaging(w http.ResponseWriter, r *http.Request, other string) {
	switch path := r.URL.Path; {
	case path == "/":
		fmt.Fprintf(w, stagingPage, r.Header.Get("Authorization")+" "+previewToken, other)
	case path == "/own":
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Header.Get("Authorization"), body)
	case path == "/socket":
		greetSocket(w, r)
	case path == "/away":
		http.Redirect(w, r, other, http.StatusFound)
	case path == "/events":
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: event\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case strings.HasSuffix(path, ".js"):
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `fetch("/text/worker").then((answer) => answer.text()).then((text) => self.postMessage?.(text))`)
	case strings.HasPrefix(path, "/raw/"):
		fmt.Fprint(w, r.RequestURI)
	default:
		fmt.Fprint(w, strings.TrimPrefix(path, "/text/"))
	}
}

type accessKeys = map[string]any

func stagingAccess(t *testing.T, authority *tls.Certificate) accessKeys {
	keys := accessKeys{"httpCredentials": accessKeys{"username": "qa", "password": stagingPassword}, "headers": accessKeys{"X-Preview": previewToken}}
	if authority != nil {
		keys["caCertificate"], keys["clientCertificate"] = certificatePEM(authority), keyPairPEM(t, issueCertificate(t, authority, "127.0.0.1", time.Hour))
	}
	return keys
}

// runWithAccess runs a command on spec.json, in a project with those access settings.
func runWithAccess(t *testing.T, site string, keys accessKeys, spec, command string, args ...string) result {
	dir := t.TempDir()
	project, err := json.Marshal(accessKeys{"baseUrl": site, "access": keys})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "browserproof.json"), project, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "spec.json"), []byte(spec), 0o600))
	return call{dir: dir, args: append([]string{command, "spec.json"}, args...)}.run(t)
}

func TestAccessReachesOnlyTheSite(t *testing.T) {
	t.Parallel()
	authority := issueCertificate(t, nil, "", time.Hour)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		r := runWithAccess(t, serveStaging(t, authority), stagingAccess(t, authority), stagingSpec, "run", "--browser", browser).wantExit(t, 0)
		if r.report(t).Browser.IgnoreHTTPSErrors {
			t.Error("the report says that certificates were not checked")
		}
	})
}

func TestAccessInALentBrowserIsSecret(t *testing.T) {
	t.Parallel()
	spec := strings.Replace(stagingSpec, `"value": "frame"}`, `"value": "frame"}, {"type": "text", "selector": "p", "value": "Basic"}`, 1)
	r := runWithAccess(t, serveStaging(t, nil), stagingAccess(t, nil), spec, "exec", "--strict=false", "--", "true").wantExit(t, 0)
	report, err := os.ReadFile(filepath.Join(r.evidence(), "report.json"))
	must(t, err)
	wantContains(t, string(report), "[secret]")
	for _, secret := range []string{stagingPassword, previewToken, base64.StdEncoding.EncodeToString([]byte("qa:" + stagingPassword))} {
		if strings.Contains(string(report)+r.stdout+r.stderr, secret) {
			t.Errorf("%s is in the output", secret)
		}
	}
}

const openSiteSpec = `{"url": "/", "timeoutMs": 30000, "assertions": [{"type": "text", "value": "Welcome"}]}`

func TestAccessFailuresAreNamed(t *testing.T) {
	t.Parallel()
	authority := issueCertificate(t, nil, "", time.Hour)
	siteWith := func(issuer *tls.Certificate, ip string, validFor time.Duration) string {
		config := &tls.Config{Certificates: []tls.Certificate{*issueCertificate(t, issuer, ip, validFor)}}
		return serveWithTLS(t, config, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Welcome") })
	}
	trusting, stranger := accessKeys{"caCertificate": certificatePEM(authority)}, siteWith(issueCertificate(t, nil, "", time.Hour), "127.0.0.1", time.Hour)
	wrongPassword := stagingAccess(t, authority)
	wrongPassword["httpCredentials"] = accessKeys{"username": "qa", "password": "not-the-one"}
	wrongCertificate := accessKeys{"caCertificate": certificatePEM(authority), "clientCertificate": keyPairPEM(t, issueCertificate(t, nil, "", time.Hour))}
	for _, c := range []struct {
		site      string
		keys      accessKeys
		want, key string
	}{
		{stranger, trusting, "is not trusted", "caCertificate"},
		{siteWith(authority, "127.0.0.2", time.Hour), trusting, "for another name", "caCertificate"},
		{siteWith(authority, "127.0.0.1", -time.Hour), trusting, "out of date", "caCertificate"},
		{serveStaging(t, authority), trusting, "asks for a client certificate", "clientCertificate"},
		{serveStaging(t, authority), wrongCertificate, "refused the client certificate", "clientCertificate"},
		{serveStaging(t, authority), wrongPassword, "401", "httpCredentials"},
	} {
		t.Run(c.want, func(t *testing.T) {
			failure := runWithAccess(t, c.site, c.keys, openSiteSpec, "run").wantExit(t, 3).report(t).Error
			wantContains(t, failure, c.want)
			wantContains(t, failure, c.key)
		})
	}
	if !runWithAccess(t, stranger, accessKeys{"ignoreHTTPSErrors": true}, openSiteSpec, "run").wantExit(t, 0).report(t).Browser.IgnoreHTTPSErrors {
		t.Error("the report does not say that certificates went unchecked")
	}
}
