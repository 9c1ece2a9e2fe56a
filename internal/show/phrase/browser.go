package phrase

import (
	"slices"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema"
)

// IsFirefox reports whether a browser's version is that of a Firefox.
func IsFirefox(version string) bool { return browsername.OfVersion(version) == browsername.Firefox }

// UnusualBrowser names a browser that a reader would not assume: Firefox, or one that
// outranked the spec's own. It is "" for the Chromium of an ordinary run.
func UnusualBrowser(r *schema.Report) string {
	version, own := r.Browser.Version, r.Inputs.OutrankedBrowser
	switch {
	case version != "" && own != "":
		return version + ", chosen with --browser in the place of " + browsername.Title(own)
	case IsFirefox(version):
		return version
	}
	return ""
}

// NeedsFirefoxLabel reports whether a proof of a suite was made in Firefox, and its variant does not say so.
func NeedsFirefoxLabel(version, variant string) bool {
	return IsFirefox(version) && !slices.Contains(strings.Split(variant, ", "), browsername.Firefox)
}

// Browsers returns the versions of the browsers that a suite's specs were run in, the most used first.
// A summary of the first release names none.
func Browsers(s *schema.Summary) []string {
	return byUse(s, func(proof schema.Attempt) string { return proof.Browser })
}

// UnusualBrowsers is [Browsers] in one text, or "" if Firefox is not among them.
func UnusualBrowsers(s *schema.Summary) string {
	if all := Browsers(s); slices.ContainsFunc(all, IsFirefox) {
		return strings.Join(all, ", ")
	}
	return ""
}
