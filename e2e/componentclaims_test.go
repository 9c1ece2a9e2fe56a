//go:build components

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const componentPages = "testdata/components"

// A claimLabel says what a person who looks at the page makes of a claim.
type claimLabel string

const (
	trueClaim  claimLabel = "true"
	falseClaim claimLabel = "false"
	// An untoldClaim is true, but a look at the page cannot tell that.
	untoldClaim claimLabel = "untold"
)

// A componentClaim is described in testdata/components/README.md. Its assertion and steps are YAML.
type componentClaim struct {
	page, name, assertion string
	label                 claimLabel
	steps                 []string
}

func (c componentClaim) id() string { return c.page + "/" + c.name }

func (c componentClaim) file() string { return c.page + "." + c.name + ".yaml" }

func (c componentClaim) String() string {
	return c.id() + " " + strings.Join(append([]string{c.assertion}, c.steps...), "\n    after ")
}

// spec also asks for the title that a page takes once it is drawn, so that no `not` holds on an empty page.
func (c componentClaim) spec(origin string, timeout time.Duration) string {
	spec := fmt.Sprintf("url: %s/%s.html\ntimeoutMs: %d\n", origin, c.page, timeout.Milliseconds())
	if len(c.steps) > 0 {
		spec += "steps:\n"
	}
	for _, step := range c.steps {
		// The short timeout of a false claim is not meant for its steps.
		spec += fmt.Sprintf("  - {timeoutMs: %d, %s\n", trueClaimTimeout.Milliseconds(), strings.TrimPrefix(step, "{"))
	}
	return spec + "assertions:\n  - {type: title, equals: Ready}\n  - " + c.assertion + "\n"
}

// loadComponentClaims returns the claims of each page.
func loadComponentClaims(t *testing.T) (pages [][]componentClaim) {
	paths, err := filepath.Glob(componentPages + "/*.claims")
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		claims, err := parseComponentClaims(strings.TrimSuffix(filepath.Base(path), ".claims"), string(data))
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		pages = append(pages, claims)
	}
	if len(pages) == 0 {
		t.Fatal("no claims found")
	}
	return pages
}

func parseComponentClaims(page, text string) (claims []componentClaim, err error) {
	var steps []string
	for i, line := range strings.Split(text, "\n") {
		word, rest, _ := strings.Cut(line, " ")
		switch label := claimLabel(word); label {
		case "#":
		case "":
			steps = nil
		case "step":
			steps = append(steps, rest)
		case trueClaim, falseClaim, untoldClaim:
			name, assertion, _ := strings.Cut(rest, " ")
			if slices.ContainsFunc(claims, func(other componentClaim) bool { return other.name == name }) {
				return nil, fmt.Errorf("line %d: two claims are named %s", i+1, name)
			}
			claims = append(claims, componentClaim{page: page, name: name, assertion: assertion, label: label, steps: slices.Clone(steps)})
		default:
			return nil, fmt.Errorf("line %d starts with the unknown word %q", i+1, word)
		}
	}
	if len(claims) == 0 {
		return nil, fmt.Errorf("%s has no claims", page)
	}
	return claims, nil
}
