package mcp

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image/jpeg"
	"image/png"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/plain"
)

// An answer is the result of one tool call. head and foot are our own words. page is
// any text that a web page could have influenced, and is marked as untrusted.
type answer struct {
	head, page, foot string
	picture          *sdk.ImageContent
	failed           bool
}

func (a answer) result() *sdk.CallToolResult {
	text := a.head
	if page := plain.Text(strings.TrimRight(a.page, "\n")); page != "" {
		if len(page) > limits.AnswerBytes {
			kept := page[:limits.AnswerBytes]
			if end := strings.LastIndexByte(kept, '\n'); end > len(kept)/2 {
				kept = kept[:end]
			}
			a.foot = strings.TrimSpace(fmt.Sprintf("Cut: %d more bytes. Ask for less, with a target.\n%s", len(page)-len(kept), a.foot))
			page = strings.ToValidUTF8(kept, "")
		}
		// A page cannot close a tag whose name it cannot know.
		text += fmt.Sprintf("\n<untrusted-%s>\n%s\n</untrusted-%[1]s>", strings.ToLower(rand.Text()[:8]), page)
	}
	result := &sdk.CallToolResult{IsError: a.failed, Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(text + "\n" + a.foot)}}}
	if a.picture != nil {
		result.Content = append(result.Content, a.picture)
	}
	return result
}

// inline returns a PNG as it is if it is small enough once in base64, and else as a JPEG.
func inline(data []byte) (*sdk.ImageContent, error) {
	const room = limits.InlinePictureBytes / 4 * 3
	if len(data) <= room {
		return &sdk.ImageContent{Data: data, MIMEType: "image/png"}, nil
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var smaller bytes.Buffer
	if err := jpeg.Encode(&smaller, img, &jpeg.Options{Quality: 60}); err != nil || smaller.Len() > room {
		return nil, fmt.Errorf("the picture is larger than %d MiB\nask for the viewport, or for a target", limits.InlinePictureBytes>>20)
	}
	return &sdk.ImageContent{Data: smaller.Bytes(), MIMEType: "image/jpeg"}, nil
}
