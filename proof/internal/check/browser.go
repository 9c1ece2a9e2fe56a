package check

import (
	"fmt"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema"
)

// otherBrowser says why a proof was not made in the browser of a name, or returns "". It goes by the
// version that the browser itself gave. A run that never got a browser records none, and is no pass.
func otherBrowser(name string, report *schema.Report) string {
	version := report.Browser.Version
	if version == "" && !report.Passed || browsername.OrDefault(browsername.OfVersion(version)) == browsername.OrDefault(name) {
		return ""
	}
	return fmt.Sprintf("it was made in %s, and %s is required", describeBrowser(version), browsername.Title(name))
}

func describeBrowser(version string) string {
	if version == "" {
		return "a browser that it does not name"
	}
	return version
}

func (v *Verification) requireBrowser(name string, report *schema.Report) {
	if cause := otherBrowser(name, report); cause != "" {
		v.fail("wrong-browser", "", "the proof is of another browser: "+cause)
	} else if report.Browser.Version != "" {
		v.Met = append(v.Met, "it was made in "+report.Browser.Version)
	}
}

// loadForBrowserOf returns the combinations of the required spec. If neither that nor the verifier names
// a browser, they are for the browser of the recorded spec, whose baselines they then name.
func (r requiredClaim) loadForBrowserOf(recorded *schema.Spec, in *specInputs, candidates []*schema.Spec) (_ []*schema.Spec, taken bool, err error) {
	if r.Browser != "" || candidates[0].Browser != "" || recorded.Browser != browsername.Firefox {
		return candidates, false, nil
	}
	r.Browser = recorded.Browser
	candidates, err = r.load(in)
	return candidates, true, err
}
