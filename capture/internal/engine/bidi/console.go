package bidi

import (
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

func (t *tab) onLog(m wire.Message) {
	e := wire.ParamsOf[struct {
		Type, Level, Text string
		StackTrace        engine.StackTrace
	}](m)
	if e.Level != "error" {
		return
	}
	logged := engine.ErrorLogged{Tab: t, Kind: "console", Message: e.Text}
	if calls := e.StackTrace.CallFrames; len(calls) > 0 {
		logged.URL = calls[0].URL
	}
	if e.Type == "javascript" {
		logged.Kind, logged.Stack = "exception", e.StackTrace.String()
	}
	t.context.emit(logged)
}
