package sign

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	sigstore "github.com/sigstore/sigstore-go/pkg/sign"
)

func TestFulcioCannotEchoTheTokenIntoAnError(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "refused "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	defer server.Close()
	fulcio := tokenHidingFulcio{sigstore.NewFulcio(&sigstore.FulcioOptions{BaseURL: server.URL})}
	_, err := fulcio.GetCertificate(t.Context(), testSigner().keys, &sigstore.CertificateProviderOptions{IDToken: "e30.eyJzdWIiOiJjaSJ9.c2ln"})
	wantError(t, err, "refused Bearer [token]")
}

func TestARekorAnswerWithoutETagIsAnError(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_, _ = io.WriteString(w, `{"entry": {}}`)
	}))
	defer server.Close()
	logs := []sigstore.Transparency{panicSafeRekor{sigstore.NewRekor(&sigstore.RekorOptions{BaseURL: server.URL})}}
	_, err := sigstore.Bundle(&sigstore.DSSEData{Data: []byte("{}"), PayloadType: payloadType}, testSigner().keys, sigstore.BundleOptions{TransparencyLogs: logs})
	wantError(t, err, "ETag")
}
