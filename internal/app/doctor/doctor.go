// Package doctor tests an installation by making real proofs of a page of its own.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/scratch"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/setup"
	"browserproof/internal/show/console"
	"browserproof/proof"
	"browserproof/schema"
)

const page = `<!doctype html><html lang="en"><title>Doctor</title>
<main><h1>browserproof</h1><button onclick="this.textContent = 'Rendered'">Render</button>
<p style="position: relative">Covered<span style="position: absolute; inset: 0; background: #ccc"></span></p></main>
<aside><input id="unnamed" style="height: 30px"></aside><footer><label>Repaired <input style="height: 30px"></label></footer>
<canvas height="40"></canvas><script>
const pen = document.querySelector("canvas").getContext("2d");
pen.font = "16px sans-serif";
pen.fillText("Total 1,695.00", 10, 25);
</script>`

// readingCheck is left out where the models were never installed.
const readingCheck = "drawn text is read, and a near miss of it is not"

// A checkState is the state that the checks share.
type checkState struct {
	browsers *runner.Browsers
	options  runner.Options
	dir      string
	// browser is the name of the one that is tested, or "" for Chromium.
	browser string
}

var checks = []struct {
	name string
	run  func(*checkState, context.Context) error
}{
	{"the signing key loads", (*checkState).loadKey},
	{"shown text is seen, and covered text is not", (*checkState).seeText},
	{"a click is done and its result seen", (*checkState).click},
	{"a picture matches its baseline, and a changed one does not", (*checkState).compare},
	{"an accessibility defect is found, and its repair passes", (*checkState).scan},
	{readingCheck, (*checkState).read},
	{"the evidence verifies", (*checkState).verify},
	{"changed evidence does not", (*checkState).tamper},
}

// Examine runs the checks in order for each of the browsers named, tells report of each, and stops at the first that fails.
func Examine(ctx context.Context, browsers *runner.Browsers, names []string, report func(check string, err error)) error {
	for _, name := range names {
		prefix := ""
		if name == browsername.Firefox {
			prefix = "Firefox: "
		}
		if err := examineIn(ctx, browsers, name, func(check string, err error) { report(prefix+check, err) }); err != nil {
			return err
		}
	}
	return nil
}

func examineIn(ctx context.Context, browsers *runner.Browsers, name string, report func(check string, err error)) error {
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	dir := folder.Path
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(page), 0o600); err != nil {
		return err
	}
	e := &checkState{browsers, runner.Options{Out: filepath.Join(dir, "evidence"), Version: proving.Version, Axe: setup.AxePath(), OCR: proving.Options{}.OCR(), Strict: true}, dir, name}
	for _, check := range checks {
		if _, err := os.Stat(setup.OCRFolder()); err != nil && check.name == readingCheck {
			continue
		}
		err := check.run(e, ctx)
		if report(check.name, err); err != nil {
			return err
		}
	}
	return nil
}

func (e *checkState) loadKey(context.Context) (err error) {
	e.options.Signer, err = proof.DefaultSigner()
	return err
}

// prove runs a spec about the page, given without its url, and fails unless it passes.
func (e *checkState) prove(ctx context.Context, fields string) error {
	spec, err := schema.Parse([]byte(`{"url": "./page.html", `+fields+`}`), filepath.Join(e.dir, "spec.json"), schema.LoadOptions{Browser: e.browser})
	if err != nil {
		return err
	}
	switch r := runner.Run(ctx, spec, e.browsers, e.options).Report; {
	case r.Passed:
		return nil
	case r.Verdict == schema.VerdictError:
		return errors.New(r.Error)
	default:
		return fmt.Errorf("a true claim failed; is a font installed?\n%s\nrun: browserproof setup --with-deps", console.Failures(r))
	}
}

func (e *checkState) seeText(ctx context.Context) error {
	return e.prove(ctx, `"settleMs": 0, "assertions": [{"type": "text", "value": "browserproof"}, {"type": "text", "value": "Covered", "not": true}]`)
}

func (e *checkState) click(ctx context.Context) error {
	return e.prove(ctx, `"settleMs": 0, "steps": [{"action": "click", "role": "button"}],
		"assertions": [{"type": "text", "value": "Rendered"}, {"type": "visible", "selector": "h1"}]`)
}

func (e *checkState) compare(ctx context.Context) error {
	const same = `"assertions": [{"type": "screenshot", "baseline": "page.png"}]`
	e.options.Baselines = runner.AddBaselines
	err := e.prove(ctx, `"settleMs": 0, `+same)
	if e.options.Baselines = runner.KeepBaselines; err == nil {
		return errors.New("the run that wrote a baseline passed")
	}
	if err := e.prove(ctx, same); err != nil {
		return err
	}
	return e.prove(ctx, `"settleMs": 0, "steps": [{"action": "click", "role": "button"}],
		"assertions": [{"type": "text", "value": "Rendered"}, {"type": "screenshot", "baseline": "page.png", "not": true}]`)
}

func (e *checkState) scan(ctx context.Context) error {
	return e.prove(ctx, `"settleMs": 0, "assertions": [{"type": "accessibility", "selector": "aside", "not": true}, {"type": "accessibility", "selector": "footer"}]`)
}

func (e *checkState) read(ctx context.Context) error {
	return e.prove(ctx, `"settleMs": 0, "assertions": [{"type": "text", "value": "1,695.00", "drawn": true}, {"type": "text", "value": "1,696.00", "drawn": true, "not": true}]`)
}

func (e *checkState) verify(context.Context) error {
	v, err := proof.Verify(e.options.Out, proof.VerifyOptions{})
	if err == nil && !v.Passed {
		err = fmt.Errorf("fresh evidence does not verify: %v", v.Problems)
	}
	return err
}

func (e *checkState) tamper(context.Context) error {
	if err := os.WriteFile(filepath.Join(e.options.Out, "final.png"), []byte("changed"), 0o600); err != nil {
		return err
	}
	v, err := proof.Verify(e.options.Out, proof.VerifyOptions{})
	if err == nil && v.Authentic {
		err = errors.New("evidence with a changed picture verifies")
	}
	return err
}
