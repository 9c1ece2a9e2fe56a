package suite

import (
	"context"

	"browserproof/internal/run/runner"
	"browserproof/proof"
	"browserproof/schema"
)

// Gather makes a suite of proofs that other processes made. collect copies them
// into the folder o.Out, once the earlier suite has left it, and returns their summary.
func Gather(ctx context.Context, o runner.Options, collect func() *schema.Summary) (*schema.Summary, error) {
	folder, err := proof.BeginSuite(o.Out)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	summary := collect()
	summary.ToolVersion, summary.Commit, summary.CIRun, summary.Nonce = o.Version, o.Commit, o.CIRun, o.Nonce
	return summary, seal(context.WithoutCancel(ctx), folder, summary, o.Signer)
}
