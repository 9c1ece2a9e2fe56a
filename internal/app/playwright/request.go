// Package playwright reads what the npm package sends from inside Playwright: a
// request to prove a page, and the reporter's account of a run of tests.
//
// The package and the binary are released together, so these messages are no public interface.
package playwright

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"browserproof/schema"
)

// A Request asks for one proof of a page.
type Request struct {
	// TargetID is the browser's id for the page.
	TargetID string
	// Spec is a spec that was written in the test. Without one, File is the path of a spec.
	Spec json.RawMessage
	File string
	// Reported is true if the reporter is at work, and has told the user how proofs are signed.
	Reported bool
	// Retry counts the earlier runs of the test.
	Retry uint16
}

// ReadRequest reads the first message of in. Like those of the DevTools protocol, which
// follow it and are returned as rest, it ends in a zero byte.
func ReadRequest(in io.ReadCloser) (request Request, rest io.ReadCloser, err error) {
	buffered := bufio.NewReader(in)
	message, err := buffered.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(message[:len(message)-1], &request)
	}
	if err != nil {
		return request, nil, fmt.Errorf("standard input holds no request: %w\nthis command is for the npm package; see prove() in browserproof/playwright", err)
	}
	return request, struct {
		io.Reader
		io.Closer
	}{buffered, in}, nil
}

// PageKeys are the keys of a spec that mean something for a page that is taken as it stands.
var PageKeys = []string{"$schema", "name", "description", "tags", "story", "url", "timeoutMs", "settleMs", "ignoreRequests", "mask", "assertions"}

// Load returns the request's spec. A file may also serve "run", so its steps and settings are left out
// as they are for any live tab. In a spec that was written for this page they are a mistake, and are refused.
func (r Request) Load(o schema.LoadOptions) (spec *schema.Spec, err error) {
	o.URLOptional = true
	if r.Spec == nil {
		spec, err = schema.Load(r.File, o)
	} else if err = refuseIdleKeys(r.Spec); err == nil {
		spec, err = schema.Parse(r.Spec, "", o)
	}
	if err != nil {
		return nil, err
	}
	// How the site is reached is the business of the test's own browser. The project's secrets still stay out of the evidence.
	spec.Secrets = maps.Collect(maps.All(spec.Secrets))
	for i, secret := range spec.Access.Secrets() {
		spec.Secrets[fmt.Sprint("access ", i)] = secret
	}
	spec.Access = schema.Access{}
	return spec, nil
}

// refuseIdleKeys leaves a key that no spec has to the loader, which suggests the one that was meant.
func refuseIdleKeys(spec json.RawMessage) error {
	var given map[string]json.RawMessage
	var known struct{ Properties map[string]json.RawMessage }
	if err := errors.Join(json.Unmarshal(spec, &given), json.Unmarshal(schema.SpecSchema(), &known)); err != nil {
		return err
	}
	var idle []string
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if known.Properties[key] != nil && !slices.Contains(PageKeys, key) {
			idle = append(idle, fmt.Sprintf("%q", key))
		}
	}
	if len(idle) == 0 {
		return nil
	}
	return fmt.Errorf("prove judges the page as it stands, so %s would have no effect\nact with Playwright before you call prove, and set the browser up with test.use", strings.Join(idle, ", "))
}
