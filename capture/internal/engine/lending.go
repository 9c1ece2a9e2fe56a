package engine

import (
	"context"

	"browserproof/schema"
)

// A Lender is the context of a browser that was launched to be lent.
type Lender interface {
	// Lend admits an agent's connections. witness is a JavaScript function that from now on runs in every
	// world in which the agent's scripts can. It is given the function that sends a [WitnessMessage],
	// the name that those scripts bear in a stack, and its own. It returns an object with methods.
	Lend(ctx context.Context, witness string) error
	// Reclaim cuts the agent's connections for good, which ends all that it set up through them.
	Reclaim(ctx context.Context) error
	// Reset gives a tab that we opened its preferences again, and with resize its size.
	Reset(ctx context.Context, tab Tab, resize bool) error
	// AskWitnesses calls a method of each witness in a tab's present documents, and returns the texts that they give.
	AskWitnesses(ctx context.Context, tab Tab, method string) ([]string, error)
}

// PowerUsed says that an agent has used a power through its connection.
type PowerUsed struct {
	Power schema.Power
	// Untraced is true if it may have changed a page in a way that no witness saw.
	Untraced bool
	// Resizes is true if it changed the size of a tab or its window.
	Resizes bool
}

// RequestFaked says that an agent has answered, changed or blocked a request. It may come before [RequestBegan].
type RequestFaked struct {
	ID      string
	Blocked bool
}

// The areas in which an agent can plant something.
const (
	AreaCookie  = "cookie"
	AreaLocal   = "local"
	AreaSession = "session"
)

// Planted says that an agent has itself set or removed a cookie or a stored value.
type Planted struct {
	// Origin is empty for a cookie.
	Area, Origin, Key string
	// All is true if the whole area was emptied. Value is nil for what was removed.
	All   bool
	Value *string
	// HTTPOnly is true for a cookie that no script can read.
	HTTPOnly bool
}

// WitnessMessage carries a text from the witness that was given to [Lender.Lend].
type WitnessMessage struct{ Text string }
