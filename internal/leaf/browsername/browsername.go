// Package browsername names the browsers that a proof can be made in.
package browsername

import (
	"cmp"
	"strings"
)

// These are the values of a spec's "browser". Chrome and Edge count as Chromium.
const (
	Chromium = "chromium"
	Firefox  = "firefox"
)

// IsKnown reports whether name is that of a browser.
func IsKnown(name string) bool { return name == Chromium || name == Firefox }

// OrDefault returns the browser that a spec with this "browser" is proved in.
func OrDefault(name string) string { return cmp.Or(name, Chromium) }

// OfVersion returns the browser that calls itself by version, such as "Firefox/153.0". It returns "" for "".
func OfVersion(version string) string {
	switch {
	case version == "":
		return ""
	case strings.HasPrefix(version, "Firefox/"):
		return Firefox
	}
	return Chromium
}

// Title spells a name as a sentence does.
func Title(name string) string {
	if name == Firefox {
		return "Firefox"
	}
	return "Chromium"
}
