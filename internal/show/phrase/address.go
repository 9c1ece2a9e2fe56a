package phrase

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"browserproof/schema"
)

// IsErrorPage reports whether address is that of the page which a browser shows in place of one that it cannot reach.
func IsErrorPage(address string) bool {
	return strings.HasPrefix(address, "chrome-error:") || address == "about:neterror"
}

// FinalAddress is where the browser ended. For a page that could not be reached, it is that page's own address.
func FinalAddress(r *schema.Report) string {
	if !IsErrorPage(r.FinalURL) {
		return cmp.Or(r.FinalURL, r.URL)
	}
	// An error page loads nothing, so the request for the page is the last that failed.
	// Its failure is "http" if the server answered with an error and no body.
	for _, d := range slices.Backward(r.Diagnostics.Records) {
		if (d.Kind == "request" || d.Kind == "http") && r.Diagnostics.Dropped == 0 {
			return d.URL
		}
	}
	return r.URL
}

// Origin returns "https://shop.test" for a web address, and "" for any other.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}
