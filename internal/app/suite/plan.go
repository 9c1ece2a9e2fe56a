package suite

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// A Plan is the specs to run here, and the identity of all that were chosen.
type Plan struct {
	schema.Plan
	Shard *schema.Shard
	items []item
}

type item struct {
	spec *schema.Spec
	// key is its path below the folder that holds all the specs, which is the same on every machine.
	key string
}

// A Choice narrows the specs. With several tags or stories, any one is enough.
type Choice struct {
	Tags, Stories []string
	Shard         *schema.Shard
}

// ParseShard reads I/N.
func ParseShard(text string) (*schema.Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(first)
	total, errTotal := strconv.Atoi(second)
	if errIndex != nil || errTotal != nil || index < 1 || index > total || total > limits.Shards {
		return nil, fmt.Errorf("--shard cannot be %q\nwrite I/N with I from 1 to N, as in 2/4", text)
	}
	return &schema.Shard{Index: index, Total: total}, nil
}

// Filter returns the specs that have one of the chosen tags and one of the chosen stories.
func (c Choice) Filter(specs []*schema.Spec) []*schema.Spec {
	return slices.DeleteFunc(slices.Clone(specs), func(s *schema.Spec) bool {
		tagged := slices.ContainsFunc(s.Tags, func(tag string) bool { return slices.Contains(c.Tags, tag) })
		return len(c.Tags) > 0 && !tagged || len(c.Stories) > 0 && !slices.Contains(c.Stories, s.Story)
	})
}

// NewPlan chooses among specs, and deals them to shards in turn, in the order of their paths.
func NewPlan(specs []*schema.Spec, choice Choice) (*Plan, error) {
	specs = choice.Filter(specs)
	if len(specs) == 0 {
		return nil, errors.New("no spec has that tag or story")
	}
	root := specs[0].Dir
	for _, s := range specs {
		for relative, err := filepath.Rel(root, s.Dir); err == nil && !filepath.IsLocal(relative); relative, err = filepath.Rel(root, s.Dir) {
			root = filepath.Dir(root)
		}
	}
	items := make([]item, len(specs))
	for i, s := range specs {
		key, _ := strings.CutPrefix(filepath.Join(s.Dir, filepath.Base(s.File)), root)
		items[i] = item{s, strings.TrimPrefix(filepath.ToSlash(key), "/")}
	}
	slices.SortFunc(items, func(a, b item) int { return strings.Compare(a.key, b.key) })
	p, digest := &Plan{Shard: choice.Shard}, sha256.New()
	for i, it := range items {
		if err := json.NewEncoder(digest).Encode([]any{it.key, withoutSecrets(it.spec)}); err != nil {
			return nil, err
		}
		if p.Shard == nil || i%p.Shard.Total == p.Shard.Index-1 {
			p.items = append(p.items, it)
		}
	}
	p.Plan = schema.Plan{Specs: len(items), SHA256: fmt.Sprintf("%x", digest.Sum(nil))}
	return p, nil
}

// withoutSecrets returns a spec as written, without the values that may hold a password,
// because a password could be guessed from the plan's digest.
func withoutSecrets(spec *schema.Spec) (tree any) {
	_ = json.Unmarshal(spec.Written, &tree)
	var strip func(any)
	strip = func(node any) {
		switch node := node.(type) {
		case []any:
			for _, child := range node {
				strip(child)
			}
		case map[string]any:
			action, _ := node["action"].(string)
			kind, _ := node["type"].(string)
			traits := schema.Assertion{Type: kind}.Traits()
			private := schema.Step{Action: action}.Traits().Types || traits.SecretValue || traits.MayReadPassword
			for key, child := range node {
				if text, ok := child.(string); ok && private && slices.Contains([]string{"value", "key", "equals", "contains", "matches"}, key) {
					delete(node, key)
				} else if ok {
					node[key] = new(secret.Set).Redact(text)
				}
				strip(child)
			}
		}
	}
	strip(tree)
	return tree
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// folder names the proof of an attempt, counted from 1. The digest keeps specs of one name apart, in any letter case.
func (it item) folder(attempt int) string {
	base := filepath.Base(it.key)
	slug := strings.Trim(unsafeInName.ReplaceAllString(strings.TrimSuffix(base, filepath.Ext(base)), "-"), "-")
	name := fmt.Sprintf("proofs/%.60s-%.5x", slug, sha256.Sum256([]byte(it.key)))
	if attempt > 1 {
		name += fmt.Sprint("-attempt-", attempt)
	}
	return strings.Replace(name, "/-", "/", 1)
}
