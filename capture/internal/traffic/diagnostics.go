package traffic

import (
	"encoding/json"
	"fmt"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// diagnostics are the first things that went wrong in a session's pages.
type diagnostics struct {
	records    []schema.Diagnostic
	stackBytes int
	// tabs has the tab of each record.
	tabs  []engine.Tab
	bytes int
	// dropped counts what came past the limits, and droppedErrors the part of that which is not dialogs.
	dropped, droppedErrors int
}

func (l *Log) diagnose(tab engine.Tab, kind, message, address string) {
	d := &l.diagnostics
	if len(d.records) < limits.DiagnosticRecords {
		record := schema.Diagnostic{Kind: kind, Message: Clip(message), URL: Clip(address), AtMs: l.elapsedMs()}
		if size := sizeInReport(record); d.bytes+size <= limits.DiagnosticBytes {
			d.records, d.tabs, d.bytes = append(d.records, record), append(d.tabs, tab), d.bytes+size
			return
		}
	}
	if d.dropped++; kind != "dialog" {
		d.droppedErrors++
	}
}

// diagnoseLogged records an error with its stack. Stacks have room of their own, so that they crowd out no record.
func (l *Log) diagnoseLogged(e engine.ErrorLogged) {
	d := &l.diagnostics
	at := len(d.records)
	if l.diagnose(e.Tab, e.Kind, e.Message, e.URL); at == len(d.records) {
		return
	}
	stack := Clip(e.Stack)
	if size := len(secret.Cut(stack)); d.stackBytes+size <= limits.StackBytes {
		d.records[at].Stack, d.stackBytes = stack, d.stackBytes+size
	}
}

func sizeInReport(record schema.Diagnostic) int {
	record.Message, record.URL = secret.Cut(record.Message), secret.Cut(record.URL)
	written, _ := json.MarshalIndent(record, "      ", "  ")
	return len(written) + len(",\n      ")
}

// Dialog records a dialog, and what was done with it.
func (l *Log) Dialog(dialog engine.DialogOpened, outcome string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.diagnose(dialog.Tab, "dialog", fmt.Sprintf("%s %s: %s", outcome, dialog.Kind, dialog.Message), "")
}

// Diagnostics returns what has gone wrong in all tabs so far, and their dialogs.
func (l *Log) Diagnostics() schema.Diagnostics {
	l.mu.Lock()
	defer l.mu.Unlock()
	return schema.Diagnostics{Records: append([]schema.Diagnostic{}, l.diagnostics.records...), Dropped: l.diagnostics.dropped}
}

// Errors returns the errors of the tabs that counts accepts, and how many of the session's were not recorded.
func (l *Log) Errors(counts func(engine.Tab) bool) (list []schema.Diagnostic, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, record := range l.diagnostics.records {
		if record.Kind != "dialog" && counts(l.diagnostics.tabs[i]) {
			list = append(list, record)
		}
	}
	return list, l.diagnostics.droppedErrors
}

// Clip bounds a text of the page. The cut to a report's length comes later, after redaction.
func Clip(text string) string { return secret.Keep(text) }
