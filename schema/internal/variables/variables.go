// Package variables fills in the variables of a spec: ${env:…} and ${secret:…} when it
// is loaded, and ${var:…}, ${run:id} and ${totp:…} as it is run.
package variables

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"browserproof/internal/leaf/onetime"
	"browserproof/schema/internal/read"
)

// variable matches an escaped $${, a whole variable, or a ${ that starts none.
var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\$\{|\$\{(?:(env|secret|var|run|totp):([A-Za-z_][A-Za-z0-9_]*)\})?`)
})

// An Expander fills in the variables of one spec, and keeps the values that it used.
type Expander struct {
	*read.Problems
	Lookup func(name string) (string, bool)
	// Env and Secrets hold the values by name. Each is nil until it has one.
	Env, Secrets map[string]string
}

// Escape returns a text in which each ${ that starts no variable of the environment is plain text.
func Escape(text string) string {
	return variable().ReplaceAllStringFunc(text, func(found string) string {
		if found == "$${" || strings.HasPrefix(found, "${env:") || strings.HasPrefix(found, "${secret:") {
			return found
		}
		return "$" + found
	})
}

// Expand fills in the variables of a string. A value is never expanded again.
func (e *Expander) Expand(n *read.Node) {
	if (n.Key == "type" || n.Key == "action") && strings.Contains(n.Text, "${") {
		n.Expanded = n.Text
		e.FailOnce(n, read.Quote(n.Key)+" cannot come from a variable", "")
		return
	}
	e.ExpandData(n)
	if n.Key == "url" || n.Key == "at" {
		n.Pending = originIsLate().MatchString(n.Expanded)
	}
}

// ExpandData is [Expander.Expand] for a string under a key that the author chose, which means nothing to us.
func (e *Expander) ExpandData(n *read.Node) {
	n.Expanded = n.Text
	if !strings.Contains(n.Text, "${") {
		return
	}
	n.Expanded = variable().ReplaceAllStringFunc(n.Text, func(written string) string {
		switch written {
		case "$${":
			return "${"
		case "${":
			e.Fail(n, read.Quote(n.Key)+" has a ${ that starts no variable", "write ${env:NAME} or ${secret:NAME}, or $${ for a literal ${")
			return written
		}
		if value := e.valueOf(n, written); e.MayAdd(n, len(value)) {
			return value
		}
		return written
	})
	n.Silenced = n.Silenced || n.Faulty
}

func (e *Expander) valueOf(n *read.Node, written string) string {
	kind, name, _ := strings.Cut(written[2:len(written)-1], ":")
	switch kind {
	case "env", "secret":
		return e.fromEnvironment(n, kind, name, written)
	case Run:
		if name != "id" {
			e.Fail(n, "there is no variable "+written, "did you mean ${run:id}?")
		}
	case Code:
		seed := e.fromEnvironment(n, "secret", name, written)
		if _, err := onetime.Parse(seed); err != nil && !n.Faulty {
			e.Fail(n, fmt.Sprintf("the variable %s holds no seed for one-time codes", name), "it must be the base32 key, or the otpauth:// address of the QR code")
		}
	}
	return mark(kind, name)
}

func (e *Expander) fromEnvironment(n *read.Node, kind, name, written string) string {
	values := &e.Env
	if kind == "secret" {
		n.Secret, values = true, &e.Secrets
		if e.SecretsWithheld {
			return written
		}
	}
	value, ok := e.Lookup(name)
	switch {
	case !ok:
		e.FailAs(read.UnsetVariable, n, fmt.Sprintf("the variable %s is not set", name), fmt.Sprintf("%s reads it from the environment", written))
	case !utf8.ValidString(value):
		e.Fail(n, fmt.Sprintf("the value of the variable %s is not UTF-8", name), "")
	case kind == "secret" && value == "":
		e.Fail(n, fmt.Sprintf("the secret %s is empty", name), "a CI job gets an empty value for a secret that it may not read")
	}
	if *values == nil {
		*values = map[string]string{}
	}
	(*values)[name] = value
	_, public := e.Env[name]
	if _, secret := e.Secrets[name]; public && secret {
		e.Fail(n, fmt.Sprintf("%s is used both as a secret and as a plain variable", name), fmt.Sprintf("the report lists plain variables; write ${secret:%s} everywhere", name))
	}
	return value
}
