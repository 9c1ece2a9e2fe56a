package schema

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"browserproof/schema/internal/read"
	"browserproof/schema/internal/scenario"
	"browserproof/schema/internal/validate"
)

//go:embed project.schema.json
var projectSchemaText string

// ProjectSchema returns the JSON Schema of a project file. The spec's schema is inside it, so it stands alone.
func ProjectSchema() []byte {
	var spec map[string]json.RawMessage
	_ = json.Unmarshal([]byte(strings.ReplaceAll(specSchemaText, `"#/`, `"#/definitions/spec/`)), &spec) // It is our own, and valid.
	delete(spec, "$schema")
	delete(spec, "required")
	inner, _ := json.MarshalIndent(spec, "    ", "  ")
	return []byte(strings.Replace(projectSchemaText, `"the spec's schema is put here"`, string(inner), 1))
}

var projectSchema = sync.OnceValue(func() *validate.Schema {
	return validate.Compile("project", string(ProjectSchema())).WithFreeKeys()
})

var (
	projectNames = []string{"browserproof.yaml", "browserproof.yml", "browserproof.json"}
	projectKeys  = []string{"specs", "baseUrl", "server", "defaults", "sessions", "access", "environments"}
)

func hasProjectName(path string) bool { return slices.Contains(projectNames, filepath.Base(path)) }

func isSpec(root *read.Node) bool { return root.Get("assertions") != nil || scenario.Is(root) }

// isProject reports whether a file has some of a project's keys, and no other.
func isProject(root *read.Node) bool {
	own := func(n *read.Node) bool { return slices.Contains(projectKeys, n.Key) }
	foreign := func(n *read.Node) bool { return !own(n) && n.Key != "$schema" }
	return slices.ContainsFunc(root.Members(), own) && !slices.ContainsFunc(root.Members(), foreign)
}

// FindProject returns the project file in dir or in the nearest folder above it, or "" if
// there is none. The path is relative if dir is. Any error is a [*SpecError].
func FindProject(dir string) (string, error) {
	folder, err := filepath.Abs(dir)
	if err != nil {
		return "", &SpecError{[]Problem{{File: dir, Cause: "cannot look for the project file: " + fileCause(err)}}}
	}
	for ; ; folder, dir = filepath.Dir(folder), filepath.Join(dir, "..") {
		found := projectFilesIn(folder)
		if len(found) > 1 {
			return "", &SpecError{[]Problem{{File: filepath.Join(dir, found[0]), Cause: fmt.Sprintf("there is a second project file beside it, %s", found[1]), Hint: "remove one, or name one with --config"}}}
		}
		if len(found) == 1 {
			return shortPath(filepath.Join(dir, found[0]), filepath.Join(folder, found[0])), nil
		}
		if folder == filepath.Dir(folder) {
			return "", nil
		}
	}
}

// projectFilesIn passes over a spec that happens to have a project file's name.
func projectFilesIn(folder string) (names []string) {
	for _, name := range projectNames {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			continue
		}
		if root := peek(path); root == nil || !isSpec(root) || slices.ContainsFunc(projectKeys, func(key string) bool { return root.Get(key) != nil }) {
			names = append(names, name)
		}
	}
	return names
}

// shortPath returns short, unless it is another file than full, as .. is after a link.
func shortPath(short, full string) string {
	first, errFirst := os.Stat(short)
	second, errSecond := os.Stat(full)
	if errFirst == nil && errSecond == nil && os.SameFile(first, second) {
		return short
	}
	return full
}
