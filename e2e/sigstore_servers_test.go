//go:build sigstore

package e2e

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
)

const (
	signerIdentity = "ci@shop.test"
	fulcioURL      = "http://127.0.0.1:5555"
	rekorURL       = "http://localhost:3000"
	rekorV1URL     = "http://127.0.0.1:3002"
	ctLogURL       = "http://127.0.0.1:6962"
	timestampURL   = "http://127.0.0.1:3004/api/v1/timestamp"
)

// An issuer is a small OpenID Connect provider, which also hands out tokens as GitHub Actions does.
type issuer struct {
	url    string
	key    *rsa.PrivateKey
	issued atomic.Int32
}

func startIssuer(t *testing.T) *issuer {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	i := &issuer{url: server.URL, key: key}
	mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"issuer": %q, "jwks_uri": "%[1]s/keys", "id_token_signing_alg_values_supported": ["RS256"]}`, i.url)
	})
	mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys": [{"kty": "RSA", "e": "AQAB", "n": %q}]}`, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	})
	mux.HandleFunc("/actions", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer job-secret" || r.FormValue("api-version") != "2.0" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		fmt.Fprintf(w, `{"value": %q}`, i.token(r.FormValue("audience"), time.Minute))
	})
	return i
}

func (i *issuer) token(audience string, life time.Duration) string {
	i.issued.Add(1)
	encode := base64.RawURLEncoding.EncodeToString
	claims := fmt.Appendf(nil, `{"iss": %q, "aud": %q, "sub": "ci", "email": %q, "email_verified": true, "exp": %d}`,
		i.url, audience, signerIdentity, time.Now().Add(life).Unix())
	text := encode([]byte(`{"alg":"RS256"}`)) + "." + encode(claims)
	sum := sha256.Sum256([]byte(text))
	signature, _ := i.key.Sign(rand.Reader, sum[:], crypto.SHA256)
	return text + "." + encode(signature)
}

// A sigstore is the real Fulcio, CT log, timestamp authority, and Rekor in both versions. Its
// folder holds root.json, which trusts both logs as the public one does, and a signing config for each.
type sigstore struct {
	dir    string
	issuer *issuer
	// rekor is the version of the log to sign with.
	rekor int
}

func startSigstore(t *testing.T) sigstore {
	requireOnlyLoopback(t)
	s := sigstore{t.TempDir(), startIssuer(t), 1}
	s.save(t, "fulcio.json", fmt.Appendf(nil, `{"OIDCIssuers": {%q: {"IssuerURL": %[1]q, "ClientID": "sigstore", "Type": "email"}}}`, s.issuer.url))
	s.makeLogKeys(t)
	s.save(t, "tsa.pem", s.serve(t, timestampURL+"/certchain",
		"timestamp-server serve --host 127.0.0.1 --port 3004 --timestamp-signer memory --disable-ntp-monitoring"))
	var trust struct {
		Chains []struct{ Certificates []string }
	}
	must(t, json.Unmarshal(s.serve(t, fulcioURL+"/api/v2/trustBundle",
		"fulcio serve --ca ephemeralca --config-path fulcio.json --host 127.0.0.1 --port 5555 --grpc-host 127.0.0.1 --grpc-port 5554 --metrics-port 2113 --ct-log-url "+ctLogURL), &trust))
	s.save(t, "fulcio.pem", []byte(strings.Join(trust.Chains[0].Certificates, "\n")))
	s.serve(t, ctLogURL+"/ct/v1/get-roots",
		"ct-server --http_endpoint 127.0.0.1:6962 --origin localhost --storage_dir "+s.path("ct")+" --private_key ct.pem --roots_pem_file fulcio.pem --ext_key_usages CodeSigning --enable_publication_awaiter=false")
	s.serve(t, rekorURL+"/healthz",
		"rekor-server serve --hostname localhost --http-port 3000 --grpc-port 3001 --http-metrics-port 2114 --storage-dir "+s.path("rekor")+" --signer-filepath rekor.pem --checkpoint-interval 1s")
	s.save(t, "rekor-v1.pub", s.serveRekorV1(t))

	const since = ",start-time=2020-01-01T00:00:00Z"
	cosign(t, s.dir, "trusted-root", "create", "--out", "root.json",
		"--fulcio", "url="+fulcioURL+",certificate-chain=fulcio.pem",
		"--ctfe", "url="+ctLogURL+",public-key=ct.pub"+since,
		"--rekor", "url="+rekorURL+",public-key=rekor.pub,origin=localhost"+since,
		"--rekor", "url="+rekorV1URL+",public-key=rekor-v1.pub"+since,
		"--tsa", "url="+timestampURL+",certificate-chain=tsa.pem").wantExit(t, 0)
	for version, address := range map[int]string{1: rekorV1URL, 2: rekorURL} {
		cosign(t, s.dir, "signing-config", "create", "--out", s.withRekor(version).config(),
			"--fulcio", "url="+fulcioURL+",api-version=1,operator=test"+since,
			"--rekor", fmt.Sprintf("url=%s,api-version=%d,operator=test", address, version)+since, "--rekor-config", "ANY",
			"--tsa", "url="+timestampURL+",api-version=1,operator=test"+since, "--tsa-config", "ANY").wantExit(t, 0)
	}
	return s
}

