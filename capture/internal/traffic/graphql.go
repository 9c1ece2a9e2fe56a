package traffic

import (
	"cmp"
	"regexp"
	"slices"
)

var (
	graphQLFields = []string{"query", "operationName", "variables", "extensions", "id", "documentId", "doc_id"}
	// graphQLStart matches the beginning of a document, after any comments.
	graphQLStart = regexp.MustCompile(`^(?:\s|#.*\n)*(?:\{\s*[A-Za-z_.#]|(?:query|mutation|subscription|fragment)\b[^{]*\{)`)
	// graphQLToken takes strings and comments whole, so that nothing in them is read as a name or a bracket.
	graphQLToken = regexp.MustCompile(`(?s:""".*?""")|"(?:[^"\\]|\\.)*"|#.*|@?\w+|[{}():]`)
)

// A definition is an operation or a fragment of a GraphQL document.
type definition struct{ kind, name, firstField string }

// graphQLCall returns the call of the operation that a document runs, or the zero call if it is no GraphQL.
func graphQLCall(document, chosen string) call {
	if !graphQLStart.MatchString(document) {
		return call{}
	}
	for _, d := range definitionsIn(document) {
		if d.kind != "fragment" && (chosen == "" || chosen == d.name) {
			return call{name: cmp.Or(d.name, d.firstField), reads: d.kind != "mutation", answersInBody: true}
		}
	}
	return call{}
}

func definitionsIn(document string) (all []definition) {
	tokens := slices.DeleteFunc(graphQLToken.FindAllString(document, -1), func(t string) bool { return t[0] == '#' || t[0] == '@' })
	var d definition
	depth := 0
	for i, token := range tokens {
		switch {
		case token == "{" || token == "(":
			if depth++; depth == 1 && token == "{" {
				d.firstField = fieldAt(tokens[i+1:])
			}
		case token == "}" || token == ")":
			if depth--; depth == 0 && token == "}" {
				all, d = append(all, d), definition{}
			}
		case depth == 0 && d.kind == "":
			d.kind = token
		case depth == 0 && d.name == "":
			d.name = token
		}
	}
	return all
}

// fieldAt returns the name of the field that tokens begin with, and not its alias.
func fieldAt(tokens []string) string {
	if len(tokens) > 2 && tokens[1] == ":" {
		tokens = tokens[2:]
	}
	if len(tokens) == 0 || !callName.MatchString(tokens[0]) {
		return ""
	}
	return tokens[0]
}
