// Package suite runs many specs, on one machine or on several.
package suite

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// NamesMany reports whether arg is a folder or a pattern, and so stands for a suite.
func NamesMany(arg string) bool {
	info, err := os.Stat(arg)
	return err == nil && info.IsDir() || err != nil && strings.ContainsAny(arg, "*?[{")
}

// Find returns the spec files that files, folders and patterns stand for, each once.
// Flows and the project file are no specs.
func Find(args []string) ([]string, error) {
	found := map[string]bool{}
	for _, arg := range args {
		paths := []string{arg}
		if _, err := os.Stat(arg); err != nil {
			if paths, _ = doublestar.FilepathGlob(arg, doublestar.WithNoFollow()); len(paths) == 0 {
				return nil, fmt.Errorf("%s is no file or folder, and matches none", arg)
			}
			paths = slices.DeleteFunc(paths, func(path string) bool {
				return strings.Contains(filepath.ToSlash(path), "node_modules/") && !strings.Contains(arg, "node_modules")
			})
		}
		for _, path := range paths {
			if err := collect(path, found); err != nil {
				return nil, err
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no spec was found in %s\na spec is a .json, .yaml or .yml file with \"url\" and \"assertions\"", strings.Join(args, ", "))
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// collect follows links to files, but not to folders, and passes over node_modules and hidden folders.
func collect(top string, found map[string]bool) error {
	if info, err := os.Stat(top); err == nil && info.IsDir() {
		top += string(filepath.Separator)
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch name := entry.Name(); {
		case err != nil:
			return err
		case entry.IsDir() && path != top && (name == "node_modules" || strings.HasPrefix(name, ".")):
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(name, "._") || !slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(name))):
		case len(found) == limits.SuiteSpecs:
			return fmt.Errorf("there are more than %d specs", limits.SuiteSpecs)
		case mayBeSpec(path) && !schema.IsSupportFile(path):
			found[relativeToWorkingDir(path)] = true
		}
		return nil
	})
}

// relativeToWorkingDir spells a path from the working folder, so that one file has one name.
func relativeToWorkingDir(path string) string {
	here, errHere := os.Getwd()
	absolute, errPath := filepath.Abs(path)
	if relative, err := filepath.Rel(here, absolute); errHere == nil && errPath == nil && err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return absolute
}

var (
	topKey    = regexp.MustCompile(`(?m)^["']?([\w$-]+)["']?\s*:`)
	anyKey    = regexp.MustCompile(`([\w$-]+)["'”’]?\s*:`)
	claimKey  = regexp.MustCompile(`(?i)^(a[sert]{3,6}[ion]{2,4}s?|asserts?|expect(ation)?s?|checks)$`)
	actionKey = regexp.MustCompile(`["'\s{,]action["']?\s*:`)
)

// specKeys are the top-level keys of a spec, as its JSON Schema has them.
var specKeys = sync.OnceValue(func() []string {
	var top struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(schema.SpecSchema(), &top) // It is embedded, and tested.
	return slices.Collect(maps.Keys(top.Properties))
})

// mayBeSpec reports whether a file looks like a spec. In doubt it says yes, so that a broken spec is reported and not skipped.
func mayBeSpec(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return err != nil
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, limits.SpecBytes+1), unicode.BOMOverride(transform.Nop)))
	if err != nil || strings.TrimSpace(string(data)) == "" {
		return true
	}
	keys, certain := keysOf(data, strings.EqualFold(filepath.Ext(path), ".json"))
	has := func(key string) bool { return slices.Contains(keys, key) }
	known := len(slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !slices.Contains(specKeys(), key) }))
	switch {
	case has("screenshotSha256") || has("formatVersion") || has("mediaType"): // evidence
		return false
	case slices.ContainsFunc(keys, claimKey.MatchString), has("test_id") && !has("pass_rate"), has("steps") && actionKey.Match(data):
		return true
	case !certain:
		return len(keys) == 0 || has("url") && len(data) <= limits.SpecBytes || known == len(keys)
	}
	return has("url") && 2*known >= len(keys)
}

// keysOf returns a file's top-level keys. Where it cannot be read that far, it returns whatever looks like a key.
func keysOf(data []byte, isJSON bool) (keys []string, certain bool) {
	var object map[string]json.RawMessage
	if json.Valid(data) {
		_ = json.Unmarshal(data, &object)
		return slices.Collect(maps.Keys(object)), true
	}
	matches := topKey.FindAllSubmatch(data, -1)
	if certain = !isJSON && len(matches) > 0; !certain {
		matches = anyKey.FindAllSubmatch(data, -1)
	}
	for _, match := range matches {
		keys = append(keys, string(match[1]))
	}
	// A YAML list, or a file of comments, is sound and no spec.
	return keys, certain || !isJSON && !slices.ContainsFunc(keys, claimKey.MatchString)
}
