package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"browserproof/schema"
)

// ReplayFile is the file of an agent's proof that holds its actions as a spec.
const ReplayFile = "replay.json"

// A DrivenClaim is what an agent asks to have proved.
type DrivenClaim struct {
	// Spec is a file's, or else has the task's steps and the agent's own assertions.
	Spec     *schema.Spec
	FromFile bool
	// Replay does the task again in a fresh browser.
	Replay *schema.Spec
	// Answer is the agent's answer to the task, or nil.
	Answer *string
}

// Prove makes a proof, in the folder out, of where the agent has got to.
func (d *Driven) Prove(ctx context.Context, c DrivenClaim, out string) Outcome {
	base, claim := d.base, c.Spec
	// The pictures so far were painted over by what was known when they were taken.
	hidesMore := slices.ContainsFunc(claim.Mask, func(s string) bool { return !slices.Contains(base.spec.Mask, s) }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(claim.Secrets)), func(s string) bool { return !base.secrets.Holds(s) })
	if hidesMore {
		base.film, base.spec.Mask = film{fromMs: base.film.fromMs}, slices.Concat(base.spec.Mask, claim.Mask)
		base.session.Mask(base.spec.Mask)
		base.note("Earlier frames are left out, since the spec hides more than they did.")
	}
	r := d.derive(claim)
	r.Out, r.film, r.events, r.replay = out, base.film, slices.Clone(d.refused), c.Replay
	r.Answer, r.report.Answer = c.Answer, c.Answer
	r.film.frames, r.report.Notes = slices.Clone(r.film.frames), slices.Clone(base.report.Notes)
	if !c.FromFile {
		r.report.ClaimFrom, r.report.SpecFile = "agent", ""
		adoptSteps(r, d.results, base)
	} else {
		r.leaveOutSteps(0, "The agent did the task, so the spec's setup and steps were left out.")
		r.report.URL = cmp.Or(r.report.URL, base.spec.URL)
		if a, b := claim, base.spec; a.Viewport != b.Viewport || a.ColorScheme != b.ColorScheme || a.Locale != b.Locale || a.Timezone != b.Timezone || !reflect.DeepEqual(a.Emulation, b.Emulation) || !slices.Equal(a.IgnoreRequests, b.IgnoreRequests) {
			r.note("The spec's viewport, device, clock, permissions, position, colour scheme, locale, time zone or ignoreRequests was left out: the page is as the agent opened it.")
		}
		if claim.Session != "" && claim.Session != base.roles.first {
			r.note(fmt.Sprintf("The session %q was left out: the page is as the agent opened it.", claim.Session))
		}
		for _, step := range d.results {
			r.events = append(r.events, schema.Event{AtMs: step.AtMs, Kind: "action", Text: step.Summary})
		}
	}
	return r.prove(ctx, nil)
}

// adoptSteps takes the results and pictures of steps that were done one by one.
func adoptSteps(r *run, done []schema.StepResult, base *run) {
	r.pictures = slices.Clone(base.pictures)
	for i, result := range done {
		result = detached(result)
		result.Step, result.Line = r.report.Steps[i].Step, r.report.Steps[i].Line
		r.report.Steps[i] = result
	}
}

// detached returns a copy that shares nothing with result, since a report is redacted in place.
func detached(result schema.StepResult) (own schema.StepResult) {
	data, _ := json.Marshal(result)
	_ = json.Unmarshal(data, &own)
	return own
}

// replayFile returns the content of [ReplayFile]. The report must have been redacted.
func (r *run) replayFile() []byte {
	written := r.report.Spec
	if r.replay != r.spec {
		written = r.redactor().Written(r.replay.Written)
	}
	var out bytes.Buffer
	_ = json.Indent(&out, written, "", "  ")
	return append(out.Bytes(), '\n')
}
