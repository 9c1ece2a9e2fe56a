package cdp

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// networkEvent holds the fields that we read of the Network domain's four events about a request.
type networkEvent struct {
	RequestID, LoaderID, FrameID, Type string
	Request                            struct {
		Method, URL, PostData string
		HasPostData           bool
		Headers               map[string]string
	}
	Initiator                  struct{ Type string }
	Response, RedirectResponse *struct{ Status int }
	ErrorText, BlockedReason   string
}

// onNetwork reports requests by their ids alone, since one may begin in one session and end in another,
// as the document of a frame in another process and the script of a worker do.
func (t *target) onNetwork(m devtools.Message) {
	e, emit := devtools.ParamsOf[networkEvent](m), t.context.emit
	t.context.noteAddress(m.Method, e)
	switch m.Method {
	case "Network.requestWillBeSent":
		if e.RedirectResponse != nil {
			emit(engine.RequestAnswered{ID: e.RequestID, Status: e.RedirectResponse.Status})
			emit(engine.RequestEnded{ID: e.RequestID})
		}
		// The page asked for none of these, so they say nothing about it.
		if e.Initiator.Type != "preflight" && !strings.HasPrefix(e.Request.URL, "data:") && !strings.HasSuffix(e.Request.URL, "/favicon.ico") {
			emit(t.requestBegan(e))
		}
	case "Network.responseReceived":
		if e.Response != nil {
			emit(engine.RequestAnswered{ID: e.RequestID, Status: e.Response.Status})
			if tab := t.tab; tab != nil && tab.loadingNow().request == e.RequestID {
				tab.update(func() { tab.loading.status = e.Response.Status })
			}
		}
	case "Network.loadingFinished":
		emit(engine.RequestEnded{ID: e.RequestID, Body: func(ctx context.Context) (string, error) { return t.answerBody(ctx, e.RequestID) }})
	case "Network.loadingFailed":
		failure := t.context.failureOf(e.RequestID, cmp.Or(e.ErrorText, e.BlockedReason, "net::ERR_FAILED"))
		emit(engine.RequestEnded{ID: e.RequestID, Failure: failure})
		if tab := t.tab; tab != nil && tab.loadingNow().request == e.RequestID {
			tab.update(func() { tab.loading.failures, tab.loading.failure = tab.loading.failures+1, failure })
		}
	}
}

func (t *target) requestBegan(e networkEvent) engine.RequestBegan {
	r := engine.RequestBegan{
		ID: e.RequestID, Tab: t.eventTab(), Method: e.Request.Method, URL: e.Request.URL, Headers: e.Request.Headers, Kind: strings.ToLower(e.Type),
		Body: e.Request.PostData, ByServiceWorker: t.info.Type == "service_worker",
	}
	if e.Request.HasPostData && r.Body == "" {
		r.FetchBody = func(ctx context.Context) (string, error) { return t.sentBody(ctx, e.RequestID) }
	}
	switch tab := t.tab; {
	case tab == nil:
		r.From = t.info.URL
	case r.Kind == "document" && e.FrameID == tab.id:
		tab.update(func() { tab.loading.request, tab.loading.status = e.RequestID, 0 })
	case r.Kind == "document":
		r.InFrame, r.From = true, tab.frameURL(e.FrameID)
	}
	return r
}

func (t *target) sentBody(ctx context.Context, requestID string) (string, error) {
	var sent struct {
		PostData      string
		Base64Encoded bool
	}
	err := t.session.Call(ctx, "Network.getRequestPostData", devtools.Params{"requestId": requestID}, &sent)
	if err != nil || !sent.Base64Encoded {
		return sent.PostData, err
	}
	body, err := base64.StdEncoding.DecodeString(sent.PostData)
	return string(body), err
}

func (t *target) answerBody(ctx context.Context, requestID string) (string, error) {
	var answer struct {
		Body          string
		Base64Encoded bool
	}
	err := t.session.Call(ctx, "Network.getResponseBody", devtools.Params{"requestId": requestID}, &answer)
	if err != nil || !answer.Base64Encoded {
		return answer.Body, err
	}
	body, err := base64.StdEncoding.DecodeString(answer.Body)
	return string(body), err
}
