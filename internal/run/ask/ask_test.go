package ask

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

type listJar struct{ cookies []capture.StoredCookie }

func (j *listJar) StoredCookies(context.Context) ([]capture.StoredCookie, error) {
	return j.cookies, nil
}

func (j *listJar) SetCookies(_ context.Context, cookies []capture.StoredCookie) error {
	j.cookies = append(j.cookies, cookies...)
	return nil
}

func serve(t *testing.T, handle http.HandlerFunc) Client {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return Client{Site: server.URL + "/some/page", Jar: &listJar{}, Secrets: new(secret.Set)}
}

func TestCookiesGoWhereABrowserWouldSendThem(t *testing.T) {
	stored := []capture.StoredCookie{
		{Name: "host", Value: `{"a":1}`, Domain: "shop.test", Path: "/"},
		{Name: "wide", Value: "2", Domain: ".shop.test", Path: "/"},
		{Name: "api", Value: "3", Domain: "shop.test", Path: "/api"},
		{Name: "safe", Value: "4", Domain: "shop.test", Path: "/", Secure: true},
		{Name: "old", Value: "5", Domain: "shop.test", Path: "/", Expires: time.Unix(1, 0)},
		{Name: "framed", Value: "6", Domain: "shop.test", Path: "/", Partition: "https://other.test"},
		{Name: "local", Value: "7", Domain: "localhost", Path: "/", Secure: true},
	}
	for address, want := range map[string]string{
		"http://shop.test/apiary":    `host={"a":1}; wide=2`,
		"https://shop.test:8/api/v1": `api=3; host={"a":1}; wide=2; safe=4`,
		"https://www.shop.test":      "wide=2",
		"https://myshop.test/":       "",
		"http://localhost:8000/":     "local=7",
	} {
		to, _ := url.Parse(address)
		if got := cookieHeader(stored, to); got != want {
			t.Errorf("%s gets %q, want %q", address, got, want)
		}
	}
}

func TestOnlyAServersOwnCookiesAreTaken(t *testing.T) {
	from, _ := url.Parse("http://www.shop.test:8000/api/orders")
	response := &http.Response{Header: http.Header{"Set-Cookie": {`a="1"`, "b=2; Domain=shop.test; Path=/", "c=3; Domain=bank.test", "d=4; Secure"}}}
	var got []string
	for _, c := range cookiesOf(response, from) {
		got = append(got, c.Name+"="+c.Value+" "+c.Domain+c.Path)
	}
	if want := `[a="1" www.shop.test/api b=2 .shop.test/]`; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestARedirectKeepsHeadersToTheirOriginAndPassesCookiesOn(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s|%s", r.Header.Get("X-Key"), r.Header.Get("Cookie"))
	}
	other := serve(t, echo)
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.SetCookie(w, &http.Cookie{Name: "hop", Value: "1"})
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		echo(w, r)
	})
	for to, want := range map[string]string{"/here": "mine|hop=1", other.Site: "|hop=1", strings.Replace(other.Site, "127.0.0.1", "localhost", 1): "|"} {
		c.Jar = &listJar{}
		answer, err := c.Send(t.Context(), schema.Step{Method: "GET", URL: "/?to=" + to, Headers: map[string]string{"X-Key": "mine"}}, time.Minute)
		if err != nil || string(answer.Body) != want {
			t.Errorf("%s got %q (%v), want %q", to, answer.Body, err, want)
		}
	}
}

func TestAnswersAreDecodedAndBounded(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/latin":
			w.Header().Set("Content-Type", "text/plain; charset=iso-8859-1")
			_, _ = w.Write([]byte("caf\xe9"))
		case "/huge":
			_, _ = w.Write(make([]byte, limits.ResponseBytes+1))
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		}
	})
	for path, want := range map[string]string{"/latin": "café", "/huge": "larger than 16 MB", "/loop": "redirected more than 20 times"} {
		answer, err := c.Send(t.Context(), schema.Step{Method: "GET", URL: path}, time.Minute)
		if got := fmt.Sprint(string(answer.Body), err); !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q", path, got, want)
		}
	}
}

func TestVerdictsOnAnAnswer(t *testing.T) {
	const order = `{"id": 9007199254740993, "total": 12.50, "code": "12.50", "paid": false, "note": null, "items": [{"name": "Tea"}, {"name": "Cake"}]}`
	for _, c := range []struct {
		claim  string
		status int
		body   string
		want   schema.Status
	}{
		{`"path": "$.total", "equals": 12.5`, 200, order, "passed"},
		{`"path": "$.code", "equals": 12.5`, 200, order, "failed"},
		{`"path": "$.id", "equals": 9007199254740993`, 200, order, "passed"},
		{`"path": "$.id", "equals": 9007199254740992`, 200, order, "failed"},
		{`"path": "$.paid", "equals": false`, 200, order, "passed"},
		{`"path": "$.items[?@.name=='Tea']"`, 200, order, "passed"},
		{`"path": "$.items[?@.name=='Pie']", "not": true`, 200, order, "passed"},
		{`"path": "$.items[*].name", "equals": "Cake", "not": true`, 200, order, "failed"},
		{`"status": 404`, 404, "", "passed"},
		{`"not": true`, 404, "", "passed"},
		// None of these shows that anything is absent.
		{`"not": true`, 500, "", "failed"},
		{`"not": true`, 401, "", "failed"},
		{`"path": "$.totl", "equals": 3, "not": true`, 200, order, "failed"},
		{`"path": "$.items[?@.name=='Pie']", "not": true`, 500, order, "failed"},
		{`"path": "$.total", "not": true`, 200, "<h1>Oops</h1>", "unchecked"},
		{`"contains": "Pie", "not": true`, 200, strings.Repeat("x", limits.ResponseTextBytes), "unchecked"},
	} {
		spec, err := schema.Parse([]byte(`{"url": "http://shop.test", "assertions": [{"type": "api", "url": "/x", `+c.claim+`}, {"type": "title", "value": "x"}]}`), "", schema.LoadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		a := spec.Assertions[0]
		if got := assert.Judge(a, Answer{Status: c.status, Body: []byte(c.body)}.Observe(a)); got.Status != c.want {
			t.Errorf("%s on %d is %s (%s), want %s", c.claim, c.status, got.Status, got.Error, c.want)
		}
	}
}
