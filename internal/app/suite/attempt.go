package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"browserproof/internal/run/runner"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// NewAttempt sums up a proof that is in the folder dir of a suite.
func NewAttempt(outcome runner.Outcome, dir string) schema.Attempt {
	r := outcome.Report
	site := cmp.Or(phrase.Origin(r.URL), phrase.Origin(phrase.FinalAddress(r)))
	a := schema.Attempt{
		ReportSHA256: outcome.ReportSHA256, BundleSHA256: outcome.BundleSHA256, Verdict: r.Verdict, FailedSignIn: outcome.FailedSession,
		Site: site, Browser: r.Browser.Version, Environment: r.Inputs.Environment, FinalURL: phrase.Shorten(phrase.FinalAddress(r), 500),
		DurationMs: int(r.FinishedAt.Sub(r.StartedAt).Milliseconds()), ServerError: serverError(r, site),
	}
	if a.FinalURL == "about:blank" && r.Verdict == schema.VerdictError {
		a.FinalURL = phrase.Shorten(r.URL, 500)
	}
	a.Reasons, a.MoreReasons = firstOf(reasons(r))
	a.Warnings, a.MoreWarnings = firstOf(r.Warnings)
	if outcome.Dir != "" {
		a.Dir, a.Picture = dir, r.ScreenshotPath
	}
	return a
}

// firstOf returns as much of a list as a summary repeats, and the number of the rest.
func firstOf[T any](list []T) (first []T, more int) {
	n := min(len(list), maxReasons)
	return list[:n], len(list) - n
}

// serverError returns the last request that the site answered with a status of 500 or more, without its query.
func serverError(r *schema.Report, site string) string {
	for _, d := range slices.Backward(r.Diagnostics.Records) {
		if d.Kind == "http" && phrase.Origin(d.URL) == site && strings.Contains(d.Message, " answered 5") {
			address, _, _ := strings.Cut(d.URL, "?")
			return phrase.Shorten(strings.Replace(d.Message, d.URL, strings.TrimPrefix(address, site), 1), 500)
		}
	}
	return ""
}

// Earlier returns the attempts of entry so far, as the report of the next one tells of them.
func Earlier(entry *schema.Entry) (list []schema.EarlierAttempt) {
	for _, a := range entry.Attempts {
		// The next run takes its own secrets out of the reasons, and must not do that to the summary's.
		earlier := schema.EarlierAttempt{Verdict: a.Verdict, BrowserLost: a.BrowserLost, Reasons: slices.Clone(a.Reasons), MoreReasons: a.MoreReasons}
		if a.Dir != "" {
			earlier.Folder = path.Base(a.Dir)
		}
		list = append(list, earlier)
	}
	return list
}
