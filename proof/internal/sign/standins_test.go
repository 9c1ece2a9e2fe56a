package sign

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/cyberphone/json-canonicalization/go/src/webpki.org/jsoncanonicalizer"
	"github.com/digitorus/timestamp"
	"github.com/sigstore/rekor/pkg/generated/models"
	"github.com/sigstore/rekor/pkg/types"
	"github.com/sigstore/rekor/pkg/util"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"
	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"
)

const (
	testIdentity = "ci@shop.test"
	testIssuer   = "https://issuer.test"
)

// standIns are a Fulcio, a timestamp authority and a version 1 Rekor in one server. The log checks,
// stores and signs its entries with Rekor's own packages. make test-sigstore runs the real servers.
type standIns struct {
	url                   string
	caKey, tsaKey, logKey *ecdsa.PrivateKey
	ca, tsa               *x509.Certificate

	sync.Mutex
	tree    *testonly.Tree
	entries map[string]models.LogEntry
	// loseAnswer has the log store the next entry, and answer as a failing proxy does.
	loseAnswer bool
}

func newKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func startStandIns(t *testing.T) *standIns {
	s := &standIns{caKey: newKey(), tsaKey: newKey(), logKey: newKey(), tree: testonly.New(rfc6962.DefaultHasher), entries: map[string]models.LogEntry{}}
	s.ca = &x509.Certificate{Subject: pkix.Name{CommonName: "test"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	s.ca = s.certify(s.ca, s.caKey.Public())
	timeStamping := must(asn1.Marshal([]asn1.ObjectIdentifier{{1, 3, 6, 1, 5, 5, 7, 3, 8}}))
	s.tsa = s.certify(&x509.Certificate{
		Subject: pkix.Name{CommonName: "time"}, ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{2, 5, 29, 37}, Critical: true, Value: timeStamping}},
	}, s.tsaKey.Public())
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/v2/signingCert", s.issue)
	mux.HandleFunc("POST /api/v1/timestamp", s.stamp)
	mux.HandleFunc("POST /api/v1/log/entries", s.addEntry)
	mux.HandleFunc("GET /api/v1/log/entries/{id}", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(s.entries[r.PathValue("id")])
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		defer s.Unlock()
		w.Header().Set("Content-Type", "application/json")
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *standIns) certify(template *x509.Certificate, key crypto.PublicKey) *x509.Certificate {
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Minute), time.Now().Add(time.Hour)
	return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, s.ca, key, s.caKey))))
}

func (s *standIns) issue(w http.ResponseWriter, r *http.Request) {
	var in struct {
		PublicKeyRequest struct{ PublicKey struct{ Content string } }
	}
	noError(json.NewDecoder(r.Body).Decode(&in))
	leaf := s.certify(&x509.Certificate{
		EmailAddresses: []string{testIdentity}, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageCodeSigning},
		ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 57264, 1, 1}, Value: []byte(testIssuer)}},
	}, must(cryptoutils.UnmarshalPEMToPublicKey([]byte(in.PublicKeyRequest.PublicKey.Content))))
	fmt.Fprintf(w, `{"signedCertificateDetachedSct": {"chain": {"certificates": [%q]}}}`, must(cryptoutils.MarshalCertificateToPEM(leaf)))
}

func (s *standIns) stamp(w http.ResponseWriter, r *http.Request) {
	asked := must(timestamp.ParseRequest(must(io.ReadAll(r.Body))))
	stamp := timestamp.Timestamp{HashAlgorithm: asked.HashAlgorithm, HashedMessage: asked.HashedMessage, Time: time.Now(), Policy: asn1.ObjectIdentifier{1, 2, 3}}
	w.Header().Set("Content-Type", "application/timestamp-reply")
	_, _ = w.Write(must(stamp.CreateResponseWithOpts(s.tsa, s.tsaKey, crypto.SHA256)))
}

func (s *standIns) logID() []byte {
	sum := sha256.Sum256(must(x509.MarshalPKIXPublicKey(s.logKey.Public())))
	return sum[:]
}

