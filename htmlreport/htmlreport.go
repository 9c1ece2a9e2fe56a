// Package htmlreport shows a [schema.Report] as one HTML file that holds its
// pictures, can be read with scripts off and asks nothing of the network.
package htmlreport

import (
	"bufio"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// Write writes r as report.html. files holds report.json and every picture of
// r by its path in the evidence folder; the page lists the hash of each.
func Write(w io.Writer, r *schema.Report, files map[string][]byte) error {
	out := bufio.NewWriterSize(w, 64<<10)
	p, err := newPage(r, files, out)
	if err != nil {
		return err
	}
	return render(out, "report.html", p)
}

//go:embed assets
var assets embed.FS

// templates is parsed on first use, so that commands that show no report do not pay for it.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text":         plain.Text,
		"shorten":      phrase.Shorten,
		"splitQuotes":  splitQuotes,
		"count":        phrase.Count,
		"duration":     phrase.Duration,
		"request":      phrase.Request,
		"holder":       phrase.Holder,
		"claim":        phrase.Claim,
		"shared":       phrase.Shared,
		"command":      phrase.Command,
		"powers":       phrase.Powers,
		"ending":       phrase.Ending,
		"setting":      phrase.Setting,
		"certificate":  phrase.Certificate,
		"browser":      phrase.UnusualBrowser,
		"withVariant":  phrase.WithVariant,
		"lines":        func(s string) string { return plain.Text(strings.ReplaceAll(s, "\r\n", "\n")) },
		"firstLines":   firstLines,
		"finalAddress": phrase.FinalAddress,
		"contains":     strings.Contains,
		"isWeb":        isWeb,
		"word":         word,
	}).ParseFS(assets, "assets/*"))
})

func render(out *bufio.Writer, name string, data any) error {
	if err := templates().ExecuteTemplate(out, name, data); err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return out.Flush()
}

// isWeb reports whether address may become a link.
func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// firstLines cuts a text to n lines, and marks the cut.
func firstLines(text string, n int) string {
	if lines := strings.Split(text, "\n"); len(lines) > n {
		return strings.Join(lines[:n], "\n") + "\n…"
	}
	return text
}

// A textRun is a part of a sentence. One that is Quoted keeps its own writing
// direction.
type textRun struct {
	Text   string
	Quoted bool
}

// splitQuotes sets apart what a sentence quotes, so that right-to-left text cannot
// reorder the words around it.
func splitQuotes(sentence string) []textRun {
	var list []textRun
	for {
		start := strings.IndexByte(sentence, '"')
		quoted, err := strconv.QuotedPrefix(sentence[max(start, 0):])
		if start < 0 || err != nil {
			return append(list, textRun{Text: sentence})
		}
		list = append(list, textRun{Text: sentence[:start+1]}, textRun{quoted[1 : len(quoted)-1], true}, textRun{Text: `"`})
		sentence = sentence[start+len(quoted):]
	}
}

// word is the reader's word for a status or for the kind of a diagnostic or event.
func word(key any) string {
	name := fmt.Sprint(key)
	if w, ok := words[name]; ok {
		return w
	}
	return plain.Line(name)
}

var words = map[string]string{
	"passed": "Passed", "failed": "Failed", "unchecked": "Not checked", "skipped": "Skipped",
	"exception": "Script error", "console": "Console error", "request": "Failed request",
	"http": "HTTP error", "dialog": "Dialog",
	"action": "Action", "navigation": "Navigation", "error": "Error", "frame": "Picture",
}

// An inlinePNG is a picture on its way into the page that is being written to out.
type inlinePNG struct {
	out  io.Writer
	data []byte
}

// Base64 writes the picture straight to the output, at the place that the
// template has reached, and leaves the template nothing to print. Megabytes of
// base64 need no escaping, and no copy.
func (p inlinePNG) Base64() (string, error) {
	enc := base64.NewEncoder(base64.StdEncoding, p.out)
	if _, err := enc.Write(p.data); err != nil {
		return "", err
	}
	return "", enc.Close()
}
