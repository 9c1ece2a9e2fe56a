package bidi

import (
	"strings"
	"testing"

	"browserproof/capture/internal/engine"
)

func TestCookiesGoWhereABrowserWouldSendThem(t *testing.T) {
	jar := []engine.StoredCookie{
		{Name: "host", Domain: "shop.test", Path: "/"},
		{Name: "domain", Domain: ".shop.test", Path: "/"},
		{Name: "admin", Domain: "shop.test", Path: "/admin"},
		{Name: "secure", Domain: "shop.test", Path: "/", Secure: true},
		{Name: "local", Domain: "localhost", Path: "/", Secure: true},
	}
	for address, want := range map[string]string{
		"http://shop.test":                "host domain",
		"https://shop.test:8443/admin/x":  "admin host domain secure",
		"http://shop.test/administration": "host domain",
		"https://eu.shop.test/admin":      "domain",
		"https://workshop.test/":          "",
		"http://localhost:3000/":          "local",
	} {
		var names []string
		for _, cookie := range sentTo(jar, []string{address}) {
			names = append(names, cookie.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s gets %q, want %q", address, got, want)
		}
	}
}
