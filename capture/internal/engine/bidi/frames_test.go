package bidi

import (
	"fmt"
	"slices"
	"testing"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

func TestRequestsFromBeforeAWindowIsAnnouncedAreHeard(t *testing.T) {
	var heard, want []string
	c := &browserContext{id: "ours", frames: map[string]*frame{}, emit: func(e engine.Event) {
		if began, ok := e.(engine.RequestBegan); ok {
			heard = append(heard, began.ID)
		}
	}}
	announce := func(id, parent, owner string) {
		c.onEvent(wire.Message{Method: "browsingContext.contextCreated", Params: wire.Encode(wire.Params{"context": id, "parent": parent, "userContext": owner})})
	}
	request := func(frameID, id string) {
		c.onEvent(wire.Message{Method: "network.beforeRequestSent", Params: wire.Encode(wire.Params{"context": frameID, "request": wire.Params{"request": id}})})
	}
	for i := range 300 {
		want = append(want, fmt.Sprint(i))
		request("popup", want[i])
	}
	request("inner", "in a frame")
	announce("inner", "popup", "ours")
	request("foreign", "of another context")
	announce("foreign", "", "theirs")
	if len(heard) > 0 {
		t.Fatalf("heard %v before the window was announced", heard)
	}
	announce("popup", "", "ours")
	if want = append(want, "in a frame"); !slices.Equal(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
}
