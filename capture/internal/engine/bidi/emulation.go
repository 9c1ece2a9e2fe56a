package bidi

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
	"browserproof/internal/leaf/devices"
	"browserproof/schema"
)

// messageChannel is where preload.js says that a WebSocket or an event stream has brought something.
const messageChannel = "browserproof messages"

// emulation returns the commands that make the context's tabs present themselves as the settings say.
func (c *browserContext) emulation() []wire.Command {
	s, e, device := c.settings, c.settings.Emulation, c.device()
	commands := []wire.Command{
		c.command("browsingContext.setViewport", wire.Params{"viewport": dimensions(s.Viewport), "devicePixelRatio": cmp.Or(device.PixelRatio, 1)}),
		c.command("emulation.setScreenSettingsOverride", wire.Params{"screenArea": c.screenAround(s.Viewport)}),
		c.command("script.addPreloadScript", wire.Params{"functionDeclaration": preloadScript, "arguments": []wire.Params{
			{"type": "channel", "value": wire.Params{"channel": messageChannel}},
		}}),
	}
	add := func(wanted bool, method string, params wire.Params) {
		if wanted {
			commands = append(commands, c.command(method, params))
		}
	}
	add(s.Locale != "", "emulation.setLocaleOverride", wire.Params{"locale": s.Locale})
	add(s.Timezone != "", "emulation.setTimezoneOverride", wire.Params{"timezone": s.Timezone})
	add(device.Name != "", "emulation.setUserAgentOverride", wire.Params{"userAgent": device.UserAgent})
	add(!e.Clock.IsZero(), "script.addPreloadScript", wire.Params{"functionDeclaration": "() => " + engine.FixedClock(e.Clock)})
	if at := e.Geolocation; at != nil {
		add(true, "emulation.setGeolocationOverride", wire.Params{"coordinates": wire.Params{"latitude": at.Latitude, "longitude": at.Longitude, "accuracy": at.Accuracy}})
	}
	return commands
}

// device is zero if the spec names none.
func (c *browserContext) device() devices.Device {
	device, _ := devices.Find(c.settings.Emulation.Device)
	return device
}

func dimensions(size schema.Viewport) wire.Params {
	return wire.Params{"width": size.Width, "height": size.Height}
}

func (c *browserContext) screenAround(window schema.Viewport) wire.Params {
	return dimensions(schema.Viewport(c.device().ScreenAround(devices.Size(window))))
}

// permit gives the spec's permissions to the origin of a document that is on its way. The protocol has no way to name every origin.
func (c *browserContext) permit(address string) {
	granted := slices.Clone(c.settings.Emulation.Permissions)
	if c.settings.Emulation.Geolocation != nil {
		granted = append(granted, "geolocation")
	}
	u, err := url.Parse(address)
	if err != nil || len(granted) == 0 || c.permitted[u.Scheme+u.Host] {
		return
	}
	c.permitted[u.Scheme+u.Host] = true
	ctx, cancel := context.WithTimeout(c.life, time.Second)
	defer cancel()
	for _, name := range granted {
		// A spec that names one which Firefox lacks has been refused, and an origin such as a file's takes none.
		_ = c.conn.CallAhead(ctx, "permissions.setPermission", wire.Params{
			"descriptor": wire.Params{"name": name}, "state": "granted", "origin": u.Scheme + "://" + u.Host, "userContext": c.id,
		}, nil)
	}
}
