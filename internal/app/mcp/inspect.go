package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// maxStatusDiagnostics is how many new diagnostics come with an answer that did not ask for them.
const maxStatusDiagnostics = 5

// lineLength is the most characters of one step, title or diagnostic in an answer that is about something else.
const lineLength = 200

// status says where the page is, and what has gone wrong since the agent last heard.
func (s *session) status(ctx context.Context) (string, error) {
	m, err := s.Where(ctx)
	if err != nil {
		return "", err
	}
	// The secrets go first, so that a cut cannot split one.
	short := func(text string) string { return phrase.Shorten(s.Redact(text), lineLength) }
	text, records := fmt.Sprintf("at %s, titled %q", phrase.Shorten(s.Redact(m.URL), 5*lineLength), short(m.Title)), s.Diagnostics().Records
	fresh := records[s.diagnosticsShown:]
	s.diagnosticsShown = len(records)
	for _, record := range fresh[:min(len(fresh), maxStatusDiagnostics)] {
		text += "\n" + record.Kind + ": " + short(record.Message)
	}
	if len(fresh) > maxStatusDiagnostics {
		text += fmt.Sprintf("\nand %d more diagnostics", len(fresh)-maxStatusDiagnostics)
	}
	return text, nil
}

func diagnosticLines(records []schema.Diagnostic) (text string) {
	for _, record := range records {
		text += "\n" + record.Kind + ": " + record.Message
	}
	return text
}

func (s *server) inspect(ctx context.Context, arguments json.RawMessage) (a answer, err error) {
	var args struct {
		What     string
		Target   object
		FullPage bool
	}
	open, err := s.opened()
	if err := decode(arguments, &args); err != nil {
		return a, err
	}
	switch {
	case args.What == "more" && s.rest != nil:
		return *s.rest, nil
	case args.What == "more":
		return a, errors.New("nothing was cut from the latest answer")
	case err != nil:
		return a, err
	}
	if args.FullPage && len(args.Target) > 0 {
		return a, errors.New(`"fullPage" does not go with "target"`)
	}
	target, err := s.target(ctx, open, args.Target)
	if err != nil {
		return a, err
	}
	if args.What == "diagnostics" {
		all := open.Diagnostics()
		return answer{head: fmt.Sprintf("OK %d recorded, %d dropped", len(all.Records), all.Dropped), page: diagnosticLines(all.Records)}, nil
	}
	if a.page, err = open.status(ctx); err != nil {
		return a, err
	}
	switch a.head = "OK"; args.What {
	case "", "snapshot":
		snapshot, err := open.Snapshot(ctx, target)
		a.page += "\n" + snapshot
		return a, err
	case "picture":
		sheets, notes, err := open.Picture(ctx, target, args.FullPage)
		a.picture, a.page = &picture{sheets: sheets}, strings.Join(append([]string{a.page}, notes...), "\n")
		return a, err
	}
	return answer{}, errors.New(`"what" is one of snapshot, diagnostics, picture and more`)
}

// target reads a target by the spec's rules. An empty one is the page.
func (s *server) target(ctx context.Context, open *session, written object) (schema.Target, error) {
	if len(written) == 0 {
		return schema.Target{}, nil
	}
	a := maps.Clone(written)
	a["type"] = "visible"
	if err := open.resolve(ctx, a); err != nil {
		return schema.Target{}, err
	}
	spec, err := s.parseSteps(open, object{"action": "assert", "assertions": []any{a}})
	if err != nil {
		return schema.Target{}, err
	}
	return spec.Steps[0].Assertions[0].Target, nil
}
