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
	StackTrace       engine.StackTrace
	ExceptionDetails struct {
		Text, URL  string
		Exception  *remoteValue
		StackTrace engine.StackTrace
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
		message, stack := e.ExceptionDetails.Text, e.ExceptionDetails.StackTrace.String()
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			// An Error knows where it was made, which says more than where it was last thrown.
			var made string
			if message, made, _ = strings.Cut(thrown.String(), "\n    at "); made != "" {
				stack = "at " + strings.ReplaceAll(made, "\n    at ", "\nat ")
			}
		}
		t.context.emit(engine.ErrorLogged{Tab: t.eventTab(), Kind: "exception", Message: message, URL: e.ExceptionDetails.URL, Stack: stack})
	case e.Type == "error" || e.Type == "assert":
		var words []string
		for _, arg := range e.Args {
			words = append(words, arg.String())
		}
		address := ""
		if frames := e.StackTrace.CallFrames; len(frames) > 0 {
			address = frames[0].URL
		}
		t.logged(strings.Join(words, " "), address)
	// A failed request and a worker's error each have an event of their own.
	case e.Entry.Level == "error" && e.Entry.Source != "worker" && !strings.HasPrefix(e.Entry.Text, "Failed to load resource:"):
		t.logged(e.Entry.Text, e.Entry.URL)
	}
}

func (t *target) logged(message, address string) {
	t.context.emit(engine.ErrorLogged{Tab: t.eventTab(), Kind: "console", Message: message, URL: address})
}

func (t *tab) hasBeenSetUp() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.isSetUp
}
