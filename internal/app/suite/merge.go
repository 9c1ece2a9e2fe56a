package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"browserproof/proof"
	"browserproof/schema"
)

// A Part is a shard that has been found authentic.
type Part struct {
	Path string
	*proof.Verification
}

// Merge copies the shards' proofs into folder and signs one summary. Whatever
// keeps them from being exactly one plan is its error, so it cannot pass.
func Merge(ctx context.Context, folder *proof.Folder, parts []Part, version string, signer *proof.Signer) (*schema.Summary, error) {
	slices.SortStableFunc(parts, func(a, b Part) int { return shardOf(a.Summary).Index - shardOf(b.Summary).Index })
	first := parts[0].Summary
	merged := &schema.Summary{
		FormatVersion: schema.FormatVersion, ToolVersion: version, StartedAt: first.StartedAt, Plan: first.Plan,
		Specs: []schema.Entry{}, Commit: first.Commit, CIRun: first.CIRun, Nonce: first.Nonce,
	}
	var faults []string
	have, total := map[int]bool{}, shardOf(first).Total
	for _, part := range parts {
		s, shard := part.Summary, shardOf(part.Summary)
		switch differs := difference(first, s); {
		case differs != "":
			faults = append(faults, fmt.Sprintf("%s is of another run than %s: its %s differs", part.Path, parts[0].Path, differs))
			continue
		case have[shard.Index]:
			faults = append(faults, fmt.Sprintf("shard %d/%d is there twice; %s was left out", shard.Index, total, part.Path))
			continue
		case s.Error != "":
			faults = append(faults, fmt.Sprintf("shard %d/%d: %s", shard.Index, total, s.Error))
		case s.Passed && !part.Passed && len(s.Specs) > 0:
			faults = append(faults, fmt.Sprintf("shard %d/%d is no pass when it is verified", shard.Index, total))
		}
		if err := folder.Adopt(part.Verification); err != nil {
			return nil, fmt.Errorf("%s: %w", part.Path, err)
		}
		if have[shard.Index], merged.Specs = true, append(merged.Specs, s.Specs...); s.StartedAt.Before(merged.StartedAt) {
			merged.StartedAt = s.StartedAt
		}
	}
	for index := 1; index <= total && len(faults) < 100; index++ {
		if !have[index] {
			faults = append(faults, fmt.Sprintf("shard %d/%d is missing", index, total))
		}
	}
	slices.SortStableFunc(merged.Specs, func(a, b schema.Entry) int { return strings.Compare(a.File, b.File) })
	merged.Error = strings.Join(faults, "\n")
	return merged, seal(ctx, folder, merged, signer)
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
	case a.Commit != b.Commit:
		return "commit"
	case a.Nonce != b.Nonce:
		return "nonce"
	}
	return ""
}
