package cdp

import (
	"context"
	"encoding/base64"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/internal/leaf/limits"
)

// interception is the state of a context that has an interceptor.
type interception struct {
	// watched has the [engine.Ruling.Done] of each request whose answer is awaited, by its id in the Fetch domain.
	watched sync.Map
	// heads has a channel of [rawHead] for each of those, by its id in the Network domain.
	heads sync.Map
	// restless is true once something has begun that can change a page at any time, such as a socket.
	restless atomic.Bool
}

// pausedRequest holds the fields that we read of Fetch.requestPaused, which comes before a request and before its answer.
type pausedRequest struct {
	RequestID, NetworkID, FrameID, ResourceType string
	Request                                     struct {
		Method, URL, PostData string
		Headers               map[string]string
	}
	ResponseStatusCode  int
	ResponseErrorReason string
	ResponseHeaders     []header
}

// rawHead holds the fields that we read of Network.responseReceivedExtraInfo, the only event that shows an answer's cookies.
type rawHead struct {
	RequestID  string
	StatusCode int
	Headers    map[string]string
}

// rawHeadPatience is how long after an answer its [rawHead] is waited for. Another process sends it, mostly before.
const rawHeadPatience = 2 * time.Second

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// interceptCalls leaves out a page's own workers, whose requests are held in their page's session.
func (t *target) interceptCalls() []devtools.Call {
	if t.context.settings.Intercept == nil {
		return nil
	}
	if !t.isTab() {
		t.context.interception.restless.Store(true)
	}
	if t.info.Type == "worker" {
		return nil
	}
	patterns := []devtools.Params{{"resourceType": "Document"}, {"resourceType": "XHR"}, {"resourceType": "Fetch"}}
	calls := []devtools.Call{{Method: "Fetch.enable", Params: devtools.Params{"patterns": patterns}}}
	if t.isTab() {
		calls = append(calls, countTimers)
	}
	return calls
}

// onIntercepted sees every event of a target.
func (t *target) onIntercepted(m devtools.Message) {
	switch {
	case t.context.settings.Intercept == nil:
	case m.Method == "Network.responseReceivedExtraInfo":
		head := devtools.ParamsOf[rawHead](m)
		if heads, ok := t.context.interception.heads.Load(head.RequestID); ok {
			select {
			case heads.(chan rawHead) <- head:
			default:
			}
		}
	case m.Method != "Fetch.requestPaused":
		t.noteRestlessness(m)
	default:
		if p := devtools.ParamsOf[pausedRequest](m); p.ResponseStatusCode == 0 && p.ResponseErrorReason == "" {
			t.rule(p)
		} else {
			engine.InBackground(func(ctx context.Context) { t.passAnswerOn(ctx, p) })
		}
	}
}

func (t *target) rule(p pausedRequest) {
	held := engine.HeldRequest{ID: p.NetworkID, Tab: t.eventTab(), Method: p.Request.Method, URL: p.Request.URL, Headers: p.Request.Headers, Body: p.Request.PostData, Kind: "fetch"}
	if t.tab == nil {
		held.From = t.info.URL
	} else if held.From = t.tab.frameURL(p.FrameID); p.ResourceType == "Document" {
		held.Kind, held.InFrame = "document", p.FrameID != t.tab.id
	}
	ruling := t.context.settings.Intercept(held)
	engine.InBackground(func(ctx context.Context) {
		if ruling.Answer != nil {
			if t.fulfil(ctx, p, *ruling.Answer) == nil && ruling.Done != nil {
				ruling.Done(*ruling.Answer)
			}
			return
		}
		if ruling.Done != nil {
			t.context.interception.watched.Store(p.RequestID, ruling.Done)
			t.context.interception.heads.Store(p.NetworkID, make(chan rawHead, 4))
		}
		_ = t.session.Call(ctx, "Fetch.continueRequest", devtools.Params{"requestId": p.RequestID, "interceptResponse": ruling.Done != nil}, nil)
	})
}

func (t *target) fulfil(ctx context.Context, p pausedRequest, answer engine.Answer) error {
	headers := []header{}
	for name, values := range answer.Header {
		for _, value := range values {
			headers = append(headers, header{name, value})
		}
	}
	return t.session.Call(ctx, "Fetch.fulfillRequest", devtools.Params{
		"requestId": p.RequestID, "responseCode": answer.Status, "responseHeaders": headers, "body": base64.StdEncoding.EncodeToString(answer.Body),
	}, nil)
}

// passAnswerOn shows the server's answer to whoever watches for it, and then lets the page have it.
func (t *target) passAnswerOn(ctx context.Context, p pausedRequest) {
	if done, ok := t.context.interception.watched.LoadAndDelete(p.RequestID); ok && p.ResponseStatusCode != 0 {
		done.(func(engine.Answer))(t.readAnswer(ctx, p))
	}
	_ = t.session.Call(context.WithoutCancel(ctx), "Fetch.continueRequest", devtools.Params{"requestId": p.RequestID}, nil)
}

func (t *target) readAnswer(ctx context.Context, p pausedRequest) engine.Answer {
	answer := engine.Answer{Status: p.ResponseStatusCode, Header: http.Header{}}
	for _, h := range p.ResponseHeaders {
		answer.Header.Add(h.Name, h.Value)
	}
	cookies, known := t.cookiesSetBy(p)
	if answer.Header.Del("Set-Cookie"); cookies != "" {
		answer.Header["Set-Cookie"] = strings.Split(cookies, "\n")
	}
	// The browser has no body for a redirect, and would hold a stream back until its end.
	answer.Unread = !known || strings.Contains(answer.Header.Get("Content-Type"), "stream")
	if answer.Unread || answer.Status/100 == 3 || answer.Status == http.StatusNoContent {
		return answer
	}
	// The body of a held answer always comes in base64.
	var read struct{ Body []byte }
	err := t.session.Call(ctx, "Fetch.getResponseBody", devtools.Params{"requestId": p.RequestID}, &read)
	if answer.Unread = err != nil || len(read.Body) > limits.CallBytes; !answer.Unread {
		answer.Body = read.Body
	}
	return answer
}

// cookiesSetBy returns the Set-Cookie headers of a held answer, one on each line.
func (t *target) cookiesSetBy(p pausedRequest) (lines string, known bool) {
	defer t.context.interception.heads.Delete(p.NetworkID)
	heads, ok := t.context.interception.heads.Load(p.NetworkID)
	for late := time.After(rawHeadPatience); ok; {
		select {
		case <-late:
			return "", false
		case head := <-heads.(chan rawHead):
			for name, value := range head.Headers {
				if strings.EqualFold(name, "Set-Cookie") {
					lines = value
				}
			}
			if head.StatusCode == p.ResponseStatusCode {
				return lines, true
			}
		}
	}
	return "", false
}
