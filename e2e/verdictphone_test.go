package e2e

import (
	"flag"
	"fmt"
	"maps"
	"strings"
)

var (
	verdictDevice = flag.String("device", "", "run the verdict cases on this device")
	verdictStride = flag.Int("every", 1, "with -device, run only one verdict case in this many")
)

// onDevice returns the cases as -device asks for them. Their pages are laid out for a desktop, so the window keeps its size
// and they get a meta viewport. The pixel ratio, touch and a phone's viewport rules are the device's, and no verdict may change.
func onDevice(cases []verdictCase) (changed []verdictCase) {
	if *verdictDevice == "" {
		return cases
	}
	for i, c := range cases {
		if i%*verdictStride != 0 || strings.Contains(c.spec, `"device"`) || c.verdict == "invalid" {
			continue
		}
		keys := fmt.Sprintf(`{"device":%q,`, *verdictDevice)
		if !strings.Contains(c.spec, `"viewport"`) || strings.Contains(c.spec, `"resize"`) && strings.Count(c.spec, `"viewport"`) == strings.Count(c.spec, `"resize"`) {
			keys += `"viewport":{"width":1280,"height":720},`
		}
		if !strings.Contains(c.spec, `"timeoutMs"`) {
			keys += `"timeoutMs":10000,` // each picture has many times the pixels
		}
		c.spec, c.files = keys+c.spec[1:], maps.Clone(c.files)
		for name, page := range c.files {
			if strings.HasSuffix(name, ".html") {
				c.files[name] = `<meta name="viewport" content="width=device-width,initial-scale=1">` + page
			}
		}
		changed = append(changed, c)
	}
	return changed
}
