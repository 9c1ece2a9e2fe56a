package proving

import (
	"context"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// A Lender makes many proofs of one agent's work, side by side if need be. The caller must close it.
type Lender struct {
	options Options
	agent   runner.Agent
	// own is the one browser that no agent gets. It signs in, and draws the cards.
	own *runner.Browsers
}

// Lender starts nothing before its first proof.
func (o Options) Lender(agent runner.Agent) *Lender {
	return &Lender{options: o, agent: agent, own: Options{Browser: o.Browser, NoSandbox: o.NoSandbox}.Browsers()}
}

// Prove lends the agent a new browser, and judges what it left.
func (l *Lender) Prove(ctx context.Context, spec *schema.Spec, options runner.Options) runner.Outcome {
	agent := l.agent
	options.Mode, options.CardBrowsers = runner.LentTo(&agent), l.own
	browsers := l.options.browsersFor(spec, Source{Agent: &agent})
	browsers.Once = true
	defer browsers.Close()
	return runner.Run(ctx, spec, browsers, options)
}

// Close ends the browser that the proofs shared.
func (l *Lender) Close() { l.own.Close() }
