package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"browserproof/schema"
)

func variables(values map[string]string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		value, ok := values[name]
		return value, ok
	}
}

func TestSpecsAreComparedByMeaning(t *testing.T) {
	const recorded = `{"url": "/a", "steps": [
		{"action": "fill", "label": "Key", "value": "k-${secret:WITHHELD}"}, {"action": "fill", "label": "Pin", "value": "${secret:PIN}"},
		{"action": "upload", "label": "File", "files": ["./gone.txt"]}],
		"assertions": [{"type": "titleIncludes", "value": "${env:WHO}"}]}`
	const same = `
assertions: [{contains: "${env:WHO}", type: title}]
timeoutMs: 10000
steps:
  - {action: fill, value: k-hunter2, label: Key}
  - {action: fill, label: Pin, value: "${secret:PIN}"}
  - {action: upload, label: File, files: [gone.txt]}
url: /a`
	report := &schema.Report{Spec: []byte(recorded), Inputs: schema.Inputs{BaseURL: "http://shop.test", Env: map[string]string{"WHO": "Ann [secret]"}}}
	for _, c := range []struct {
		from, to, who, base, want string
		met                       bool
	}{
		{met: true, want: "http://shop.test was taken from the proof"},
		{met: true, want: `WHO="Ann [secret]" was taken from the proof`},
		{met: true, base: "http://shop.test/", want: "withholds a secret in steps[0].value"},
		{met: true, want: "withholds a secret in assertions[0].contains"},
		{who: "Ann Lee", want: "assertions[0].contains is withheld in the proof"},
		{who: "Bob", want: "WHO has another value"},
		{base: "http://real.test", want: "base address is http://shop.test"},
		{from: "k-hunter2", to: "k-", want: "steps[0].value"},
		{from: "k-hunter2", to: "j-hunter2", want: "steps[0].value"},
		{from: "secret:PIN", to: "secret:PUK", want: "steps[1].value"},
		{from: "gone.txt", to: "../gone.txt", want: "steps[2].files[0]"},
		{from: "url: /a", to: "url: ./a", want: "url is"},
		{from: "contains", to: "equals", want: "assertions[0].equals is not in the proof"},
		{from: "title}", to: "title}, {type: text, value: Hi}", want: "assertions is a list of 1"},
		{from: "env:WHO", to: "env:OTHER", want: "no value for OTHER"},
	} {
		env, v := map[string]string{}, newVerification()
		if c.who != "" {
			env["WHO"] = c.who
		}
		file := filepath.Join(t.TempDir(), "spec.yaml")
		noError(os.WriteFile(file, []byte(strings.Replace(same, c.from, c.to, 1)), 0o600))
		noError(v.require(Requirements{Spec: file, BaseURL: c.base, Env: variables(env)}, report))
		said := strings.Join(v.Assumed, "\n")
		for _, problem := range v.Problems {
			said += problem.Message
		}
		if (len(v.Problems) == 0) != c.met || !strings.Contains(said, c.want) || strings.Contains(said, "hunter2") {
			t.Errorf("%+v: got %s", c, said)
		}
	}
}

func TestRequirements(t *testing.T) {
	shop := Requirements{Origins: []string{"HTTPS://Shop.test:443/"}}
	at := func(address string) []schema.Moment { return []schema.Moment{{URL: address}} }
	ago := func(d time.Duration) schema.Report { return schema.Report{FinishedAt: time.Now().Add(-d)} }
	for i, c := range []struct {
		wanted Requirements
		report schema.Report
		code   string
	}{
		{shop, schema.Report{FinalURL: "https://ann:[secret]@shop.test/a", Moments: at("https://shop.test?a")}, ""},
		{shop, schema.Report{URL: "https://shop.test/", FinalURL: "https://shop.test@mock.test/"}, "wrong-origin"},
		{shop, schema.Report{FinalURL: "https://shop.test:8443/"}, "wrong-origin"},
		{shop, schema.Report{FinalURL: "https://shop.test/", Moments: at("http://shop.test/")}, "wrong-origin"},
		{shop, schema.Report{FinalURL: "https://shop.test/", Steps: []schema.StepResult{{Moments: at("about:blank")}}}, "wrong-origin"},
		{Requirements{Nonce: "a"}, schema.Report{Nonce: "ab"}, "wrong-nonce"},
		{Requirements{Commit: "ABCDEF1"}, schema.Report{Commit: "abcdef12"}, ""},
		{Requirements{Commit: "abcdef1"}, schema.Report{}, "wrong-commit"},
		{Requirements{MaxAge: time.Hour}, ago(time.Minute), ""},
		{Requirements{MaxAge: time.Hour}, ago(2 * time.Hour), "wrong-age"},
		{Requirements{MaxAge: time.Hour}, ago(-time.Hour), "wrong-age"},
	} {
		v, code := newVerification(), ""
		noError(c.wanted.validate())
		noError(v.require(c.wanted, &c.report))
		for _, problem := range v.Problems {
			code += problem.Code
		}
		if code != c.code {
			t.Errorf("case %d: got %+v", i, v.Problems)
		}
	}
	v := newVerification()
	v.AttestedAt = time.Now().Add(-2 * time.Hour)
	if v.requireAge(time.Hour, time.Now()); len(v.Problems) == 0 {
		t.Error("the signer's clock outranks an earlier timestamp")
	}
}

func noError(err error) {
	if err != nil {
		panic(err)
	}
}
