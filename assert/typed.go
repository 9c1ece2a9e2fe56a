package assert

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"browserproof/internal/leaf/quantity"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// This file compares numbers, dates and durations by value. A value has to state exactly
// one of them. A page and a file are searched, as they are for a text.

// A fit says whether a value meets a condition, and if not, why.
type fit struct {
	holds bool
	why   string
	// unreadable is true if the value is not of the type that is compared, so that "not" must fail too.
	unreadable bool
}

var fits = fit{holds: true}

// A reader has the settings by which values are read.
type reader struct {
	// locale is the spec's, and notation that of the values.
	locale   string
	notation quantity.Notation
	// prose is true for an answer, which has units round its numbers and spaces round its words.
	prose      bool
	ignoreCase bool
}

func readerFor(a schema.Assertion) reader {
	r := reader{locale: a.Locale, notation: quantity.NotationOf(a.Locale), prose: a.Traits().ReadsAnswer, ignoreCase: a.IgnoreCase}
	// Programs write 1.240 for a little more than one, in any country.
	r.notation.DecimalComma = r.notation.DecimalComma && !a.Traits().ReadsData
	return r
}

// within returns the test that c's bounds put on a value.
func (r reader) within(c schema.Comparison) (quantity.Kind, func(*big.Rat) bool, error) {
	kind, bounds := c.Quantity()
	low, high, err := bounds.Ends(kind, r.locale)
	return quantity.Kind(kind), func(value *big.Rat) bool {
		return err == nil && value != nil && (low == nil || value.Cmp(low) >= 0) && (high == nil || value.Cmp(high) <= 0)
	}, err
}

func (r reader) fitQuantity(c schema.Comparison, value any) fit {
	kind, within, err := r.within(c)
	var found *big.Rat
	if err == nil {
		found, err = r.quantityOf(kind, value)
	}
	if err != nil {
		return fit{why: err.Error(), unreadable: true}
	}
	return fitIf(within(found), value)
}

// meets returns the test that a's comparison puts on a text. byLetter is the test if it does not go by value.
func meets(a schema.Assertion, byLetter func(string) bool) func(string) bool {
	if !a.IsTyped() {
		return byLetter
	}
	r := readerFor(a)
	return func(text string) bool { return r.fitComparison(a.Comparison, text).holds }
}

// findTyped is the part of [rules.find] for an assertion that compares by value.
func (v rules) findTyped(a schema.Assertion, o schema.Observation, k kind) finding {
	switch why := unreadableBounds(a); {
	case why != "":
		return finding{cannotTell: why}
	case a.List != nil && o.Incomplete != "":
		return finding{cannotTell: o.Incomplete}
	case a.Traits().NeedsText:
		return judgeQuantityText(a, o)
	}
	o = asOneList(a, o)
	return v.withUnreadable(a, o, k.judge(a, o))
}

// warnTyped is [rules.warningFor] for an assertion that compares by value.
func (v rules) warnTyped(a schema.Assertion, o schema.Observation) (code, message string) {
	if !a.Traits().NeedsText {
		return v.warningFor(a, asOneList(a, o))
	}
	others := otherQuantities(a, o)
	o.Matches = occurrences(a, o)
	if code, message = v.warningFor(a, o); code != "" || a.Not || len(others) == 0 {
		return code, message
	}
	kind, _ := a.Quantity()
	return "matches-disagree", fmt.Sprintf("%s is there too; name an element that shows one %s", quote(*others[0].Value), kind)
}

// unreadableBounds says why what a variable put into a's bounds is no quantity, or "".
func unreadableBounds(a schema.Assertion) string {
	for _, c := range []schema.Comparison{a.Comparison, a.Content} {
		if _, bounds := c.Quantity(); bounds == nil {
			continue
		}
		if _, _, err := readerFor(a).within(c); err != nil {
			return "the spec's own value cannot be compared: " + err.Error()
		}
	}
	return ""
}

// withUnreadable keeps a value that is not of the type at all from passing for one that differs.
func (v rules) withUnreadable(a schema.Assertion, o schema.Observation, f finding) finding {
	if !a.IsTyped() || a.Traits().ReadsAnswer || f.holds || f.failure != different {
		return f
	}
	var texts []string
	for _, m := range filter(preferredMatches(o), hasValue) {
		texts = append(texts, *m.Value)
	}
	if o.Text != nil && a.Type == "url" {
		texts = v.comparedForms(a, *o.Text)
	} else if o.Text != nil {
		texts = []string{*o.Text}
	}
	r := readerFor(a)
	for _, text := range texts {
		if fit := r.fitComparison(a.Comparison, text); fit.unreadable {
			if f.nothingToJudge = true; !a.Traits().SecretValue {
				f.reason += "; " + fit.why
			}
			return f
		} else if (a.JSON != nil || a.List != nil) && len(texts) == 1 && !strings.Contains(f.reason, fit.why) {
			f.reason += "; " + fit.why
		}
	}
	return f
}

