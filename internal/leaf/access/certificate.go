package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"sync"
	"time"
)

// GatewayKey returns the base64 of the SHA-256 of the public key that this process's gateways show.
// A browser must accept that key for any host. It is made afresh in each process, and never stored.
func GatewayKey() string {
	digest := sha256.Sum256(gatewayCertificate().Leaf.RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(digest[:])
}

var gatewayCertificate = sync.OnceValue(func() *tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "browserproof"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 1, 0)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
})

// must is for calls whose arguments are fixed, so that only a mistake in this package makes them fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
