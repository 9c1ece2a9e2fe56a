package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"browserproof/capture"
	"browserproof/internal/run/ask"
	"browserproof/internal/run/redact"
	"browserproof/schema"
)

// A signIn is what came of signing in to one of the project's sessions. It does not change once it is made.
type signIn struct {
	// state is nil if failure is set.
	state   *capture.State
	failure *signInError
	ended   time.Time
	// forms are the addresses at which it asked who the user is, and landing is where it ended.
	forms   []string
	landing string
	// hidesForm is true if it took a password, and then showed no field for one.
	hidesForm bool
	passwords []string
}

// A signInError is why a session could not sign in, with what the page showed. It holds no secret.
type signInError struct {
	session, text string
	pageFault     bool
	album         capture.Album
	moments       []schema.Moment
	diagnostics   schema.Diagnostics
}

func (e *signInError) Error() string { return e.text }

// A signInRun is a run whose product is a state, and no proof.
type signInRun struct {
	*run
	signIn
	// before is the state before the last step that acted, and documents how many the tab had shown when a password was typed.
	before    *capture.State
	documents int
}

// signInTo does the spec of a session in a context of its own. An error means that it was interrupted, or had no browser.
func (r *run) signInTo(ctx context.Context, name string, spec *schema.Spec) (*signIn, error) {
	browsers := r.roles.browsers
	if r.browser.Address() != "" {
		// The agent will have the one context of this run's browser.
		browsers = cmp.Or(r.CardBrowsers, browsers)
	}
	progress := func(text string) { r.Progress(fmt.Sprintf("signing in as %s: %s", name, text)) }
	inOurBrowser := *spec
	inOurBrowser.Browser = r.spec.Browser
	s := &signInRun{run: newRun(&inOurBrowser, Options{Axe: r.Axe, OCR: r.OCR, Progress: progress})}
	if err := s.open(ctx, browsers); err != nil {
		return nil, err
	}
	defer s.session.Close()
	err := s.perform(ctx)
	if lost := cmp.Or(context.Cause(ctx), s.browser.Err()); lost != nil {
		return nil, lost
	}
	s.passwords = slices.AppendSeq(s.passwords, maps.Values(spec.Secrets))
	made := s.signIn
	if made.ended = time.Now(); err != nil {
		made.state, made.failure = nil, s.explain(ctx, name, err)
	}
	return &made, nil
}

func (s *signInRun) perform(ctx context.Context) (err error) {
	if s.spec.URL != "" {
		s.Progress("opening " + s.spec.URL)
		if err := s.session.Tab().Open(ctx, s.spec.URL, s.timeout()); err != nil {
			return err
		}
	}
	if err := s.doEachStep(ctx); err != nil {
		return err
	}
	if len(s.spec.Assertions) > 0 {
		err = s.judgeAssertions(ctx)
	} else {
		err = s.awaitSignedIn(ctx)
	}
	if err != nil {
		return err
	}
	s.landing = s.session.Tab().URL()
	s.hidesForm = len(s.passwords) > 0 && !s.showsPasswordField(ctx)
	s.state, err = s.session.State(ctx)
	return err
}

// doEachStep does the steps one by one, to learn where the site asks who the user is.
func (s *signInRun) doEachStep(ctx context.Context) (err error) {
	s.before = &capture.State{}
	var first []string
	for i := range s.report.Steps {
		steps := slices.Concat(s.spec.Setup, s.spec.Steps)
		address := s.session.Tab().URL()
		if err := s.doSteps(ctx, steps[i:i+1], i); err != nil {
			return err
		}
		if i == 0 && steps[i].IsSet() {
			first = []string{address}
		}
		if !steps[i].Traits().Types || steps[i].Value == "" {
			continue
		}
		s.forms = append(s.forms, s.session.Tab().URL())
		if s.typedSecret[i] {
			s.passwords, s.documents = append(s.passwords, steps[i].Value), s.session.Tab().Documents()
			if s.before, err = s.session.PageState(ctx); err != nil {
				return err
			}
		}
	}
	if len(s.forms) == 0 {
		s.forms = first
	}
	if ask.SignInPath.MatchString(pageOf(s.spec.URL)) {
		s.forms = append(s.forms, s.spec.URL)
	}
	return nil
}

func (s *signInRun) judgeAssertions(ctx context.Context) error {
	j, err := s.judge().All(ctx, s.spec.Assertions, s.timeout(), capture.PictureOptions{Name: "check"})
	if s.report.Assertions = j.Results; err == nil && !j.Passed() {
		return errStepFailed
	}
	return err
}

// A refusal says what shows that a sign-in without assertions did not work.
type refusal string

func (r refusal) Error() string { return string(r) }

// awaitSignedIn waits until nothing plainly says that the sign-in did not work.
func (s *signInRun) awaitSignedIn(ctx context.Context) error {
	for deadline := time.Now().Add(s.timeout()); ; {
		s.awaitQuiet(ctx, max(time.Until(deadline), patience))
		moment, err := s.judge().Where(ctx, patience)
		if err != nil {
			return err
		}
		doubt, final, err := s.doubt(ctx, moment)
		switch {
		case err != nil || doubt == "":
			return err
		case final || time.Now().After(deadline):
			return doubt
		}
		s.session.Tab().AwaitChange(ctx, 250*time.Millisecond)
	}
}

