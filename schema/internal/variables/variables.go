// Package variables fills in the ${env:…} and ${secret:…} variables of a spec.
package variables

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"browserproof/schema/internal/read"
)

// variable matches an escaped $${, a whole variable, or a ${ that starts none.
var variable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\$\{|\$\{(?:(env|secret):([A-Za-z_][A-Za-z0-9_]*)\})?`)
})

// An Expander fills in the variables of one spec, and keeps the values that it used.
type Expander struct {
	*read.Problems
	Lookup func(name string) (string, bool)
	// Env and Secrets hold the values by name. Each is nil until it has one.
	Env, Secrets map[string]string
}

// Escape returns a text in which each ${ that starts no variable is plain text.
func Escape(text string) string {
	return variable().ReplaceAllStringFunc(text, func(found string) string {
		if found == "${" {
			return "$${"
		}
		return found
	})
}

// Expand fills in the variables of a string. A value is never expanded again.
func (e *Expander) Expand(n *read.Node) {
	n.Expanded = n.Text
	if !strings.Contains(n.Text, "${") {
		return
	}
	if n.Key == "type" || n.Key == "action" {
		e.FailOnce(n, read.Quote(n.Key)+" cannot come from a variable", "")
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
