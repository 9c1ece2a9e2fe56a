package engine

import (
	_ "embed" // for the clock's script
	"fmt"
	"time"
)

//go:embed clock.js
var clockScript string

// FixedClock returns an expression that stops the date at an instant. It has to run in the page's
// own world, before the page's scripts. Our scripts are in another, and keep the real time.
func FixedClock(at time.Time) string {
	return fmt.Sprintf("(() => {%s\nfixClock(%d)})()", clockScript, at.UnixMilli())
}
