package suite

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"browserproof/schema"
)

// A Choice narrows the specs. With several tags or stories, any one is enough.
// A tag that starts with "!" leaves out the specs that have it, whatever else they have.
type Choice struct {
	Tags, Stories []string
	Shard         *schema.Shard
	// LastFailed, if set, keeps only what did not pass in that run.
	LastFailed *LastRun
}

// Validate refuses a tag that names nothing.
func (c Choice) Validate() error {
	if _, unwanted := c.tags(); slices.Contains(unwanted, "") {
		return errors.New("--tag has no tag after its \"!\"\nwrite it in single quotes, as in --tag '!slow'")
	}
	return nil
}

func (c Choice) tags() (wanted, unwanted []string) {
	for _, tag := range c.Tags {
		if name, negated := strings.CutPrefix(strings.TrimSpace(tag), "!"); negated {
			unwanted = append(unwanted, strings.TrimSpace(name))
		} else {
			wanted = append(wanted, name)
		}
	}
	return wanted, unwanted
}

// Filter returns the specs that the tags and stories choose.
func (c Choice) Filter(specs []*schema.Spec) []*schema.Spec {
	wanted, unwanted := c.tags()
	return slices.DeleteFunc(slices.Clone(specs), func(s *schema.Spec) bool {
		hasOneOf := func(tags []string) bool {
			return slices.ContainsFunc(s.Tags, func(tag string) bool { return slices.Contains(tags, strings.TrimSpace(tag)) })
		}
		return len(wanted) > 0 && !hasOneOf(wanted) || hasOneOf(unwanted) || len(c.Stories) > 0 && !slices.Contains(c.Stories, s.Story)
	})
}

func (c Choice) noneChosen() error {
	if _, unwanted := c.tags(); len(unwanted) > 0 {
		return fmt.Errorf("no spec is left to run with --tag %s", strings.Join(c.Tags, ","))
	}
	return errors.New("no spec has that tag or story")
}
