package secret

import "regexp"

// credentialField matches the names of fields such as user[password], newPassword and authenticity_token.
var credentialField = regexp.MustCompile(`(?i)passw(?:or)?d|passphrase|passcode|secret|api[_-]?key|private[_-]?key|credential|[cx]srf|card[_-]?number|` +
	`token\]?$|(?:^|[^a-z])(?:pwd|pass|pin|otp|totp|jwt|cvv|cvc|authorization)\]?$`)

// NamesCredential reports whether a field of a form or of JSON holds a credential, by its name.
func NamesCredential(field string) bool { return credentialField.MatchString(field) }
