package devices

// Permissions has, for each of Playwright's names, the permissions of the DevTools protocol that it grants.
var Permissions = map[string][]string{
	"accelerometer":        {"sensors"},
	"ambient-light-sensor": {"sensors"},
	"background-sync":      {"backgroundSync"},
	"camera":               {"videoCapture"},
	"clipboard-read":       {"clipboardReadWrite"},
	"clipboard-write":      {"clipboardSanitizedWrite"},
	"geolocation":          {"geolocation"},
	"gyroscope":            {"sensors"},
	"local-fonts":          {"localFonts"},
	"local-network-access": {"localNetworkAccess", "localNetwork", "loopbackNetwork"},
	"magnetometer":         {"sensors"},
	"microphone":           {"audioCapture"},
	"midi":                 {"midi"},
	"midi-sysex":           {"midiSysex"},
	"notifications":        {"notifications"},
	"payment-handler":      {"paymentHandler"},
	"screen-wake-lock":     {"wakeLockScreen"},
	"storage-access":       {"storageAccess"},
}
