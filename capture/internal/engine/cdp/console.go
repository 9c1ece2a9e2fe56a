package cdp

import (
	"cmp"
	"fmt"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// A remoteValue is a JavaScript value as the protocol describes it.
type remoteValue struct {
	Type, Subtype, Description string
	Value                      any
	Preview                    *struct {
		Properties []struct{ Name, Value string }
	}
}

// String writes a value much as the browser's console does.
func (v remoteValue) String() string {
	var parts []string
	switch {
	case v.Preview != nil && v.Subtype == "array":
		for _, p := range v.Preview.Properties {
			parts = append(parts, p.Value)
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Preview != nil && v.Description == "Object":
		for _, p := range v.Preview.Properties {
			parts = append(parts, p.Name+": "+p.Value)
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Description == "" && v.Value != nil:
		return fmt.Sprint(v.Value)
	}
	return cmp.Or(v.Description, v.Subtype, v.Type)
}

// logEvent holds the fields that we read of a console call, an uncaught exception and an entry of the browser's own log.
type logEvent struct {
	Type             string
	Args             []remoteValue
	StackTrace       struct{ CallFrames []struct{ URL string } }
	ExceptionDetails struct {
		Text, URL string
		Exception *remoteValue
	}
	Entry struct{ Source, Level, Text, URL string }
}

func (t *target) onLog(m devtools.Message) {
	// A live tab first repeats whatever of its earlier errors the browser happens to have kept.
	if t.isLive() && !t.tab.hasBeenSetUp() {
		return
	}
	switch e := devtools.ParamsOf[logEvent](m); {
	case m.Method == "Runtime.exceptionThrown":
		message := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			message, _, _ = strings.Cut(thrown.String(), "\n    at ")
		}
		t.logged("exception", message, e.ExceptionDetails.URL)
	case e.Type == "error" || e.Type == "assert":
		var words []string
		for _, arg := range e.Args {
			words = append(words, arg.String())
		}
		address := ""
		if frames := e.StackTrace.CallFrames; len(frames) > 0 {
			address = frames[0].URL
		}
		t.logged("console", strings.Join(words, " "), address)
	// A failed request and a worker's error each have an event of their own.
	case e.Entry.Level == "error" && e.Entry.Source != "worker" && !strings.HasPrefix(e.Entry.Text, "Failed to load resource:"):
		t.logged("console", e.Entry.Text, e.Entry.URL)
	}
}

func (t *target) logged(kind, message, address string) {
	t.context.emit(engine.ErrorLogged{Tab: t.eventTab(), Kind: kind, Message: message, URL: address})
}

func (t *tab) hasBeenSetUp() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.isSetUp
}
