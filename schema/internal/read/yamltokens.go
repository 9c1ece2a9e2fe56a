package read

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"browserproof/internal/leaf/limits"
)

// tokenize splits YAML into tokens, within the limit on their number. The lexer cannot
// be stopped and needs some 300 bytes for each token, so it is given longer and longer
// prefixes of the text.
func tokenize(text string) (token.Tokens, *Problem) {
	for end := limits.SpecTokens; ; end += limits.SpecTokens {
		tokens := lexer.Tokenize(text[:min(end, len(text))])
		if len(tokens) > limits.SpecTokens {
			return nil, cmp.Or(checkNesting(tokens[:limits.SpecTokens]),
				&Problem{Cause: fmt.Sprintf("the spec has more than %d YAML tokens", limits.SpecTokens), Hint: SplitHint})
		}
		if end >= len(text) {
			return tokens, checkNesting(tokens)
		}
	}
}

// checkNesting refuses what would keep the parser busy for long.
func checkNesting(tokens token.Tokens) *Problem {
	var nesting yamlNesting
	for _, t := range tokens {
		if problem := nesting.add(t); problem != nil {
			return problem
		}
	}
	return nil
}

// checkTokens refuses YAML that is valid, but that would be read differently from what
// its author meant.
func checkTokens(tokens token.Tokens) *Problem {
	begun, ended := false, false
	for _, t := range tokens {
		switch t.Type {
		case token.CommentType:
			continue
		case token.DocumentHeaderType, token.DocumentEndType:
			ended = begun
			continue
		case token.MappingValueType, token.MappingStartType:
			begun = true
		}
		if ended {
			return &Problem{Line: t.Position.Line, Cause: "a second YAML document starts here", Hint: "a file holds one spec; remove the --- or move the rest to a file of its own"}
		}
		if problem := misreadScalar(t); problem != nil {
			return problem
		}
	}
	return nil
}

// A yamlNesting follows the depth and the width of the collections in a token stream.
type yamlNesting struct {
	sizeLimit
	flow  int
	block []yamlLevel
}

type yamlLevel struct{ column, keys int }

// add counts a token that a value follows, and tracks how deep that value lies.
func (y *yamlNesting) add(t *token.Token) *Problem {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		y.flow++
	case token.SequenceEndType, token.MappingEndType:
		y.flow = max(0, y.flow-1)
		return nil
	case token.SequenceEntryType, token.MappingKeyType:
		y.enter(t.Position.Column)
	case token.MappingValueType:
		if y.flow > 0 || t.Prev == nil {
			return nil
		}
		level := y.enter(t.Prev.Position.Column)
		// No object has nearly this many valid keys, and the parser's time grows with their square.
		if level.keys++; level.keys > limits.SpecKeys {
			return &Problem{Line: t.Position.Line, Cause: fmt.Sprintf("an object has more than %d keys", limits.SpecKeys)}
		}
	case token.CollectEntryType:
	default:
		return nil
	}
	return y.count(t.Position.Line, y.flow+len(y.block))
}

func (y *yamlNesting) enter(column int) *yamlLevel {
	for len(y.block) > 0 && y.block[len(y.block)-1].column > column {
		y.block = y.block[:len(y.block)-1]
	}
	if len(y.block) == 0 || y.block[len(y.block)-1].column < column {
		y.block = append(y.block, yamlLevel{column: column})
	}
	return &y.block[len(y.block)-1]
}

// misreadScalar finds unquoted text that would silently claim something else.
func misreadScalar(t *token.Token) *Problem {
	if t.Indicator != token.NotIndicator || t.PreviousType() == token.LiteralType || t.PreviousType() == token.FoldedType {
		return nil
	}
	key, _, cut := strings.Cut(t.Value, ":\u00a0")
	if strings.HasPrefix(t.Value, "\u00a0") || cut && t.PreviousType() != token.MappingValueType && !strings.Contains(key, " ") {
		return &Problem{Line: t.Position.Line, Cause: "YAML does not count a no-break space (U+00A0) as a space", Hint: "retype the spaces on this line; it may have been pasted from a web page"}
	}
	// The parser drops a tab inside unquoted text.
	if strings.Contains(strings.TrimSpace(t.Origin), "\t") {
		return &Problem{Line: t.Position.Line, Cause: "unquoted text holds a tab", Hint: QuoteHint}
	}
	first, _ := utf8.DecodeRuneInString(t.Value)
	last, _ := utf8.DecodeLastRuneInString(t.Value)
	if strings.ContainsRune(curlyQuotes, first) && strings.ContainsRune(curlyQuotes, last) {
		return &Problem{Line: t.Position.Line, Cause: "curly quotes are not YAML quotes, and would be part of the text", Hint: "retype them as straight quotes, or put straight quotes around them"}
	}
	next := t.Next
	if next != nil && next.Type == token.CommentType && next.Position.Line == t.Position.Line && strings.IndexAny(next.Value+" ", " \t#") > 0 {
		return &Problem{Line: t.Position.Line, Cause: "the text is cut short at #, which starts a YAML comment", Hint: QuoteHint + "; for a comment, put a space after #"}
	}
	return nil
}

// CheckYAMLSize holds YAML inside a text, such as an ARIA snapshot, to the limits of a spec.
func CheckYAMLSize(text string) *Problem {
	_, problem := tokenize(text)
	return problem
}
