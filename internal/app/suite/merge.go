package suite

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/proof"
	"browserproof/schema"
)

// Merge verifies the shards at paths, copies their proofs into the folder out and
// signs one summary. Unless the shards make up exactly one plan, the summary has
// an error that says so, and cannot pass.
func Merge(ctx context.Context, paths []string, out string, trust proof.VerifyOptions, signer *proof.Signer) (*schema.Summary, error) {
	folder, err := proof.BeginSuite(out)
	if err != nil {
		return nil, fault.CannotCheck.Wrap(err)
	}
	defer func() { _ = folder.Close() }()
	parts, err := verifyShards(paths, trust)
	if err != nil {
		return nil, err
	}
	summary, err := join(folder, parts)
	if err == nil {
		err = seal(ctx, folder, summary, signer)
	}
	return summary, fault.CannotCheck.Wrap(err)
}

// join copies the proofs of parts into folder, and returns their summary.
func join(folder *proof.Folder, parts []verifiedShard) (*schema.Summary, error) {
	slices.SortStableFunc(parts, func(a, b verifiedShard) int { return shardOf(a.Summary).Index - shardOf(b.Summary).Index })
	first := parts[0].Summary
	merged := &schema.Summary{
		ToolVersion: proving.Version, StartedAt: first.StartedAt, Plan: first.Plan, Scoring: first.Scoring,
		Specs: []schema.Entry{}, Commit: first.Commit, CIRun: first.CIRun, Nonce: first.Nonce,
	}
	var problems []string
	have, total := map[int]bool{}, shardOf(first).Total
	for _, part := range parts {
		s, shard := part.Summary, shardOf(part.Summary)
		switch differs := difference(first, s); {
		case differs != "":
			problems = append(problems, fmt.Sprintf("%s is of another run than %s: its %s differs", part.Path, parts[0].Path, differs))
			continue
		case have[shard.Index]:
			problems = append(problems, fmt.Sprintf("shard %d/%d is there twice; %s was left out", shard.Index, total, part.Path))
			continue
		case s.Error != "":
			problems = append(problems, fmt.Sprintf("shard %d/%d: %s", shard.Index, total, s.Error))
		case s.LastFailed:
			problems = append(problems, fmt.Sprintf("shard %d/%d was run with --last-failed, so it has only some of its specs", shard.Index, total))
		case s.Scoring != nil && len(part.Judgement.Differences) > 0:
			problems = append(problems, fmt.Sprintf("shard %d/%d has attempts that are judged differently when it is verified", shard.Index, total))
		case s.Passed && !part.Passed && s.Totals.Proved() > 0:
			problems = append(problems, fmt.Sprintf("shard %d/%d is no pass when it is verified", shard.Index, total))
		}
		if err := folder.Adopt(part.Verification); err != nil {
			return nil, fmt.Errorf("%s: %w", part.Path, err)
		}
		if have[shard.Index], merged.Specs = true, append(merged.Specs, s.Specs...); s.StartedAt.Before(merged.StartedAt) {
			merged.StartedAt = s.StartedAt
		}
		// The suite ended with its last shard, however long the merge came after that.
		if s.FinishedAt.After(merged.FinishedAt) {
			merged.FinishedAt = s.FinishedAt
		}
	}
	for index := 1; index <= total && len(problems) < 100; index++ {
		if !have[index] {
			problems = append(problems, fmt.Sprintf("shard %d/%d is missing", index, total))
		}
	}
	if len(problems) == 0 && !merged.Whole() {
		problems = append(problems, "the shards together do not hold exactly what was chosen")
	}
	slices.SortStableFunc(merged.Specs, func(a, b schema.Entry) int { return strings.Compare(a.File, b.File) })
	merged.Error = strings.Join(problems, "\n")
	return merged, nil
}

func shardOf(s *schema.Summary) schema.Shard {
	if s.Shard == nil {
		return schema.Shard{Index: 1, Total: 1}
	}
	return *s.Shard
}

func difference(a, b *schema.Summary) string {
	switch {
	case a.Plan != b.Plan:
		return "set of specs"
	case shardOf(a).Total != shardOf(b).Total:
		return "number of shards"
	case !reflect.DeepEqual(a.Scoring, b.Scoring):
		return "agent's command, --attempts, --timeout or --strict"
	case a.Commit != b.Commit:
		return "commit"
	case a.Nonce != b.Nonce:
		return "nonce"
	}
	return ""
}
