// Package onetime makes the time-based codes of an authenticator app.
package onetime

import (
	"errors"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"
)

// margin is how long a code must still last, so that a step has the time to send it.
const margin = 3 * time.Second

// A Seed is what a site and an authenticator app share.
type Seed struct {
	key     string
	options totp.ValidateOpts
}

// Parse reads a base32 key as sites show it, in groups or not, or an otpauth:// address.
func Parse(text string) (Seed, error) {
	seed := Seed{text, totp.ValidateOpts{Period: 30, Digits: otp.DigitsSix}}
	if key, err := otp.NewKeyFromURL(text); err == nil && key.Type() == "totp" {
		seed = Seed{key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}}
	}
	seed.key = strings.Join(strings.Fields(strings.ReplaceAll(seed.key, "-", " ")), "")
	if _, err := totp.GenerateCodeCustom(seed.key, time.Time{}, seed.options); err != nil || seed.key == "" || seed.options.Period == 0 {
		return Seed{}, errors.New("this is no seed for one-time codes")
	}
	return seed, nil
}

// Code returns the code to use at a time, and how long to wait first because the current one is about to end.
func (s Seed) Code(now time.Time) (code string, wait time.Duration) {
	period := int64(s.options.Period)
	if left := time.Unix(now.Unix()-now.Unix()%period+period, 0).Sub(now); left < margin {
		wait = left
	}
	code, _ = totp.GenerateCodeCustom(s.key, now.Add(wait), s.options) // Parse has tried the key.
	return code, wait
}
