package htmlreport

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"
	"sync"
)

//go:embed controls.js
var controlsSource string

// A script is the one script that the report's content security policy allows. The
// policy names it by its Hash.
type script struct {
	Source template.JS
	Hash   string
}

var controls = sync.OnceValue(func() *script {
	// A browser hashes the script after it has turned each line ending into a line feed.
	source := strings.ReplaceAll(controlsSource, "\r\n", "\n")
	sum := sha256.Sum256([]byte(source))
	return &script{template.JS(source), base64.StdEncoding.EncodeToString(sum[:])}
})

// Script is nil for the card.
func (*outcome) Script() *script { return nil }

// Script is nil unless the page has something to step through or to slide, or a suite to go back to.
func (p *page) Script() *script {
	slides := func(c *check) bool { return c.Comparison != nil && c.Comparison.Baseline != nil }
	if p.InSuite || p.Replay != nil && p.Replay.Pictured || slices.ContainsFunc(p.all, slides) {
		return controls()
	}
	return nil
}
