package transcript

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/app/draft"
)

// shortestEcho is the length from which a secret is also looked for in other texts. A shorter one occurs anywhere.
const shortestEcho = 4

// A vault gives each secret of a transcript a variable.
type vault struct {
	// values has the variables that the transcript adds, and reserved the project's.
	values, reserved map[string]string
	// text writes a plain text for a spec: with variables for the secrets in it, and naming no other.
	text *strings.Replacer
}

func (t *Transcript) vault() *vault {
	v := &vault{values: map[string]string{}, reserved: t.Reserved}
	for _, e := range t.Entries {
		if e.Secret != "" && *e.Value != "" {
			v.variable(*e.Value, nameFor(e.Secret))
		}
	}
	all := maps.Clone(v.values)
	maps.Copy(all, v.reserved)
	var pairs []string
	// The longest goes first, since one secret may begin another.
	for _, name := range slices.SortedFunc(maps.Keys(all), func(a, b string) int { return cmp.Or(len(all[b])-len(all[a]), cmp.Compare(a, b)) }) {
		if len(all[name]) >= shortestEcho {
			pairs = append(pairs, all[name], "${secret:"+name+"}")
		}
	}
	if t.RunID != "" {
		pairs = append(pairs, t.RunID, "${run:id}")
	}
	v.text = strings.NewReplacer(append(pairs, "${", "$${")...)
	return v
}

// variable returns the variable that holds a value. A new one is called name, with a number if that is taken.
func (v *vault) variable(value, name string) string {
	for _, known := range []map[string]string{v.reserved, v.values} {
		for _, name := range slices.Sorted(maps.Keys(known)) {
			if known[name] == value {
				return "${secret:" + name + "}"
			}
		}
	}
	free := name
	for n := 2; v.isTaken(free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	v.values[free] = value
	return "${secret:" + free + "}"
}

func (v *vault) isTaken(name string) bool {
	_, reserved := v.reserved[name]
	return reserved || v.values[name] != ""
}

// address is text for an address, whose own passwords and tokens become variables too.
func (v *vault) address(address string) string {
	var variables []string
	marked := draft.ReplaceSecrets(address, func(secret string) string {
		variables = append(variables, fmt.Sprintf("\x00%d\x00", len(variables)), v.variable(secret, "URL_SECRET"))
		return variables[len(variables)-2]
	})
	return strings.NewReplacer(variables...).Replace(v.text.Replace(marked))
}

var (
	notInName = regexp.MustCompile(`[^A-Z0-9]+`)
	// saysSecret keeps a name from being one that the shell has already, such as PWD or USER.
	saysSecret = regexp.MustCompile(`^[A-Z]\w{0,20}?(PASSWORD|PASSPHRASE|SECRET|TOKEN|KEY|CODE)\w{0,12}$|^(PASSWORD|PASSPHRASE|SECRET|TOKEN|PIN)\w{0,12}$`)
)

// nameFor returns the variable's name for a field: NEW_PASSWORD for "New password".
func nameFor(field string) string {
	if name := strings.Trim(notInName.ReplaceAllString(strings.ToUpper(field), "_"), "_"); saysSecret.MatchString(name) {
		return name
	}
	return "PASSWORD"
}

// Redact returns a text with variables in place of the transcript's secrets.
func (t *Transcript) Redact(text string) string { return t.vault().address(text) }
