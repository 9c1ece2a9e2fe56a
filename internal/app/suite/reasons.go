package suite

import (
	"fmt"
	"path/filepath"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// maxReasons bounds what a summary repeats of one report.
const maxReasons = 10

// reasons says why r did not pass.
func reasons(r *schema.Report) (list []schema.Reason) {
	add := func(line int, flow []schema.Location, message string) {
		reason := schema.Reason{Line: line, Message: phrase.Shorten(message, 1000)}
		if len(flow) > 0 {
			reason.Flow = flow[len(flow)-1]
			reason.Flow.File = filepath.ToSlash(reason.Flow.File)
		}
		list = append(list, reason)
	}
	addResults := func(results []schema.Result, flow []schema.Location) {
		for _, result := range results {
			if !result.Passed {
				if len(result.Flow) > 0 {
					flow = result.Flow
				}
				add(result.Line, flow, result.Expected+": "+result.Error)
			}
		}
	}
	if r.Error != "" {
		add(0, nil, r.Error)
		return list
	}
	for _, step := range r.Steps {
		if step.Status != schema.StatusFailed && step.Status != schema.StatusUnchecked {
			continue
		}
		if addResults(step.Assertions, step.Flow); step.Error != "" {
			add(step.Line, step.Flow, step.Summary+": "+step.Error)
		}
		if step.Status == schema.StatusFailed {
			return list
		}
	}
	addResults(r.Assertions, nil)
	for _, warning := range r.Warnings {
		if r.Strict {
			add(warning.Line, nil, fmt.Sprintf("warning %s, under --strict: %s", warning.Code, warning.Message))
		}
	}
	return list
}
