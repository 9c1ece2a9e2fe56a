package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"browserproof/schema"
)

// maxStatusDiagnostics is how many new diagnostics come with an answer that did not ask for them.
const maxStatusDiagnostics = 5

// status says where the page is, and what has gone wrong since the agent last heard.
func (s *session) status(ctx context.Context) (string, error) {
	m, err := s.Where(ctx)
	if err != nil {
		return "", err
	}
	text, records := fmt.Sprintf("at %s, titled %q", m.URL, m.Title), s.Diagnostics().Records
	fresh := records[s.diagnosticsShown:]
	s.diagnosticsShown = len(records)
	if text += diagnosticLines(fresh[:min(len(fresh), maxStatusDiagnostics)]); len(fresh) > maxStatusDiagnostics {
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
	if err = cmp.Or(decode(arguments, &args), err); err != nil {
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
		png, err := open.Picture(ctx, target, args.FullPage)
		if err == nil {
			a.picture, err = inline(png)
		}
		return a, err
	}
	return answer{}, errors.New(`"what" is one of snapshot, diagnostics and picture`)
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
	spec, err := s.parse(open.opening, object{"assertions": []any{a}}, "", nil)
	if err != nil {
		return schema.Target{}, err
	}
	return spec.Assertions[0].Target, nil
}
