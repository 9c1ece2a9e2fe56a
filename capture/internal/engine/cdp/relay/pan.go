package relay

import (
	"encoding/json"

	"browserproof/capture/internal/engine/cdp/devtools"
)

// On a page that is wider than a phone, the screen is panned over the layout viewport. The protocol measures
// boxes and input from the screen's corner, but Playwright hit-tests the same numbers in the page, where they
// count from the layout viewport's, and so finds another element in the way of each click. The relay
// therefore gives it boxes in the layout viewport, and moves its input back.

// A Pan is the part of the layout viewport that the screen shows, in CSS pixels.
type Pan struct{ OffsetX, OffsetY, ClientWidth, ClientHeight float64 }

// mayPan reports whether a call of the client's goes to the main frame of a mobile device.
func (r *relay) mayPan(m *devtools.Message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return m.SessionID == r.tabSession && r.tab.Mobile
}

// measureInLayout answers DOM.getContentQuads or DOM.getBoxModel.
func (r *relay) measureInLayout(m *devtools.Message) (any, error) {
	var viewports struct{ CSSVisualViewport Pan }
	var boxes struct {
		Quads [][]float64    `json:"quads"`
		Model map[string]any `json:"model,omitempty"`
	}
	err := r.root.Conn.Session(m.SessionID).Batch(r.life,
		devtools.Call{Method: m.Method, Params: devtools.ParamsOf[devtools.Params](*m), Result: &boxes},
		devtools.Call{Method: "Page.getLayoutMetrics", Result: &viewports})
	r.pan = viewports.CSSVisualViewport
	offset, size := [2]float64{r.pan.OffsetX, r.pan.OffsetY}, [2]float64{r.pan.ClientWidth, r.pan.ClientHeight}
	for _, quad := range boxes.Quads {
		// Playwright aims at the middle of a quad, which has to be on the screen.
		for i := range quad {
			quad[i] = min(max(quad[i], 0), size[i%2]) + offset[i%2]
		}
	}
	for _, field := range boxes.Model {
		quad, _ := field.([]any)
		for i := range quad {
			if at, ok := quad[i].(float64); ok {
				quad[i] = at + offset[i%2]
			}
		}
	}
	return boxes, err
}

// moveInputToScreen changes the points of a mouse, touch or drag event, which come from the latest boxes.
func (r *relay) moveInputToScreen(m *devtools.Message) {
	params := devtools.ParamsOf[map[string]any](*m)
	touches, _ := params["touchPoints"].([]any)
	for _, item := range append(touches, params) {
		point, _ := item.(map[string]any)
		for axis, offset := range map[string]float64{"x": r.pan.OffsetX, "y": r.pan.OffsetY} {
			if at, ok := point[axis].(float64); ok {
				point[axis] = at - offset
			}
		}
	}
	m.Params, _ = json.Marshal(params)
}
