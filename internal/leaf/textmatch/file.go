package textmatch

import "strings"

// fileContext is how many bytes on either side of a match in a file are kept with it.
const fileContext = 100

// FindInFile reports whether a file's text meets p, and returns a part of it that does too.
// Lines are to a file what blocks are to a page: . does not cross them, and ^ and $ are their
// ends. Equals is about the whole file.
func (p Pattern) FindInFile(text string) (part string, found bool) {
	if p.Mode == Equals {
		return Fold(text), p.AsRead().Holds(text)
	}
	re, err := p.Folded().compileForPage()
	if err != nil {
		return "", false
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	forms := []string{foldLines(text)}
	if p.Mode == Matches {
		forms = append(forms, text) // an expression may ask for a tab, or for two spaces
	}
	for _, form := range forms {
		if at := re.FindStringIndex(form); at != nil {
			return strings.ToValidUTF8(form[max(0, at[0]-fileContext):min(len(form), at[1]+fileContext)], ""), true
		}
	}
	return "", false
}

// foldLines folds each line, and drops the blank ones.
func foldLines(text string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if line = Fold(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
