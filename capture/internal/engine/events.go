package engine

import "context"

// An Event is one of the types in this file.
type Event any

// TabOpened comes before any other event of a tab, whoever opened it.
type TabOpened struct{ Tab Tab }

// TabEnded says that a tab can no longer be used. Cause is [ErrTabClosed] or [ErrCrashed].
type TabEnded struct {
	Tab   Tab
	Cause error
}

// Navigated says that a tab has a new address, with a new document or without.
type Navigated struct {
	Tab Tab
	URL string
}

// DocumentParsed says that a tab's document has fired DOMContentLoaded.
type DocumentParsed struct{ Tab Tab }

// RequestBegan reports an HTTP request. A redirect ends one request and begins another with the same ID.
type RequestBegan struct {
	ID string
	// Tab is nil for a request of a service worker or a shared worker.
	Tab         Tab
	Method, URL string
	Headers     map[string]string
	// Body is empty if it is a file or a stream.
	Body string
	// FetchBody is set if there is a body that Body lacks. It may fail, and leaves out the content of files.
	FetchBody func(context.Context) (string, error)
	// Kind is what the answer is for, in lower case: "document", "script", "fetch", "xhr" and so on.
	Kind string
	// InFrame is true for the document of a frame, as against the tab's own.
	InFrame bool
	// From is the address of the frame that is being replaced, or of the worker that asks.
	From string
	// ByServiceWorker is true for what a service worker sends, which may be a page's request that it passes on.
	ByServiceWorker bool
}

// RequestAnswered says that the head of a request's answer has come.
type RequestAnswered struct {
	ID     string
	Status int
}

// RequestEnded says that a request is over. Failure is the browser's error code, or "".
type RequestEnded struct {
	ID, Failure string
	// Body fetches the answer's body. It is nil if there is none to fetch.
	Body func(context.Context) (string, error)
}

// RequestsUnseen says that from now on requests may be sent that the engine cannot report. Sender is such as "a service worker".
type RequestsUnseen struct {
	Sender string
	// Loading is true if a page has just asked for the sender's own script, and nothing will say when that has come.
	Loading bool
}

// MessageReceived says that a WebSocket or an event stream has brought something.
type MessageReceived struct{ Tab Tab }

// Aborted is the failure of a request that the page itself gave up.
const Aborted = "net::ERR_ABORTED"

// ErrorLogged reports an uncaught exception or an error in the console.
type ErrorLogged struct {
	Tab Tab
	// Kind is "exception" or "console".
	Kind, Message, URL string
	// Stack has the calls that led to an exception, one a line, the innermost first.
	Stack string
}

// DialogOpened reports a dialog. Its page stands still until someone answers it.
type DialogOpened struct {
	Tab Tab
	// Kind is "alert", "confirm", "prompt" or "beforeunload". Default is a prompt's first text.
	Kind, Message, Default string
	Answer                 func(accept bool, text string)
}

// DownloadBegan reports a file that a page hands to the browser.
type DownloadBegan struct {
	Filename string
	// Wait returns the file's path on this machine once all of it has come.
	Wait   func() (path string, err error)
	Cancel func()
}

// WatcherMessage carries a text from the script in [Settings.Watcher].
type WatcherMessage struct {
	Tab  Tab
	Text string
}
