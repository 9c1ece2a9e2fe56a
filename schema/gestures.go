package schema

import (
	"browserproof/internal/leaf/devices"
	"browserproof/schema/internal/read"
)

// checkGesture refuses a tap or a scroll that could not be done, or would do nothing.
func (l *loader) checkGesture(n *read.Node, step Step) {
	name := l.spec.Emulation.Device
	// A name that is no device has its own problem.
	if device, known := devices.Find(name); step.Action == "tap" && !device.Touch && (known || name == "") {
		l.refuseSetting(n, `"tap" needs a device with a touch screen`, `give the spec a "device", such as Pixel 7, or use "click"`)
	}
	if step.By != nil && *step.By == (Point{}) {
		l.Fail(n.Get("by"), `"by" is 0, so this scrolls nowhere`, "give a distance in pixels, as in {y: 400}")
	}
	l.refuseBlank(n, "until")
}

// refuseFixedContent refuses a comparison on a download's text that every file would meet.
func (l *loader) refuseFixedContent(n *read.Node) {
	content := n.Get("content")
	if content == nil {
		return
	} else if content.Kind != read.Object {
		l.refuseBlank(n, "content")
		return
	}
	l.refuseBlank(content, "contains", "equals")
	if pattern := content.Get("matches"); pattern != nil {
		l.patterns.Check(l.Problems, pattern, true)
	}
}
