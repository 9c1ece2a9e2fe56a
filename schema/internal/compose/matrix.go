package compose

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

// A Combination is one of the specs that a matrix gives.
type Combination struct {
	// Name lists its settings, as in "Pixel 7, dark". It is "" for a spec with no matrix.
	Name string
	Root *read.Node
}

// Combinations splits a spec by its matrix, whose schema is rules. The last list varies fastest.
func (c *Composer) Combinations(root *read.Node, rules *validate.Schema) []Combination {
	matrix := root.Get("matrix")
	if matrix == nil {
		return []Combination{{Root: root}}
	}
	if !c.checkMatrix(root, matrix, rules) {
		return nil
	}
	choices := [][]*read.Node{nil}
	for _, list := range matrix.Children {
		var longer [][]*read.Node
		for _, choice := range choices {
			for _, value := range list.Children {
				value.Key, longer = list.Key, append(longer, append(slices.Clip(choice), value))
			}
		}
		choices = longer
	}
	var all []Combination
	for _, choice := range choices {
		all = append(all, c.combine(root, choice))
	}
	return all
}

func (c *Composer) checkMatrix(root, matrix *read.Node, rules *validate.Schema) bool {
	before, count := len(c.List), 1
	matrix.IsMember = true
	// A second matrix would be taken for a key of each combination.
	validate.CheckKeys(c.Problems, root, nil)
	rules.CheckShape(matrix, c.Problems)
	if matrix.Kind != read.Object {
		validate.WrongKind(c.Problems, matrix, "object")
	}
	for _, list := range matrix.Members() {
		if list.Kind != read.List && len(c.List) == before {
			validate.WrongKind(c.Problems, list, "array")
		}
		if own := root.Get(list.Key); own != nil {
			c.Fail(own, read.Quote(own.Key)+` is also in "matrix"`, "keep one of them")
		}
		if count *= len(list.Children); count > limits.Combinations {
			c.Fail(matrix, fmt.Sprintf("the matrix has more than %d combinations", limits.Combinations), read.SplitHint)
			return false
		}
		seen := map[string]bool{}
		for _, value := range list.Children {
			name := slug(label(value))
			if seen[name] && len(c.List) == before {
				c.Fail(value, fmt.Sprintf("%s is repeated in %s", read.Quote(label(value)), read.Quote(list.Key)), "")
			}
			seen[name] = true
		}
	}
	return len(c.List) == before
}

// combine returns the spec with one value of each list in the place of its matrix.
func (c *Composer) combine(root *read.Node, choice []*read.Node) Combination {
	root = root.Clone()
	var labels, inBaselines []string
	var settings []*read.Node
	for _, value := range choice {
		labels, settings = append(labels, label(value)), append(settings, value.Clone())
		// Loading keeps the baselines of each browser apart, with or without a matrix.
		if value.Key != "browser" {
			inBaselines = append(inBaselines, label(value))
		}
	}
	at := slices.Index(root.Children, root.Get("matrix"))
	root.Children = slices.Replace(root.Children, at, at+1, settings...)
	for _, n := range pathsIn(root) {
		if n.Key != "baseline" || len(inBaselines) == 0 {
			continue
		}
		// The pictures of two combinations differ, so each has a file of its own.
		if extension := path.Ext(n.Text); strings.EqualFold(extension, ".png") {
			n.Text = strings.TrimSuffix(n.Text, extension) + "-" + slug(strings.Join(inBaselines, " ")) + extension
		} else if strings.Contains(n.Text, "${") {
			c.Fail(n, "with a matrix, the name of a baseline must end in .png as it is written", "each combination's name is put before that ending")
		}
	}
	return Combination{strings.Join(labels, ", "), root}
}

// label names a value of a matrix. A variable stays as it is written, since it may be a secret.
func label(value *read.Node) string {
	if value.Kind == read.Object {
		return textOf(value, "width") + "x" + textOf(value, "height")
	}
	return value.Text
}

// slug turns a name into a part of a file's name. A plus is spelled out, because it tells devices apart.
func slug(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, "+", " plus "))
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}
