package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// diagnostics keeps the first things that went wrong in a session's pages.
type diagnostics struct {
	started time.Time

	mu      sync.Mutex
	records []schema.Diagnostic
	pages   []playwright.Page
	bytes   int
	// droppedErrors is the part of dropped that is not dialogs.
	dropped, droppedErrors int
	// withheld, if set, counts the errors that were dropped before they reached Playwright.
	withheld func() int
}

func (d *diagnostics) alsoCount(withheld func() int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.withheld = withheld
}

func (d *diagnostics) unheard() int {
	if d.withheld == nil {
		return 0
	}
	return d.withheld()
}

func (d *diagnostics) add(page playwright.Page, kind, message, address string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	record := schema.Diagnostic{Kind: kind, Message: clip(message), URL: clip(address), AtMs: int(time.Since(d.started).Milliseconds())}
	size := 0
	if len(d.records) < limits.DiagnosticRecords {
		size = writtenSize(record)
	}
	if size == 0 || d.bytes+size > limits.DiagnosticBytes {
		d.dropped++
		if kind != "dialog" {
			d.droppedErrors++
		}
		return
	}
	d.records, d.pages, d.bytes = append(d.records, record), append(d.pages, page), d.bytes+size
}

func (d *diagnostics) response(r playwright.Response) {
	if r.Status() >= 400 {
		d.add(pageOf(r.Request()), "http", fmt.Sprintf("%s %s answered %d", r.Request().Method(), r.URL(), r.Status()), r.URL())
	}
}

func (d *diagnostics) failure(r playwright.Request) {
	if err := r.Failure(); err != nil && err.Error() != aborted {
		d.add(pageOf(r), "request", fmt.Sprintf("%s %s failed: %v", r.Method(), r.URL(), err), r.URL())
	}
}

func (d *diagnostics) console(m playwright.ConsoleMessage) {
	// The browser's own line about a failed request would count it twice.
	if (m.Type() == "error" || m.Type() == "assert") && !strings.HasPrefix(m.Text(), "Failed to load resource:") {
		d.add(m.Page(), "console", m.Text(), m.Location().URL)
	}
}

func (d *diagnostics) exception(e playwright.WebError) {
	message, address := e.Error().Error(), ""
	if thrown, ok := errors.AsType[*playwright.Error](e.Error()); ok {
		message = strings.TrimPrefix(thrown.Name+": "+thrown.Message, ": ")
	}
	if location := e.Location(); location != nil {
		address = location.URL
	}
	d.add(e.Page(), "exception", message, address)
}

func (d *diagnostics) dialog(dialog playwright.Dialog, answer string) {
	d.add(dialog.Page(), "dialog", fmt.Sprintf("%s %s: %s", answer, dialog.Type(), dialog.Message()), "")
}

func (d *diagnostics) all() schema.Diagnostics {
	d.mu.Lock()
	defer d.mu.Unlock()
	return schema.Diagnostics{Records: append([]schema.Diagnostic{}, d.records...), Dropped: d.dropped + d.unheard()}
}

// observe returns the errors of the pages that ours accepts.
func (d *diagnostics) observe(ours func(playwright.Page) bool) (o schema.Observation) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for i, record := range d.records {
		if record.Kind != "dialog" && ours(d.pages[i]) {
			o.Errors = append(o.Errors, record)
		}
	}
	if lost := d.droppedErrors + d.unheard(); lost > 0 {
		o.Incomplete = fmt.Sprintf("%d more errors were not recorded", lost)
	}
	return o
}

func writtenSize(record schema.Diagnostic) int {
	written, _ := json.MarshalIndent(record, "      ", "  ")
	return len(written) + len(",\n      ")
}

// clip cuts a text of the page that is too long for a report, and says so.
func clip(text string) string {
	if len(text) <= limits.TextBytes {
		return text
	}
	return fmt.Sprintf("%s… (%d more bytes)", strings.ToValidUTF8(text[:limits.TextBytes], ""), len(text)-limits.TextBytes)
}
