package onetime

import (
	"testing"
	"time"
)

// The key and the codes are the test vectors of RFC 6238.
const key = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"

func TestCodes(t *testing.T) {
	for _, c := range []struct {
		seed string
		at   int64
		code string
		wait time.Duration
	}{
		{key, 1111111111, "050471", 0},
		{"gezd gnbv gy3t qojq gezd gnbv gy3t qojq\n", 1111111111, "050471", 0},
		{"otpauth://totp/Shop:clerk?secret=" + key + "&digits=8", 1234567890, "89005924", 0},
		{key, 1111111109, "050471", time.Second},
	} {
		seed, err := Parse(c.seed)
		if code, wait := seed.Code(time.Unix(c.at, 0)); err != nil || code != c.code || wait != c.wait {
			t.Errorf("%q at %d: got %s after %v (%v), want %s after %v", c.seed, c.at, code, wait, err, c.code, c.wait)
		}
	}
}

func TestWhatIsNoSeed(t *testing.T) {
	for _, text := range []string{"", " ", "123456", "pass word!", "otpauth://totp/Shop", "otpauth://hotp/Shop?secret=" + key} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was taken for a seed", text)
		}
	}
}
