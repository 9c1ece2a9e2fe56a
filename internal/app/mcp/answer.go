package mcp

import (
	"crypto/rand"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/plain"
)

// An answer is the result of one tool call. head and foot are our own words. page is
// any text that a web page could have influenced, and is marked as untrusted.
type answer struct {
	head, page, foot string
	picture          *picture
	failed           bool
}

// askForMore ends the line that says what was cut.
const askForMore = `For the next part, call browser_inspect with "what": "more".`

// frameBytes is room for the untrusted tags and for the lines that say what was cut.
const frameBytes = 400

// result returns as much of the answer as clients take whole, and the rest of it if there is any.
func (a answer) result() (result *sdk.CallToolResult, rest *answer, err error) {
	var left answer
	var remarks []string
	page := plain.Text(strings.TrimRight(a.page, "\n"))
	if page, left.page = cutText(page, a.room()); left.page != "" {
		remarks = append(remarks, fmt.Sprintf("Cut: %d more bytes.", len(left.page)))
	}
	var image *sdk.ImageContent
	if a.picture != nil {
		var remark string
		if image, remark, left.picture, err = a.picture.next(); err != nil {
			return nil, nil, err
		}
		remarks = append(remarks, remark)
	}
	if left != (answer{}) {
		left.head, rest, remarks = "OK continued", &left, append(remarks, askForMore)
	}
	text := a.head
	if page != "" {
		// A page cannot close a tag whose name it cannot know.
		text += fmt.Sprintf("\n<untrusted-%s>\n%s\n</untrusted-%[1]s>", strings.ToLower(rand.Text()[:8]), page)
	}
	text = strings.TrimSpace(text + "\n" + strings.TrimSpace(strings.Join(remarks, " ")))
	result = &sdk.CallToolResult{IsError: a.failed, Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(text + "\n" + a.foot)}}}
	if image != nil {
		result.Content = append(result.Content, image)
	}
	return result, rest, nil
}

// room is how many bytes the page's text may take.
func (a answer) room() int {
	return max(frameBytes, limits.AnswerBytes-frameBytes-len(a.head)-len(a.foot))
}

func (a answer) fits() bool {
	_, rest := cutText(a.page, a.room())
	return rest == ""
}

// cutText keeps whole lines if it can. It counts the bytes of the text in JSON, as some clients do.
func cutText(text string, room int) (kept, rest string) {
	for at, char := range text {
		if room -= len(string(char)); strings.ContainsRune("\"\\\n\t", char) {
			room--
		}
		if room >= 0 {
			continue
		}
		if end := strings.LastIndexByte(text[:at], '\n'); end > at/2 {
			return text[:end], text[end+1:]
		}
		return text[:at], text[at:]
	}
	return text, ""
}
