package proving

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/jsonedit"
	"browserproof/internal/run/setup"
	"browserproof/internal/run/support"
	"browserproof/schema"
)

// BrowserName returns the browser that the options put in the place of each spec's own, or "".
func (o Options) BrowserName() string { return setup.BrowserName(o.Browser) }

// Use returns the way in which the options and the source prove a spec.
func (o Options) Use(source Source) support.Use {
	switch {
	case source.Tab.Endpoint != "":
		return support.LiveTab
	case source.Agent != nil:
		return support.Exec
	case o.WSEndpoint != "":
		return support.Remote
	}
	return support.Run
}

// inChosenBrowser returns a spec as it would have been loaded for the browser of the options.
// A command has loaded it so, but a user of the Go API may name the browser only here.
func (o Options) inChosenBrowser(spec *schema.Spec) (*schema.Spec, error) {
	chosen := o.BrowserName()
	if chosen == "" || chosen == browsername.OrDefault(spec.Browser) {
		return spec, nil
	}
	if hasBaseline(spec) || spec.Variant != "" || spec.Scenario != nil {
		return nil, fmt.Errorf("the spec was loaded for %s, on which its baselines, its matrix or its scenario depend\nload it with LoadOptions{Browser: %q}",
			browsername.Title(spec.Browser), chosen)
	}
	root, err := jsonedit.Parse(spec.Written)
	if err != nil {
		return nil, err
	}
	var written bytes.Buffer
	if err := json.Compact(&written, root.Set("browser", chosen)); err != nil {
		return nil, err
	}
	own := *spec
	own.Browser, own.Written, own.Inputs.OutrankedBrowser = chosen, written.Bytes(), spec.Browser
	return &own, nil
}

func hasBaseline(spec *schema.Spec) bool {
	assertions := slices.Clone(spec.Assertions)
	for _, step := range spec.AllSteps() {
		assertions = append(assertions, step.Assertions...)
	}
	for _, a := range schema.Leaves(assertions...) {
		if a.Traits().HasBaseline {
			return true
		}
	}
	return false
}
