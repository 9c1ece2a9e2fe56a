package redact

import (
	"encoding/json"
	"reflect"

	"browserproof/internal/leaf/secret"
)

// A treatment says what is done to the texts of one field.
type treatment int

const (
	// excerpt is for a text that may have been cut through a secret. It is the
	// strictest, and any field that is not listed gets it, so that a new one is safe.
	excerpt treatment = iota
	// whole is for a text that nobody has cut, in which a few letters of a secret are chance.
	whole
	// ours is for a word or a digest of our own, which must stay readable whatever the secrets are.
	ours
)

// treatments names each field by its type too, so that no field is let off for the name of another.
var treatments = byField(map[treatment][]string{
	whole: {"Report.Name", "Report.URL", "Report.FinalURL", "Report.Title", "Report.SpecFile", "Report.CIRun", "Report.Notes", "Report.Answer",
		"Inputs.BaseURL", "Inputs.Env", "Agent.Command", "Event.Text", "Event.Value", "SourceFile.File", "SourceFile.Lines", "Result.Description", "Result.Expected",
		"StepResult.Description", "StepResult.Summary", "StepResult.Remembered", "Picture.Caption", "Observation.Text", "Observation.Missing",
		"Request.URL", "Diagnostic.URL", "Download.Filename", "Moment.At", "Moment.URL", "Moment.Title", "Finding.Help", "Finding.HelpURL"},
	ours: {"Report.Verdict", "Report.ToolVersion", "Report.ClaimFrom", "Report.Commit", "Report.Nonce",
		"Report.ScreenshotPath", "Report.ScreenshotSHA256", "Inputs.Baselines", "Inputs.RunID", "Browser.Reached", "Browser.Version",
		"Inputs.OutrankedBrowser", "EarlierAttempt.Folder", "EarlierAttempt.Verdict",
		"Event.Kind", "Event.Picture", "Event.Before", "Event.After", "Result.Status", "Result.Failure", "StepResult.Status", "StepResult.Picture",
		"Warning.Code", "Agent.Powers", "Agent.OutputPath", "Agent.OutputSHA256", "Recheck.Lasting", "Flaw.Kind", "Diagnostic.Kind", "Picture.Path", "Picture.Kind", "Picture.SHA256", "Place.Picture", "Download.SHA256",
		"Visual.ActualPicture", "Visual.BaselinePicture", "Visual.DiffPicture", "Scan.Engine", "Observation.Reader", "Finding.Rule", "Finding.Impact", "Defect.Kind",
		// hideSpec has been through these three, and left them loadable.
		"Report.Spec", "Result.Assertion", "StepResult.Step"},
})

// kept are the fields that hold more than a report allows until they are redacted; see [secret.Keep].
var kept = map[string]bool{
	"Diagnostic.Message": true, "Diagnostic.URL": true, "Diagnostic.Stack": true, "Event.Text": true, "Event.Value": true,
	"Finding.Selector": true, "Finding.Element": true, "Finding.Summary": true, "Defect.Message": true, "Defect.Selector": true,
}

func byField(fields map[treatment][]string) map[string]treatment {
	all := map[string]treatment{}
	for how, names := range fields {
		for _, name := range names {
			all[name] = how
		}
	}
	return all
}

// All returns a copy of value with the secrets taken out of every text in it, and only then its long texts cut.
func All[T any](value T, secrets *secret.Set) T {
	walker{secrets}.walk(reflect.ValueOf(&value).Elem(), "")
	return value
}

type walker struct{ secrets *secret.Set }

func (w walker) text(text, field string) string {
	if treatments[field] == excerpt {
		text = w.secrets.RedactExcerpt(text)
	} else {
		text = w.secrets.Redact(text)
	}
	if kept[field] {
		return secret.Cut(text)
	}
	return text
}

// walk redacts every text under v. What v refers to may be shared, so it is replaced and never changed.
func (w walker) walk(v reflect.Value, field string) {
	if v.IsZero() || treatments[field] == ours {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(w.text(v.String(), field))
	case reflect.Pointer:
		v.Set(w.redacted(v.Elem(), field).Addr())
	case reflect.Interface:
		v.Set(w.redacted(v.Elem(), field))
	case reflect.Struct:
		for f, value := range v.Fields() {
			if f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct {
				w.walk(value, v.Type().Name()+"."+f.Name)
			}
		}
	case reflect.Slice, reflect.Array:
		w.walkList(v, field)
	case reflect.Map:
		own := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			// The names of variables are how the recorded spec finds their values.
			if field != "Inputs.Env" {
				key = w.redacted(key, field)
			}
			own.SetMapIndex(key, w.redacted(value, field))
		}
		v.Set(own)
	}
}

func (w walker) walkList(v reflect.Value, field string) {
	if v.Type() == reflect.TypeFor[json.RawMessage]() {
		v.SetBytes(rewrite(v.Bytes(), func(_, text string) string { return w.text(text, field) }))
		return
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	}
	for i := range v.Len() {
		w.walk(v.Index(i), field)
	}
}

func (w walker) redacted(v reflect.Value, field string) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	w.walk(own, field)
	return own
}
