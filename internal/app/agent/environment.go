package agent

import (
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/secret"
)

// environment returns the variables that the agent may have. A copy of a withheld one is withheld too.
func (c Command) environment(isSecret func(string) bool) []string {
	withheld := c.withheldValues()
	return slices.DeleteFunc(slices.Clone(c.Env), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return slices.Contains(c.Withheld, name) || isSecret(value) || withheld.Holds(value)
	})
}

func (c Command) withheldValues() *secret.Set {
	values := new(secret.Set)
	for _, entry := range c.Env {
		if name, value, _ := strings.Cut(entry, "="); slices.Contains(c.Withheld, name) {
			values.Add(value)
		}
	}
	return values
}

// credentialName matches the variables that an agent needs and the evidence must not show, such as its model's API key.
var credentialName = regexp.MustCompile(`(?i)(_KEY|APIKEY|TOKEN|SECRET|PASSWORD|PASSWD)$`)

// secrets returns the values that the run itself may not know to be secret.
func (c Command) secrets() *secret.Set {
	values := c.withheldValues()
	for _, entry := range c.Env {
		if name, value, _ := strings.Cut(entry, "="); credentialName.MatchString(name) {
			values.AddLikely(value)
		}
	}
	return values
}

// Recorded returns the command as the evidence gives it: with its placeholders, and without secrets.
func (c Command) Recorded() []string {
	secrets, args := c.secrets(), make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = secrets.Redact(arg)
	}
	return args
}
