package devices

import (
	"regexp"
	"strings"
)

// Hints are the client hints that agree with a user agent. The JSON names are those of navigator.userAgentData.
type Hints struct {
	Brands          []Brand `json:"brands"`
	FullVersionList []Brand `json:"fullVersionList"`
	Platform        string  `json:"platform"`
	PlatformVersion string  `json:"platformVersion"`
	Architecture    string  `json:"architecture"`
	Model           string  `json:"model"`
	Mobile          bool    `json:"mobile"`
}

// A Brand is a browser's name and version.
type Brand struct {
	Brand   string `json:"brand"`
	Version string `json:"version"`
}

// platforms are tried in order. Each pattern's group is the version.
var platforms = []struct{ name, architecture, pattern string }{
	{"Android", "arm", `Android ([\d.]+)`},
	{"iOS", "arm", `(?:iPhone|CPU) OS ([\d_]+)`},
	{"macOS", "x86", `Mac OS X ([\d_.]+)`},
	{"Windows", "x86", `Windows NT ([\d.]+)`},
	{"Linux", "x86", `Linux()`},
}

// Hints works out the device's client hints from its user agent. A browser that is no Chromium gets no brand.
func (d Device) Hints() Hints {
	find := func(pattern string) (string, bool) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(d.UserAgent); match != nil {
			return match[1], true
		}
		return "", false
	}
	// Chrome on an Android tablet does not call itself mobile, in its user agent or in its hints.
	h := Hints{Brands: []Brand{}, FullVersionList: []Brand{}, Mobile: d.Mobile && strings.Contains(d.UserAgent, "Mobile")}
	for _, p := range platforms {
		if version, ok := find(p.pattern); ok {
			h.Platform, h.PlatformVersion, h.Architecture = p.name, strings.ReplaceAll(version, "_", "."), p.architecture
			break
		}
	}
	h.Model, _ = find(`Android [\d.]+; (?:[a-z]{2}-[a-zA-Z]{2}; )?(.+?)(?: Build/|\) AppleWebKit)`)
	if version, ok := find(`Chrome/([\d.]+)`); ok {
		product := "Google Chrome"
		if strings.Contains(d.UserAgent, " Edg") {
			product = "Microsoft Edge"
		}
		major, _, _ := strings.Cut(version, ".")
		h.Brands = []Brand{{"Chromium", major}, {product, major}}
		h.FullVersionList = []Brand{{"Chromium", version}, {product, version}}
	}
	return h
}
