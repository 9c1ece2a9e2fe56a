package limits

const (
	// SessionOrigins is how many origins' storage a session carries over.
	SessionOrigins = 30
	// SessionBytes is how much storage a session carries over, as JSON.
	SessionBytes = 32 << 20
	// SessionTokens is how many stored values become secrets only because they look random.
	SessionTokens = 200
)
