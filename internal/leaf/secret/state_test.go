package secret

import (
	"slices"
	"testing"
)

func TestSiftingFindsCredentialsAndLeavesSettingsAlone(t *testing.T) {
	const uuid = "3f2b8c1e-9d4a-4b7e-8a21-5c6d7e8f9a0b"
	for _, c := range []struct {
		key, value string
		want       []string
	}{
		{"theme", "dark", nil},
		{"user", "Alexandra Smith", nil},
		{"session", "alexandra.smith", nil},
		{"email", "qa1.t3st2@shop.test", nil},
		{"project", uuid, nil},
		{"seen", "2026-01-02T03:04:05.678Z", nil},
		{"last", "/orders/12/items/34/a5", nil},
		{"sid", "a1b2c3d4", []string{"a1b2c3d4"}},
		{"authToken", uuid, []string{uuid}},
		{"token", "onlylettersbutverylongindeed", []string{"onlylettersbutverylongindeed"}},
		{"x", "9f86d081884c7d659a2f", []string{"9f86d081884c7d659a2f"}},
		{"persist:root", `{"auth": "{\"name\": \"Alexandra\", \"refresh_token\": \"Bearer r3fr3sh-me\"}"}`, []string{"r3fr3sh-me"}},
	} {
		var s Sifter
		if s.Sift(c.key, c.value); !slices.Equal(s.Found, c.want) {
			t.Errorf("%s=%s gave %q, want %q", c.key, c.value, s.Found, c.want)
		}
	}
}
