package suite

import (
	"crypto/sha256"
	"encoding/json"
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
	// lastFailed is true if items has only what did not pass in an earlier run.
	lastFailed bool
	items      []item
}

// Runs is the number of specs that will be run here: those that are not skipped.
func (p *Plan) Runs() (n int) {
	for _, it := range p.items {
		if it.spec.Skip == "" {
			n++
		}
	}
	return n
}

type item struct {
	spec *schema.Spec
	// path is its file below the folder that holds all the specs, which is the same on every machine.
	path string
}

// key tells an item from all others. No path has a NUL in it.
func (it item) key() string {
	if it.spec.Variant == "" {
		return it.path
	}
	return it.path + "\x00" + it.spec.Variant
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

// NewPlan chooses among specs, and deals them to shards in turn, in the order of their paths.
func NewPlan(specs []*schema.Spec, choice Choice) (*Plan, error) {
	if err := choice.Validate(); err != nil {
		return nil, err
	}
	if specs = choice.Filter(specs); len(specs) == 0 {
		return nil, choice.noneChosen()
	}
	p, digest, seen := &Plan{Shard: choice.Shard}, sha256.New(), map[string]bool{}
	for i, it := range sortedItems(specs) {
		if seen[it.key()] {
			return nil, fmt.Errorf("%s would run twice under one name\ngive each value of its matrix once", NewEntry(it.spec).Label())
		}
		seen[it.key()] = true
		if err := json.NewEncoder(digest).Encode([]any{it.key(), withoutSecrets(it.spec)}); err != nil {
			return nil, err
		}
		if p.Shard == nil || i%p.Shard.Total == p.Shard.Index-1 {
			p.items = append(p.items, it)
		}
	}
	p.Plan = schema.Plan{Specs: len(specs), SHA256: fmt.Sprintf("%x", digest.Sum(nil))}
	if choice.LastFailed == nil {
		return p, nil
	}
	var err error
	p.lastFailed = true
	p.items, err = choice.LastFailed.narrow(p.items)
	return p, err
}

// sortedItems orders specs by their paths. The variants of one file keep the order of its matrix.
func sortedItems(specs []*schema.Spec) []item {
	root := specs[0].Dir
	for _, s := range specs {
		for relative, err := filepath.Rel(root, s.Dir); err == nil && !filepath.IsLocal(relative); relative, err = filepath.Rel(root, s.Dir) {
			root = filepath.Dir(root)
		}
	}
	items := make([]item, len(specs))
	for i, s := range specs {
		path, _ := strings.CutPrefix(filepath.Join(s.Dir, filepath.Base(s.File)), root)
		items[i] = item{s, strings.TrimPrefix(filepath.ToSlash(path), "/")}
	}
	slices.SortStableFunc(items, func(a, b item) int { return strings.Compare(a.path, b.path) })
	return items
}

// withoutSecrets returns a spec as written, without the values that may hold a password,
// because a password could be guessed from the plan's digest.
func withoutSecrets(spec *schema.Spec) (tree any) {
	_ = json.Unmarshal(spec.Written, &tree)
	return stripped(tree)
}

var (
	// sentKeys hold what a request sends, or a flow is given. comparedKeys hold what a step types, or an assertion expects.
	sentKeys     = []string{"headers", "json", "form", "body", "with"}
	comparedKeys = []string{"value", "key", "equals", "contains", "matches"}
)

func stripped(node any) any {
	switch node := node.(type) {
	case string:
		return new(secret.Set).Redact(node)
	case []any:
		for i, child := range node {
			node[i] = stripped(child)
		}
	case map[string]any:
		action, _ := node["action"].(string)
		kind, _ := node["type"].(string)
		traits := schema.Assertion{Type: kind}.Traits()
		private := schema.Step{Action: action}.Traits().Types || traits.SecretValue || traits.MayReadPassword
		for key, child := range node {
			if slices.Contains(sentKeys, key) || private && slices.Contains(comparedKeys, key) {
				delete(node, key)
			} else {
				node[key] = stripped(child)
			}
		}
	}
	return node
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// folder names the proof of an attempt, counted from 1. The digest keeps specs of one name apart, in any letter case.
func (it item) folder(attempt int) string {
	base := filepath.Base(it.path)
	words := strings.TrimSuffix(base, filepath.Ext(base)) + " " + NewEntry(it.spec).Variant
	slug := strings.Trim(unsafeInName.ReplaceAllString(words, "-"), "-")
	name := fmt.Sprintf("proofs/%.60s-%.5x", slug, sha256.Sum256([]byte(it.key())))
	if attempt > 1 {
		name += fmt.Sprint("-attempt-", attempt)
	}
	return strings.Replace(name, "/-", "/", 1)
}
