package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"browserproof"
	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// FindShards returns the shards that args stand for. A folder that only holds shards
// stands for all of them but out, which is where the merged evidence will go.
func FindShards(args []string, out string) (paths []string, err error) {
	target, _ := os.Stat(out)
	isOut := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, target)
	}
	for _, arg := range args {
		if isOut(arg) {
			return nil, fmt.Errorf("%s is both a shard and the output\nname another folder with -o", arg)
		}
		entries, _ := os.ReadDir(arg)
		var inside []string
		for _, entry := range entries {
			if path := filepath.Join(arg, entry.Name()); (entry.IsDir() || filepath.Ext(path) == ".zip") && !isOut(path) {
				inside = append(inside, path)
			}
		}
		if len(inside) == 0 || slices.ContainsFunc(entries, func(e os.DirEntry) bool {
			return slices.Contains([]string{"summary.json", "report.json", "proofs"}, e.Name())
		}) {
			inside = []string{arg}
		}
		paths = append(paths, inside...)
	}
	return paths, nil
}

// A verifiedShard is a shard that has been found authentic.
type verifiedShard struct {
	Path string
	*proof.Verification
}

func verifyShards(paths []string, options proof.VerifyOptions) (shards []verifiedShard, err error) {
	for _, path := range paths {
		v, err := browserproof.Verify(path, options)
		switch {
		case v == nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case !v.Authentic:
			return nil, fault.NotAuthentic.Wrap(fmt.Errorf("%s is not authentic: %s", path, v.Problems[0].Message))
		case v.Summary == nil:
			return nil, fault.NotAuthentic.Wrap(fmt.Errorf("%s is one proof, and no shard of a suite", path))
		}
		shards = append(shards, verifiedShard{path, v})
	}
	return shards, nil
}
