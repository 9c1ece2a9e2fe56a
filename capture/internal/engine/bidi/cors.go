package bidi

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// corsFailure is the code of a request whose answer the page may not read.
const corsFailure = "net::ERR_FAILED"

type headers []struct {
	Name  string
	Value bytesValue
}

func (h headers) get(name string) string {
	for _, header := range h {
		if strings.EqualFold(header.Name, name) {
			return strings.TrimSpace(header.Value.String())
		}
	}
	return ""
}

// isWithheld reports whether the same-origin policy is sure to keep an answer from the script that asked
// for it. Firefox reports such a request as one that went well, and tells only the console that it did not.
func (e networkEvent) isWithheld() bool {
	sent := e.Request.Headers
	origin, mode := sent.get("Origin"), sent.get("Sec-Fetch-Mode")
	u, err := url.Parse(e.Request.URL)
	if kind := e.kind(); err != nil || kind != "fetch" && kind != "xhr" || origin == "" || origin == u.Scheme+"://"+u.Host || sent.get("Sec-Fetch-Site") == "same-origin" {
		return false
	}
	// A plain HTTP site is not told the mode. A fetch that sends data names its origin in any mode, or else "null".
	isCORS := mode == "cors" || mode == "" && origin != "null" && (e.kind() == "xhr" || e.Request.Method == http.MethodGet)
	return isCORS && !slices.Contains([]string{"*", origin}, e.Response.Headers.get("Access-Control-Allow-Origin"))
}
