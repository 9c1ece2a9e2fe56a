package access

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Check makes all the checks of this file. None of their errors repeats a secret.
func (s Settings) Check() error {
	problems := []error{CheckUsername(s.Username)}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		problems = append(problems, CheckHeader(name, s.Headers[name]))
		if s.hasPassword() && strings.EqualFold(name, "Authorization") {
			problems = append(problems, errors.New("httpCredentials and the header Authorization cannot both be sent\nkeep one of them"))
		}
	}
	if len(s.CACertificate) > 0 {
		problems = append(problems, CheckCACertificate(s.CACertificate))
	}
	if len(s.ClientCertificate) > 0 || len(s.ClientKey) > 0 {
		problems = append(problems, CheckClientCertificate(s.ClientCertificate, s.ClientKey))
	}
	if s.Proxy != (Proxy{}) {
		problems = append(problems, CheckProxy(s.Proxy))
	}
	return errors.Join(problems...)
}

// CheckUsername reports a name that basic authentication cannot carry.
func CheckUsername(name string) error {
	if strings.Contains(name, ":") {
		return errors.New("the username has a colon, which basic authentication takes for the start of the password")
	}
	return nil
}

// connectionHeaders describe one connection or one body, and not who is asking.
var connectionHeaders = []string{"Connection", "Content-Length", "Host", "Keep-Alive", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}

// CheckHeader reports a header that cannot be sent. Space around the value is dropped in sending.
func CheckHeader(name, value string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return fmt.Errorf("%q is not the name of a header\na name has letters, digits and hyphens, as in X-Preview-Token", name)
	case slices.Contains(connectionHeaders, http.CanonicalHeaderKey(name)):
		return fmt.Errorf("the header %s belongs to the connection and cannot be set", name)
	case !httpguts.ValidHeaderFieldValue(strings.TrimSpace(value)):
		return fmt.Errorf("the value of the header %s has a line break or a control character", name)
	}
	return nil
}

// CheckCACertificate reports a file that is not one or more certificates in PEM.
func CheckCACertificate(file []byte) error {
	_, err := parseCertificates(file)
	return err
}

// CheckClientCertificate reports a certificate and a key, both PEM, that are not a usable pair.
// One file that holds both may be given twice.
func CheckClientCertificate(certificate, key []byte) error {
	_, err := parseKeyPair(certificate, key)
	return err
}

// CheckProxy reports a proxy whose server is not an address.
func CheckProxy(p Proxy) error {
	_, err := p.address()
	return err
}

func parseCertificates(file []byte) ([]*x509.Certificate, error) {
	var certificates []*x509.Certificate
	for block, rest := pem.Decode(withoutBOM(file)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("certificate %d in the file is damaged: %w", len(certificates)+1, err)
		}
		certificates = append(certificates, certificate)
	}
	if len(certificates) == 0 {
		return nil, errors.New("the file holds no certificate in PEM\nit should have a line -----BEGIN CERTIFICATE-----; openssl x509 or openssl pkcs12 converts other formats")
	}
	return certificates, nil
}

func parseKeyPair(certificate, key []byte) (tls.Certificate, error) {
	if _, err := parseCertificates(certificate); err != nil {
		return tls.Certificate{}, err
	}
	switch {
	case bytes.Contains(key, []byte("BEGIN ENCRYPTED PRIVATE KEY")), bytes.Contains(key, []byte("Proc-Type: 4,ENCRYPTED")):
		return tls.Certificate{}, errors.New("the client certificate's key is locked with a passphrase\nwrite an unlocked copy with openssl pkey -in KEY -out COPY")
	case !bytes.Contains(key, []byte("PRIVATE KEY-----")):
		return tls.Certificate{}, errors.New("the client certificate has no private key in PEM\nthe key's file should have a line such as -----BEGIN PRIVATE KEY-----")
	}
	pair, err := tls.X509KeyPair(withoutBOM(certificate), withoutBOM(key))
	if err != nil {
		return pair, fmt.Errorf("the client certificate and its key are not a pair: %w", err)
	}
	return pair, nil
}

// withoutBOM drops the mark that some Windows editors put at the start of a file.
func withoutBOM(file []byte) []byte { return bytes.TrimPrefix(file, []byte("\xef\xbb\xbf")) }