func (s *standIns) addEntry(w http.ResponseWriter, r *http.Request) {
	var proposed models.DSSE
	noError(json.NewDecoder(r.Body).Decode(&proposed))
	// This checks the envelope's signature, as the log does.
	leaf := must(types.CanonicalizeEntry(r.Context(), must(types.CreateVersionedEntry(&proposed))))
	id := hex.EncodeToString(rfc6962.DefaultHasher.HashLeaf(leaf))
	w.Header().Set("Location", "/api/v1/log/entries/"+id)
	if s.entries[id] != nil {
		w.WriteHeader(http.StatusConflict)
		fmt.Fprint(w, `{"code": 409, "message": "an equivalent entry already exists"}`)
		return
	}
	s.entries[id] = models.LogEntry{id: s.integrate(r, leaf)}
	if s.loseAnswer {
		s.loseAnswer = false
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	w.Header().Set("ETag", id)
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(s.entries[id])
}

// integrate appends a leaf. As in the public log, which has earlier shards, an entry's index is larger than its place in the tree.
func (s *standIns) integrate(r *http.Request, leaf []byte) models.LogEntryAnon {
	const earlierShards, treeID = 1_000_000, 1234567890
	place := s.tree.Size()
	s.tree.AppendData(leaf)
	entry := models.LogEntryAnon{
		Body: leaf, LogID: new(hex.EncodeToString(s.logID())), LogIndex: new(int64(earlierShards + place)), IntegratedTime: new(time.Now().Unix()),
	}
	signer := must(signature.LoadSigner(s.logKey, crypto.SHA256))
	promise := must(signer.SignMessage(bytes.NewReader(must(jsoncanonicalizer.Transform(must(entry.MarshalBinary()))))))
	proof := &models.InclusionProof{
		LogIndex: new(int64(place)), TreeSize: new(int64(s.tree.Size())), RootHash: new(hex.EncodeToString(s.tree.Hash())), Hashes: []string{},
		Checkpoint: new(string(must(util.CreateAndSignCheckpoint(r.Context(), "rekor.test", treeID, s.tree.Size(), s.tree.Hash(), signer)))),
	}
	for _, hash := range must(s.tree.InclusionProof(place, s.tree.Size())) {
		proof.Hashes = append(proof.Hashes, hex.EncodeToString(hash))
	}
	entry.Verification = &models.LogEntryAnonVerification{InclusionProof: proof, SignedEntryTimestamp: promise}
	return entry
}

// files writes the signing config and the trusted root.
func (s *standIns) files(dir string) (config, root string) {
	const since = `"validFor": {"start": "2020-01-01T00:00:00Z"}`
	service := func(path string) string {
		return fmt.Sprintf(`[{"url": %q, "majorApiVersion": 1, "operator": "test", %s}]`, s.url+path, since)
	}
	encode := base64.StdEncoding.EncodeToString
	config = fmt.Sprintf(`{"mediaType": "application/vnd.dev.sigstore.signingconfig.v0.2+json", "caUrls": %s, "rekorTlogUrls": %[1]s, "tsaUrls": %s,
		"rekorTlogConfig": {"selector": "ANY"}, "tsaConfig": {"selector": "ANY"}}`, service(""), service("/api/v1/timestamp"))
	root = fmt.Sprintf(`{"mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
		"certificateAuthorities": [{"uri": %[1]q, "certChain": {"certificates": [{"rawBytes": %[3]q}]}, %[2]s}],
		"timestampAuthorities": [{"uri": %[1]q, "certChain": {"certificates": [{"rawBytes": %[4]q}, {"rawBytes": %[3]q}]}, %[2]s}],
		"tlogs": [{"baseUrl": %[1]q, "hashAlgorithm": "SHA2_256", "logId": {"keyId": %[5]q},
			"publicKey": {"rawBytes": %[6]q, "keyDetails": "PKIX_ECDSA_P256_SHA_256", %[2]s}}]}`,
		s.url, since, encode(s.ca.Raw), encode(s.tsa.Raw), encode(s.logID()), encode(must(x509.MarshalPKIXPublicKey(s.logKey.Public()))))
	return put(dir, "config.json", config), put(dir, "root.json", root)
}
