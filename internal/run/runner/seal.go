package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/htmlreport"
	"browserproof/internal/run/redact"
	"browserproof/proof"
	"browserproof/schema"
)

// conclude works out the verdict from all that the report holds, and only then takes the secrets out.
func (r *run) conclude() {
	report := r.report
	if len(report.Moments) > 0 {
		report.FinalURL, report.Title = report.Moments[0].URL, report.Moments[0].Title
	}
	report.InSuite, report.EarlierAttempts = r.InSuite, r.EarlierAttempts
	report.FinishedAt = time.Now().UTC().Truncate(time.Millisecond)
	assert.Conclude(r.spec, report)
	r.addServerOutput()
	r.redactAgentOutput()
	r.redactor().Redact()
	for i := range r.pictures {
		r.pictures[i].Caption = r.secrets.Redact(r.pictures[i].Caption)
	}
}

func (r *run) redactor() redact.Redactor {
	return redact.Redactor{Spec: r.spec, Report: r.report, Secrets: r.secrets, TypedSecret: r.typedSecret}
}

// seal writes and signs the evidence. If either fails, the verdict becomes "error" and what can be written says so.
func (r *run) seal(ctx context.Context, folder *proof.Folder) Outcome {
	r.Progress("writing the evidence")
	if r.Card {
		r.addCard(ctx)
	}
	outcome := Outcome{Report: r.report, Dir: r.Out}
	err := r.write(folder)
	if err == nil && r.Signer != nil {
		// The evidence of an interrupted run is signed too.
		if err = folder.Seal(context.WithoutCancel(ctx), r.report, r.Signer); err != nil {
			err = fmt.Errorf("signing failed: %w", err)
		}
	}
	if err != nil {
		r.report.Error = strings.TrimSpace(r.report.Error + "\n" + r.secrets.Redact(err.Error()))
		r.report.Verdict, r.report.Passed = schema.VerdictError, false
		Retract(folder, "report.json", "report.html")
		if r.write(folder) != nil {
			outcome.Dir = ""
		}
	}
	outcome.ReportSHA256, outcome.BundleSHA256 = folder.Digests()
	outcome.BrowserLost = r.report.Error != "" && r.browser != nil && r.browser.Err() != nil
	outcome.FailedSession, outcome.PageFault = r.failedSession()
	outcome.PageFault = (outcome.PageFault || capture.IsPageFault(r.failure)) && !outcome.BrowserLost
	return outcome
}

// Retract empties files whose verdict no longer holds. On a full disk that works where rewriting them may not.
func Retract(folder *proof.Folder, names ...string) {
	for _, name := range names {
		_ = folder.Write(name, nil)
	}
}

func (r *run) addCard(ctx context.Context) {
	card, err := r.drawCard(ctx)
	if err != nil {
		r.note("The card could not be made: " + r.secrets.Redact(err.Error()))
		return
	}
	r.pictures = append(r.pictures, card)
}

func (r *run) drawCard(ctx context.Context) (card capture.Picture, err error) {
	var html strings.Builder
	if err := htmlreport.Card(&html, r.report, r.window); err != nil {
		return card, err
	}
	browser := r.browser
	if r.CardBrowsers != nil {
		browser, err = r.CardBrowsers.get(ctx, r.spec.Browser)
	}
	if browser == nil {
		return card, cmp.Or(err, errors.New("there is no browser"))
	}
	return browser.Card(ctx, html.String())
}

// write stores the pictures first and report.json last, so that a verdict on disk has its evidence beside it.
func (r *run) write(folder *proof.Folder) error {
	files := map[string][]byte{}
	r.report.Pictures = []schema.Picture{}
	for _, picture := range r.pictures {
		files[picture.Path] = picture.PNG
		r.report.Pictures = append(r.report.Pictures, picture.Picture)
	}
	if r.replay != nil {
		files[ReplayFile] = r.replayFile()
	}
	if r.agentOutput != "" {
		files[agentOutputFile] = []byte(r.agentOutput)
	}
	names := append(slices.Sorted(maps.Keys(files)), "report.html", "report.json")
	var data, html bytes.Buffer
	if err := WriteJSON(&data, r.report); err != nil {
		return err
	}
	files["report.json"] = data.Bytes()
	if err := htmlreport.Write(&html, r.report, files); err != nil {
		return err
	}
	files["report.html"] = html.Bytes()
	for _, name := range names {
		if err := folder.Write(name, files[name]); err != nil {
			return fmt.Errorf("the evidence could not be written: %w", err)
		}
	}
	return nil
}

// WriteJSON writes a report as report.json holds it.
func WriteJSON(w io.Writer, report *schema.Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
