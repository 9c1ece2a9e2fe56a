package variables

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// The kinds of late variable, whose value is known only in the run.
const (
	Remembered = "var"
	Run        = "run"
	Code       = "totp"
)

// A Late is one use of a late variable.
type Late struct{ Kind, Name string }

func (l Late) String() string { return "${" + l.Kind + ":" + l.Name + "}" }

// markOpening has an invisible word joiner in it. That tells a late variable in a loaded
// spec from the same letters that came from an escape, or from another variable's value.
const markOpening = "${\u2060"

func mark(kind, name string) string { return markOpening + kind + ":" + name + "}" }

var (
	marked = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(markOpening) + `(\w+):(\w+)\}`) })
	// originIsLate matches an address that cannot be checked before it is filled in.
	originIsLate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(https?://[^/]*)?` + regexp.QuoteMeta(markOpening))
	})
)

// LateIn returns the late variables of a loaded text.
func LateIn(text string) (list []Late) {
	if !strings.Contains(text, markOpening) {
		return nil
	}
	for _, groups := range marked().FindAllStringSubmatch(text, -1) {
		list = append(list, Late{groups[1], groups[2]})
	}
	return list
}

// Values gives the values of late variables. "" is a value that is not known, and ok is false
// for a variable that is to stay as it is.
type Values func(Late) (value string, ok bool)

// Fill puts values into a loaded text, each written so that the notation takes it as plain text.
// If one cannot be put in, the variable is left as it was typed, and the error says why.
func Fill(text string, notation Notation, values Values) (filled string, err error) {
	if !strings.Contains(text, markOpening) {
		return text, nil
	}
	done := 0
	for _, at := range marked().FindAllStringSubmatchIndex(text, -1) {
		filled, done = filled+text[done:at[0]], at[1]
		late := Late{text[at[2]:at[3]], text[at[4]:at[5]]}
		value, ok := values(late)
		if !ok {
			filled += text[at[0]:at[1]]
			continue
		}
		if value == "" {
			filled, err = filled+late.String(), fmt.Errorf("%s has no value, since the step that remembers it was not done", late)
			continue
		}
		quoted, cause := notation(filled, value)
		if cause != nil {
			quoted, err = late.String(), fmt.Errorf("the value of %s %w", late, cause)
		}
		filled += quoted
	}
	return filled + text[done:], err
}
