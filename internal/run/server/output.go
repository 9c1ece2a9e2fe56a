package server

import (
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/output"
)

// keptBytes leaves so much before the part that a report shows that a secret across that cut is still whole.
const keptBytes = 16 * limits.ServerOutputBytes

// Tail returns as much of the end of a server's output as a report keeps, in whole lines where it can.
func Tail(text string) string { return output.Tail(text, limits.ServerOutputBytes) }