// doubt says what speaks against having signed in, if anything, and whether waiting cannot change that.
func (s *signInRun) doubt(ctx context.Context, m schema.Moment) (doubt refusal, final bool, err error) {
	now, err := s.session.PageState(ctx)
	if err != nil {
		return "", false, err
	}
	gained := now.AddsTo(s.before)
	var refused string
	if at := len(m.Writes) - 1; at >= 0 && m.Writes[at].Status >= http.StatusBadRequest {
		refused = fmt.Sprintf("%s %s answered %d", m.Writes[at].Method, m.Writes[at].URL, m.Writes[at].Status)
	}
	// A page may keep its form after it has stored a token. A server that sends the form again has refused.
	sentAgain := s.session.Tab().Documents() > s.documents && (s.isForm(m.URL) || ask.SignInPath.MatchString(pageOf(m.URL)))
	switch {
	case len(s.passwords) > 0 && (sentAgain || !gained || refused != "") && s.showsPasswordField(ctx):
		return refusal(strings.TrimSuffix("the page still asks for a password; "+refused, "; ")), refused != "" || sentAgain, nil
	case m.Status == http.StatusUnauthorized, m.Status >= http.StatusBadRequest && !gained:
		return refusal(fmt.Sprintf("%s answered %d", m.URL, m.Status)), true, nil
	case refused != "" && !gained:
		return refusal(refused), true, nil
	case !now.AddsTo(&capture.State{}) && !s.session.HasBeenElsewhere():
		return "the site set no cookie and stored nothing", false, nil
	}
	return "", false, nil
}

// explain turns the cause of a failed sign-in into the error that all its specs get.
func (s *signInRun) explain(ctx context.Context, name string, cause error) *signInError {
	where, why := s.culprit(cause)
	_, plain := errors.AsType[refusal](cause)
	lines := []string{fmt.Sprintf("could not sign in as %q: %s: %s", name, where, why)}
	s.pictures, s.report.ScreenshotPath = nil, ""
	s.pictureEarlyEnd(ctx)
	reading, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The text of a page knows nothing of masks.
	if text, _ := s.session.Tab().Text(reading); text != "" && len(s.spec.Mask) == 0 {
		lines = append(lines, fmt.Sprintf("the page at %s says: %.240s", s.session.Tab().URL(), s.secrets.Redact(text)))
	}
	if plain {
		lines = append(lines, "check the user and the password; if it did sign in, give the session assertions that show it")
	}
	for i := range s.pictures {
		s.pictures[i].Caption = fmt.Sprintf("Where the sign-in as %q ended", name)
	}
	return &signInError{
		session: name, text: s.secrets.RedactExcerpt(strings.Join(lines, "\n")), pageFault: plain || errors.Is(cause, errStepFailed) || capture.IsPageFault(cause),
		album:   capture.Album{Pictures: s.pictures, Window: s.window},
		moments: redact.All(s.report.Moments, s.secrets), diagnostics: redact.All(s.session.Diagnostics(), s.secrets),
	}
}

// culprit returns the line at which the sign-in failed, and the reason.
func (s *signInRun) culprit(cause error) (where, why string) {
	var source schema.Source
	why = cause.Error()
	steps, assertions, results := slices.Concat(s.spec.Setup, s.spec.Steps), s.spec.Assertions, s.report.Assertions
	if len(steps) > 0 {
		source = steps[0].Source
	}
	for i, result := range s.report.Steps {
		if result.Status == schema.StatusSkipped {
			break
		}
		if source = steps[i].Source; result.Status != schema.StatusPassed {
			why, assertions, results = result.Summary+": "+result.Error, steps[i].Assertions, result.Assertions
		}
	}
	if at := slices.IndexFunc(results, func(r schema.Result) bool { return !r.Passed }); at >= 0 && errors.Is(cause, errStepFailed) {
		source, why = assertions[at].Source, results[at].Expected+": "+results[at].Error
		if assertions[at].Traits().SecretValue || assertions[at].Traits().StoredValue {
			why = "this " + assertions[at].Type + " assertion did not hold"
		}
	}
	where = s.spec.File
	if source.Line > 0 {
		where += fmt.Sprintf(":%d", source.Line)
	}
	for _, in := range source.Flow {
		where += fmt.Sprintf(" → %s:%d", in.File, in.Line)
	}
	return where, why
}

// showFailedSignIn puts the page on which a sign-in failed in the place of the run's own, which was never opened.
func (r *run) showFailedSignIn() bool {
	e, failed := errors.AsType[*signInError](r.failure)
	if !failed || len(e.album.Pictures) == 0 || r.report.ScreenshotPath != "" {
		return false
	}
	r.keep(&e.album)
	r.report.Moments = append(r.report.Moments, e.moments...)
	r.report.Diagnostics = e.diagnostics
	r.note(fmt.Sprintf("The last picture, the address and the errors are those of the sign-in as %q.", e.session))
	return true
}