func (s sigstore) withRekor(version int) sigstore {
	s.rekor = version
	return s
}

func (s sigstore) config() string { return s.path(fmt.Sprintf("config-v%d.json", s.rekor)) }

// serveRekorV1 returns the log's public key. Without the search endpoints, Rekor needs no Redis.
func (s sigstore) serveRekorV1(t *testing.T) []byte {
	const trillian = "127.0.0.1:8090"
	s.start(t, "trillian "+trillian)
	awaitServer(t, "Trillian", func() error {
		connection, err := net.Dial("tcp", trillian)
		if err != nil {
			return err
		}
		return connection.Close()
	})
	return s.serve(t, rekorV1URL+"/api/v1/log/publicKey",
		"rekor-v1-server serve --rekor_server.address 127.0.0.1 --port 3002 --rekor_server.hostname rekor.test --rekor_server.signer memory"+
			" --trillian_log_server.address 127.0.0.1 --trillian_log_server.port 8090"+
			" --enable_retrieve_api=false --enabled_api_endpoints createLogEntry,getLogEntryByUUID,getPublicKey")
}

func requireOnlyLoopback(t *testing.T) {
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the network %s is up, and these servers open ports on every network\nrun: make test-sigstore", i.Name)
		}
	}
}

func (s sigstore) path(name string) string { return filepath.Join(s.dir, name) }

func (s sigstore) save(t *testing.T, name string, data []byte) string {
	must(t, os.WriteFile(s.path(name), data, 0o600))
	return s.path(name)
}

func (s sigstore) makeLogKeys(t *testing.T) {
	ct, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	der, err := x509.MarshalECPrivateKey(ct)
	must(t, err)
	s.save(t, "ct.pem", cryptoutils.PEMEncode(cryptoutils.ECPrivateKeyPEMType, der))
	_, rekor, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	text, err := cryptoutils.MarshalPrivateKeyToPEM(rekor)
	must(t, err)
	s.save(t, "rekor.pem", text)
	for name, key := range map[string]crypto.Signer{"ct.pub": ct, "rekor.pub": rekor} {
		text, err := cryptoutils.MarshalPublicKeyToPEM(key.Public())
		must(t, err)
		s.save(t, name, text)
	}
}

func (s sigstore) start(t *testing.T, command string) {
	args := strings.Fields(command)
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, &log, &log
	must(t, cmd.Start())
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("the log of %s ends:\n%s", args[0], log.String()[max(0, log.Len()-1500):])
		}
	})
}

// serve starts a server, and returns its first good answer at address.
func (s sigstore) serve(t *testing.T, address, command string) (body []byte) {
	s.start(t, command)
	awaitServer(t, address, func() error {
		response, err := http.Get(address)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return errors.New(response.Status)
		}
		body, err = io.ReadAll(response.Body)
		return err
	})
	return body
}

func awaitServer(t *testing.T, server string, ask func() error) {
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if err := ask(); err == nil {
			return
		} else if time.Since(start) > time.Minute {
			t.Fatalf("%s does not answer: %v", server, err)
		}
	}
}
