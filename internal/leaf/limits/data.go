package limits

import "time"

const (
	// ResponseBytes is the size of an answer to a request step or an api assertion.
	ResponseBytes = 16 << 20
	// ResponseTextBytes is how much of an answer one api assertion compares and records.
	ResponseTextBytes = 256 << 10
	// Redirects is how many redirects such a request follows.
	Redirects = 20
	// TeardownAfterInterrupt is how long a teardown may keep an interrupted run from ending.
	TeardownAfterInterrupt = 30 * time.Second
)
