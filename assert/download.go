package assert

import (
	"fmt"
	"strings"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// quotedBytes is the length up to which a message quotes a file's text.
const quotedBytes = 300

// SelectsDownload reports whether d has finished, and meets all of a download assertion but its content.
func SelectsDownload(a schema.Assertion, d schema.Download) bool {
	return d.Failure == "" && (a.Filename == "" || a.Filename == d.Filename) && inRange(a.Size, d.Size) && (a.SHA256 == "" || strings.EqualFold(a.SHA256, d.SHA256))
}

func judgeDownload(a schema.Assertion, o schema.Observation) finding {
	f := finding{actual: "no download", failure: missing, reason: "the page downloaded nothing"}
	var nearest *finding
	for _, d := range o.Downloads {
		actual := fmt.Sprintf("%s, %d bytes, SHA-256 %s", quote(d.Filename), d.Size, d.SHA256)
		switch selected := SelectsDownload(a, d); {
		case d.Failure != "":
			actual = fmt.Sprintf("%s, which failed: %s", quote(d.Filename), d.Failure)
		case selected && !a.Content.IsSet():
			return finding{holds: true, actual: actual}
		case selected:
			content := judgeContent(a, d)
			if content.actual = actual; content.holds {
				return content
			} else if nearest == nil || nearest.cannotTell == "" {
				nearest = &content
			}
		}
		f = finding{actual: actual, failure: different, reason: "the last download was " + actual}
	}
	if nearest != nil {
		return *nearest
	}
	// That a file does not say something is no more true of a missing file than a value is of a missing field.
	f.nothingToJudge = a.Content.IsSet() && o.Incomplete == ""
	return f
}

// judgeContent can find a text in a part of a file, but cannot find there that the file lacks it.
func judgeContent(a schema.Assertion, d schema.Download) finding {
	c := a.Content
	if c.IsTyped() && d.Text != nil && !d.Cut && d.Unreadable == "" {
		return judgeQuantityInFile(a, quote(d.Filename), *d.Text)
	}
	pattern := textmatch.New(c.Equals, c.Contains, c.Matches, c.IgnoreCase)
	if d.Text != nil && !c.IsTyped() && (c.Equals == nil || !d.Cut) {
		if _, holds := pattern.FindInFile(*d.Text); holds {
			return finding{holds: true}
		}
	}
	switch name := quote(d.Filename); {
	case d.Unreadable != "":
		return finding{cannotTell: fmt.Sprintf("could not tell what %s says: %s", name, d.Unreadable)}
	case d.Text == nil || d.Cut:
		return finding{cannotTell: fmt.Sprintf("could not tell what %s says: not all of its text was recorded", name)}
	case d.Size == 0:
		return finding{failure: different, reason: name + " is empty"}
	case *d.Text != "" && len(*d.Text) <= quotedBytes:
		return finding{failure: different, reason: fmt.Sprintf("the text of %s is %s", name, quote(textmatch.Fold(*d.Text)))}
	default:
		return finding{failure: different, reason: name + " has no such text"}
	}
}
