//go:build apps

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type jsonObject = map[string]any

// A modelReply is a call of one of browserproof's MCP tools, or else a text that ends the turn.
type modelReply struct {
	text, tool string
	arguments  jsonObject
}

// A mockModel serves Anthropic's Messages API and OpenAI's Responses API, as far as the clients need them.
type mockModel struct {
	url string

	mu       sync.Mutex
	requests []string
}

// serveModel answers each request with reply, which is given the request's number from 0 and its body.
func serveModel(t *testing.T, reply func(turn int, request string) modelReply) *mockModel {
	model := &mockModel{}
	mux := http.NewServeMux()
	for path, stream := range map[string]func(string, modelReply) []jsonObject{"/v1/messages": messagesEvents, "/v1/responses": responsesEvents} {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			if key := r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); key != madeUpKey {
				t.Error("the client did not send the made-up key, or sent another too")
			}
			body, _ := io.ReadAll(r.Body)
			model.mu.Lock()
			defer model.mu.Unlock()
			turn := len(model.requests)
			model.requests = append(model.requests, string(body))
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range stream(fmt.Sprint("turn", turn), reply(turn, string(body))) {
				fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], compactJSON(event))
			}
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	model.url = server.URL
	return model
}

// take returns the requests so far, of which there must be want, and starts counting again.
func (m *mockModel) take(t *testing.T, want int) []string {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := m.requests
	if m.requests = nil; len(requests) != want {
		t.Fatalf("the model was asked %d times, want %d", len(requests), want)
	}
	return requests
}

func compactJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func messagesEvents(id string, reply modelReply) []jsonObject {
	block, delta, stop := jsonObject{"type": "text", "text": ""}, jsonObject{"type": "text_delta", "text": reply.text}, "end_turn"
	if reply.tool != "" {
		block = jsonObject{"type": "tool_use", "id": id, "name": "mcp__browserproof__" + reply.tool, "input": jsonObject{}}
		delta, stop = jsonObject{"type": "input_json_delta", "partial_json": compactJSON(reply.arguments)}, "tool_use"
	}
	usage := jsonObject{"input_tokens": 1, "output_tokens": 1}
	return []jsonObject{
		{"type": "message_start", "message": jsonObject{"id": id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": jsonObject{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responsesEvents(id string, reply modelReply) []jsonObject {
	item := jsonObject{"type": "message", "id": id, "role": "assistant", "content": []jsonObject{{"type": "output_text", "text": reply.text}}}
	if reply.tool != "" {
		item = jsonObject{"type": "function_call", "call_id": id, "namespace": "mcp__browserproof", "name": reply.tool, "arguments": compactJSON(reply.arguments)}
	}
	return []jsonObject{
		{"type": "response.created", "response": jsonObject{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": jsonObject{"id": id}},
	}
}
