package check

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// Requirements keep an old proof, or one of another claim or site, from standing
// in for the one that is wanted. A zero field requires nothing.
type Requirements struct {
	// Spec is the file of a spec that must mean the same as the recorded one.
	Spec string
	// BaseURL and Env are the inputs of Spec; a nil Env means [os.LookupEnv].
	// Those that are not set are taken from the proof.
	BaseURL string
	Env     func(name string) (string, bool)
	// Config is the project file that gives Spec its defaults, or "". With an Environment, the proof
	// must be of that one and of its base address. Without, the environment is taken from the proof.
	Config, Environment string
	// Browser, "chromium" or "firefox", is where the proof must have been made. It outranks that of Spec.
	// If neither names one, either will do.
	Browser string
	// Origins are where the page may have ended, and wherever else it was judged.
	Origins []string
	Nonce   string
	// Commit is the recorded commit, or its first seven digits or more.
	Commit string
	// MaxAge counts from the end of the run, or from its timestamp if that is earlier.
	MaxAge time.Duration
	// OwnSteps requires that browserproof opened the page and did every step itself,
	// and that no agent or other program had the tab.
	OwnSteps bool
}

var (
	commitDigits = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)
	// addressParts are the scheme, host, port and rest. Unlike net/url, it takes an address from which a secret was cut.
	addressParts = regexp.MustCompile(`(?is)^(?:blob:)?(https?|file)://(?:[^/?#\\]*@)?(\[[0-9a-f:.]+\]|[^/?#\\:@\s*,]*)(?::(\d+))?([/?#\\].*)?$`)
)

// originOf returns "" for an address that has no origin, such as about:blank.
func originOf(address string) (origin, rest string) {
	parts := addressParts.FindStringSubmatch(address)
	if parts == nil {
		return "", ""
	}
	scheme, host, port := strings.ToLower(parts[1]), strings.ToLower(parts[2]), parts[3]
	if host == "" && scheme != "file" {
		return "", ""
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if port != "" && port != map[string]string{"http": "80", "https": "443"}[scheme] {
		host += ":" + port
	}
	return scheme + "://" + host, parts[4]
}

func (r Requirements) validate() error {
	for _, given := range r.Origins {
		if origin, rest := originOf(given); origin == "" || rest != "" && rest != "/" {
			return fmt.Errorf("%q is not an origin\ngive a scheme and a host with no path, as in https://shop.example or http://localhost:3000", given)
		}
	}
	switch {
	case r.Commit != "" && !commitDigits.MatchString(r.Commit):
		return fmt.Errorf("%q is not a commit\ngive at least 7 of its hexadecimal digits, as git rev-parse HEAD prints them", r.Commit)
	case r.Browser != "" && !browsername.IsKnown(r.Browser):
		return fmt.Errorf("%q is not a browser\nrequire chromium or firefox", r.Browser)
	case r.MaxAge < 0:
		return errors.New("the greatest age cannot be negative")
	case r.Spec != "":
		return r.validateSpec()
	case r.BaseURL != "":
		return errors.New("a base address is an input of a spec, and no spec is named\nadd --spec, or use --origin")
	}
	return nil
}

// require notes each requirement as met, or as a problem.
func (v *Verification) require(r Requirements, report *schema.Report) error {
	if r.Spec != "" {
		claim, err := r.claim()
		if err == nil {
			_, err = v.requireSpec(claim, report)
		}
		if err != nil {
			return err
		}
	}
	if r.Browser != "" {
		v.requireBrowser(r.Browser, report)
	}
	if len(r.Origins) > 0 {
		v.requireOrigins(r.Origins, report)
	}
	if r.Nonce != "" {
		v.requireValue("nonce", r.Nonce, report.Nonce, r.Nonce == report.Nonce)
	}
	if r.Commit != "" {
		v.requireValue("commit", r.Commit, report.Commit, strings.HasPrefix(strings.ToLower(report.Commit), strings.ToLower(r.Commit)))
	}
	if r.OwnSteps {
		v.requireOwnSteps(report)
	}
	if r.MaxAge > 0 {
		v.requireAge(r.MaxAge, report.FinishedAt)
	}
	return nil
}

func (v *Verification) requireValue(what, wanted, recorded string, met bool) {
	switch {
	case met:
		v.Met = append(v.Met, fmt.Sprintf("its %s is %s", what, recorded))
	case recorded == "":
		v.fail("wrong-"+what, "", fmt.Sprintf("the proof records no %s, and %q is required", what, wanted))
	default:
		v.fail("wrong-"+what, "", fmt.Sprintf("the proof's %s is %q, and %q is required", what, recorded, wanted))
	}
}

func (v *Verification) requireOrigins(given []string, report *schema.Report) {
	var allowed, otherOrigins []string
	for _, address := range given {
		origin, _ := originOf(address)
		allowed = append(allowed, origin)
	}
	check := func(event, address string) {
		origin, _ := originOf(address)
		if other := cmp.Or(origin, address); !slices.Contains(allowed, origin) && !slices.Contains(otherOrigins, other) {
			otherOrigins = append(otherOrigins, other)
			v.fail("wrong-origin", "", fmt.Sprintf("%s at %s, and %s is required", event, cmp.Or(address, "no address"), strings.Join(allowed, " or ")))
		}
	}
	// A run that never reached its page has only the address that it tried.
	check("the page ended", cmp.Or(report.FinalURL, report.URL))
	for _, moment := range report.Moments {
		check("an assertion was judged", moment.URL)
	}
	for _, step := range report.Steps {
		for _, moment := range step.Moments {
			check("a checkpoint was judged", moment.URL)
		}
	}
	if len(otherOrigins) == 0 {
		v.Met = append(v.Met, "the page ended, and every assertion was judged, on "+strings.Join(allowed, " or "))
	}
}

func (v *Verification) requireAge(limit time.Duration, made time.Time) {
	// A timestamp shows that the proof is no younger; an old proof can be stamped again.
	if !v.AttestedAt.IsZero() && v.AttestedAt.Before(made) {
		made = v.AttestedAt
	}
	date := made.UTC().Format(time.DateTime) + " UTC"
	switch age := time.Since(made); {
	case age > limit:
		v.fail("wrong-age", "", fmt.Sprintf("the proof is from %s, which is more than %s ago", date, limit))
	case age < -limits.ClockSkew:
		v.fail("wrong-age", "", "the proof is dated "+date+", in the future, so its age is unknown\ncheck this machine's clock and the signer's")
	default:
		v.Met = append(v.Met, fmt.Sprintf("it is %s old, within %s", max(age, 0).Round(time.Second), limit))
	}
}
