package plain

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"a::before [x] #1":       "a::before [x] #1",
		"::error::x":             `\::error::x`,
		" \u00a0\u3000::error::": " \u00a0\u3000\\::error::",
		"a\r::error::\n\x1b":     `a\u000d::error::\n\u001b`,
		"a ###[error] ##vso[x]":  `a ###\[error] ##vso\[x]`,
	} {
		if got := Line(text); got != want || Line(got) != want {
			t.Errorf("%q gave %q and then %q, want %q", text, got, Line(got), want)
		}
	}
}

func TestTextKeepsWhatIsSeen(t *testing.T) {
	if got := Text("::a ##[b]\n\x00"); got != "::a ##[b]\n\\u0000" {
		t.Errorf("got %q", got)
	}
}

func TestJSONKeepsItsValues(t *testing.T) {
	const text = `\##[error] ###[a]##vso[b] "##":[`
	var out strings.Builder
	var back map[string][]string
	if err := json.NewEncoder(JSON(&out)).Encode(map[string][]string{text: {text}}); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || len(back[text]) != 1 || back[text][0] != text || ciCommand.MatchString(out.String()) {
		t.Errorf("%s: %v", out.String(), err)
	}
}

func TestJSONEscapesWhatATerminalObeys(t *testing.T) {
	var out strings.Builder
	err := json.NewEncoder(JSON(&out)).Encode("é\u009b2J\u202e\u2066\x7f\\\u0085")
	if want := `"é\u009b2J\u202e\u2066\u007f\\\u0085"` + "\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