// comparedForms returns the forms of an address that a compares. By value that is only the decoded one, since %20 is no twenty.
func (v rules) comparedForms(a schema.Assertion, address string) []string {
	forms := v.addressForms(address, a.Part)
	if a.IsTyped() && len(forms) > 0 {
		return forms[len(forms)-1:]
	}
	return forms
}

// QuantitiesIn returns the places in a page's text that a text assertion with a number, a date or a
// duration rests on. For one value on a whole page, the many that differ from it are left out.
func QuantitiesIn(a schema.Assertion) func(text string) [][]int {
	r := readerFor(a)
	kind, within, _ := r.within(a.Comparison)
	return func(text string) (places [][]int) {
		for _, f := range r.notation.Find(kind, text) {
			if a.EveryMatch && f.Value != nil || within(f.Value) {
				places = append(places, []int{f.Start, f.End})
			}
		}
		return places
	}
}

func isRange(c schema.Comparison) bool {
	_, bounds := c.Quantity()
	return bounds != nil && bounds.Equals.Text == ""
}

// otherQuantities returns the matches of a text assertion that are seen, or may be, and are outside its bounds.
func otherQuantities(a schema.Assertion, o schema.Observation) []schema.Match {
	holds := meets(a, nil)
	return filter(o.Matches, func(m schema.Match) bool { return m.Value != nil && (m.Seen || m.Doubt != "") && !holds(*m.Value) })
}

// judgeQuantityText wants all that is seen to be in a range: some number is at least 1 in "0 of 20".
func judgeQuantityText(a schema.Assertion, o schema.Observation) finding {
	f, others := judgeText(a, o), otherQuantities(a, o)
	kind, _ := a.Quantity()
	switch {
	case !f.holds && a.Target.IsSet() && len(others) == 0:
		f.nothingToJudge = o.Incomplete == "" // An empty cell does not show another number.
	case !f.holds && len(others) > 0 && f.failure != notSeen:
		f.actual, f.failure = quote(*others[0].Value), different
		f.reason = fmt.Sprintf("the %s there is %s", kind, quote(*others[0].Value))
	case !f.holds, a.Not, !isRange(a.Comparison):
	case len(others) > 0:
		f.holds, f.failure = false, ambiguous
		f.reason = fmt.Sprintf("%s is there too, and is out of range\nname an element that shows one %s", quote(*others[0].Value), kind)
	default:
		f.cannotTell = o.Incomplete
	}
	return f
}

// judgeQuantityInFile searches a file's whole text as a page's is searched.
func judgeQuantityInFile(a schema.Assertion, name, text string) finding {
	r := readerFor(a)
	kind, within, _ := r.within(a.Content)
	var inside, outside, unreadable int
	for line := range strings.Lines(text) {
		for _, f := range r.notation.Find(kind, textmatch.Fold(line)) {
			switch {
			case f.Value == nil:
				unreadable++
			case within(f.Value):
				inside++
			default:
				outside++
			}
		}
	}
	switch {
	case inside > 0 && (a.Not || !isRange(a.Content) || outside+unreadable == 0):
		return finding{holds: true}
	case inside > 0:
		return finding{failure: ambiguous, reason: fmt.Sprintf("not every %s in %s is in range", kind, name)}
	}
	return finding{failure: different, reason: fmt.Sprintf("%s has no such %s", name, kind), nothingToJudge: outside == 0 || unreadable > 0}
}

func typedWords(c schema.Comparison) string {
	kind, b := c.Quantity()
	switch {
	case c.List != nil:
		return "is " + shapeWords(*c.List) + ", in any order"
	case c.JSON != nil:
		return "is JSON like " + shapeWords(*c.JSON)
	}
	words := fmt.Sprintf("is a %s from %s to %s", kind, b.AtLeast.Text, b.AtMost.Text)
	switch {
	case b.Equals.Text != "":
		words = fmt.Sprintf("is the %s %s", kind, b.Equals.Text)
	case b.AtMost.Text == "":
		words = fmt.Sprintf("is a %s of at least %s", kind, b.AtLeast.Text)
	case b.AtLeast.Text == "":
		words = fmt.Sprintf("is a %s of at most %s", kind, b.AtMost.Text)
	}
	if b.Tolerance.Text != "" {
		words += " ± " + b.Tolerance.Text
	}
	return words
}

func shapeWords(s schema.Shape) string {
	var parts []string
	for _, item := range s.Items {
		parts = append(parts, shapeWords(item))
	}
	for _, field := range s.Fields {
		parts = append(parts, field.Name+": "+shapeWords(field.Shape))
	}
	switch s.Kind {
	case schema.ShapeText:
		return quote(s.Text)
	case schema.ShapeNull:
		return "nothing"
	case schema.ShapeList:
		return "[" + strings.Join(parts, ", ") + "]"
	case schema.ShapeObject:
		return "{" + strings.Join(parts, ", ") + "}"
	case schema.ShapeAnyOf:
		return "(" + strings.Join(slices.Compact(parts), " or ") + ")"
	case schema.ShapeComparison:
		return "(" + comparisonWords(s.Comparison) + ")"
	default:
		return s.Text
	}
}
