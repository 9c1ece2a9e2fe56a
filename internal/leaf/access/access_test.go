package access

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestIsSite(t *testing.T) {
	for address, want := range map[string]bool{
		"https://shop.test/a": true, "wss://SHOP.test:443/": true,
		"http://shop.test:443/": false, "https://shop.test:8443/": false, "https://a.shop.test/": false, "https://shop.test@other.test/": false,
	} {
		if got := (Settings{Origin: "https://shop.test"}).IsSite(must(url.Parse(address))); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func TestBypass(t *testing.T) {
	proxy := Proxy{Server: "proxy.test:3128", Bypass: "cdn.test, *.inner.test,api.test:8443, 10.0.0.0/8"}
	for host, direct := range map[string]bool{
		"cdn.test": true, "a.inner.test": true, "api.test:8443": true, "10.1.2.3": true,
		"mycdn.test": false, "winner.test": false, "api.test": false, "localhost": false, "127.0.0.1": false,
	} {
		if via := must(proxy.routeTo(&url.URL{Scheme: "https", Host: host})); (via == nil) != direct {
			t.Errorf("%s goes through %v", host, via)
		}
	}
}

func TestCheck(t *testing.T) {
	for want, s := range map[string]Settings{
		"has a colon":          {Username: "a:b"},
		"not the name":         {Headers: map[string]string{"X Token": "hunter2"}},
		"line break":           {Headers: map[string]string{"X-Token": "hunter2\nHost: a"}},
		"cannot both be sent":  {Username: "qa", Headers: map[string]string{"authorization": "hunter2"}},
		"holds no certificate": {CACertificate: []byte("hunter2")},
		"not an address":       {Proxy: Proxy{Server: "http://qa:hunter2@proxy.test:port"}},
	} {
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := (Settings{Username: "qa", Headers: map[string]string{"X-Token": "abc\n"}, Proxy: Proxy{Server: "proxy.test:3128"}}).Check(); err != nil {
		t.Error(err)
	}
}

func TestSecrets(t *testing.T) {
	s := Settings{Username: "qa", Password: "pw", Headers: map[string]string{"X-Env": "staging", "X-Key": "abc123", "User-Agent": "A long name of a browser"}}
	if got := s.Secrets(); !slices.Equal(got, []string{"abc123", "cWE6cHc=", "pw"}) {
		t.Errorf("got %q", got)
	}
}

func TestRefuseWith(t *testing.T) {
	if err := (Settings{Origin: "https://shop.test"}).RefuseWith("--cdp"); err != nil {
		t.Error(err)
	}
	if err := (Settings{Password: "pw"}).RefuseWith("--cdp"); !strings.Contains(fmt.Sprint(err), "(httpCredentials) does not go with --cdp") {
		t.Errorf("got %v", err)
	}
}

func TestTheGatewayAnswersOnlyToItsName(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/locked" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, r.Header.Get("User-Agent"), " ", r.Header.Get("Cookie"))
	}))
	defer site.Close()
	gateway := must(StartGateway(Settings{Origin: site.URL, Password: "pw", Headers: map[string]string{"user-agent": "QA", "Cookie": "b=2"}}))
	defer gateway.Close()
	get := func(proxy, path string) (string, error) {
		browser := &http.Transport{Proxy: http.ProxyURL(must(url.Parse(proxy))), DialContext: dialDirectly, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
		answer, err := browser.RoundTrip(&http.Request{URL: must(url.Parse(site.URL + path)), Header: http.Header{"Cookie": {"a=1"}, "Upgrade-Insecure-Requests": {"1"}}})
		if err != nil {
			return "", err
		}
		defer answer.Body.Close()
		return string(must(io.ReadAll(answer.Body))), nil
	}
	if got, err := get(gateway.Address(), "/"); got != "QA a=1; b=2" {
		t.Errorf("got %q, %v", got, err)
	}
	for _, stranger := range []string{"https://127.0.0.1", "https://other.localhost", "http://127.0.0.1"} {
		if got, _ := get(fmt.Sprintf("%s:%d", stranger, gateway.port), "/"); strings.Contains(got, "QA") {
			t.Errorf("%s was served", stranger)
		}
	}
	if _, err := get(gateway.Address(), "/locked"); err == nil || !errors.Is(gateway.Failure(site.URL+"/locked"), ErrPassword) || gateway.Failure(site.URL+"/") != nil {
		t.Errorf("a refused password gave %v, and was recorded as %v", err, gateway.Failure(site.URL+"/locked"))
	}
}
