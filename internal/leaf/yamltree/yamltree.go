// Package yamltree parses YAML in memory that grows only with the number of tokens.
package yamltree

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Parse allows repeated keys. Read a scalar's text from its token: the node's own Value may be cut short.
//
// The parser gives every node a copy of all the keys above it, so one long key
// over a long list would take gigabytes. It is shown only the start of each text.
func Parse(tokens token.Tokens) (*ast.File, error) {
	const shown = 16
	whole := map[*token.Token]string{}
	for _, t := range tokens {
		if len(t.Value) > shown {
			whole[t], t.Value = t.Value, t.Value[:shown]
		}
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	for t, value := range whole {
		t.Value = value
	}
	return file, err
}
