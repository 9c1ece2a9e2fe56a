package capture

import (
	"testing"
	"time"
)

func TestOnlyACookieThatSignsInMakesAStateLapse(t *testing.T) {
	now := time.Now()
	past, token := now.Add(-time.Second), map[string]originStorage{"https://shop.test": {}}
	for name, c := range map[string]struct {
		state  *State
		lapsed bool
	}{
		"the session's cookie": {&State{cookies: []StoredCookie{{Name: "sessionid", Expires: past}, {Name: "lang"}}}, true},
		"the only cookie":      {&State{cookies: []StoredCookie{{Name: "u", Expires: past}}}, true},
		"the HttpOnly one":     {&State{cookies: []StoredCookie{{Name: "u", HTTPOnly: true, Expires: past}, {Name: "lang"}}}, true},
		"one still to expire":  {&State{cookies: []StoredCookie{{Name: "sessionid", Expires: now.Add(time.Second)}}}, false},
		"another beside it":    {&State{cookies: []StoredCookie{{Name: "sessionid"}, {Name: "banner", HTTPOnly: true, Expires: past}}}, false},
		"a passing one":        {&State{cookies: []StoredCookie{{Name: "u"}, {Name: "csrftoken", Expires: past}}}, false},
		"one beside storage":   {&State{cookies: []StoredCookie{{Name: "banner", Expires: past}}, origins: token}, false},
	} {
		if why := c.state.Lapse(now); (why != "") != c.lapsed {
			t.Errorf("%s: Lapse is %q", name, why)
		}
	}
}
