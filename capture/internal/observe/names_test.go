package observe

import (
	"testing"

	"browserproof/capture/internal/page"
)

func TestANameInsideALongerOne(t *testing.T) {
	for _, c := range []struct {
		name  string
		names []string
		want  string
	}{
		{"Subscribe", []string{"Unsubscribe"}, "inside-word"},
		{"Follow", []string{" Following\n"}, "inside-word"},
		{"Order 1", []string{"Order  12 Paid"}, "inside-number"},
		{"order 1", []string{"Order 1 Paid"}, ""},
		{"Sign", []string{"Sign in"}, ""},
		{"Lock", []string{"Unlock", "Lock or unlock"}, ""},
		{"Don't", []string{"Don’t save"}, ""},
		{"保存", []string{"保存する"}, ""},
		{"Logo", nil, ""},
	} {
		got := ""
		if flaw := partlyNamed(page.Piece{Names: c.names}, c.name); flaw != nil {
			got = flaw.Kind
		}
		if got != c.want {
			t.Errorf("%q in %q: %q, want %q", c.name, c.names, got, c.want)
		}
	}
}
