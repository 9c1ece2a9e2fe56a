package schema

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/compose"
	"browserproof/schema/internal/read"
)

// LoadAll is [Load] for a spec that may have a matrix. It returns one spec for each combination.
func LoadAll(path string, o LoadOptions) ([]*Spec, error) {
	if o.Confine != "" {
		if path = filepath.Clean(path); !isUnder(o.Confine, path) {
			return nil, &SpecError{[]Problem{{File: path, Cause: "the spec is not a file under the working folder"}}}
		}
	}
	data, err := readCapped(path)
	if err != nil {
		return nil, &SpecError{[]Problem{{File: path, Cause: "cannot read the spec: " + fileCause(err)}}}
	}
	return ParseAll(data, path, o)
}

// ParseAll is [LoadAll] for a file's content. A portable spec that has no file is
// taken for a recorded claim, which can name no flow.
func ParseAll(data []byte, file string, o LoadOptions) ([]*Spec, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, &SpecError{[]Problem{{File: file, Cause: "cannot find the spec's folder: " + fileCause(err)}}}
	}
	whole := newLoader(file, dir, o)
	if o.Portable && file == "" {
		spec, err := whole.load(data)
		if err != nil {
			return nil, err
		}
		return []*Spec{spec}, nil
	}
	combinations := whole.combinations(data, compose.File{Name: file, Dir: dir})
	if err := whole.refusal(); err != nil {
		return nil, err
	}
	var specs []*Spec
	for _, combination := range combinations {
		l := newLoader(file, dir, o)
		l.spec.Variant, l.spec.Scenario, l.spec.Sources = combination.Name, whole.spec.Scenario, whole.spec.Sources
		l.spec.Inputs.OutrankedBrowser = whole.spec.Inputs.OutrankedBrowser
		l.fill(combination.Root, specSchema())
		l.joinProject(combination.Root)
		specs, whole.List = append(specs, l.spec), append(whole.List, l.List...)
	}
	if problems := whole.Sorted(); len(problems) > 0 {
		return nil, &SpecError{problems[:min(len(problems), limits.SpecProblems+1)]}
	}
	return specs, nil
}

// combinations resolves a spec's defaults, flows and matrix.
func (l *loader) combinations(data []byte, file compose.File) []compose.Combination {
	root := l.parse(data)
	if root == nil || l.refuseSupportFile(root) {
		return nil
	}
	l.spec.addSource(file.Name, data)
	c := l.composer(file)
	c.OnFlow = l.spec.addSource
	if p := l.options.Project; p != nil && l.spec.Scenario != nil {
		// A scenario's results are counted by its own steps.
		root = c.AddDefaults(root, p.defaults, p.source(), "setup", "steps")
	} else if p != nil {
		root = c.AddDefaults(root, p.defaults, p.source())
	}
	l.chooseBrowser(root)
	l.useFlows(c, root)
	return c.Combinations(root, specSchema().Property("matrix"))
}

func (l *loader) composer(file compose.File) *compose.Composer {
	return &compose.Composer{Problems: l.Problems, Spec: file, Read: func(path string, isProjects bool) ([]byte, error) {
		if l.options.Confine != "" && !isProjects && !isUnder(l.options.Confine, path) {
			return nil, errors.New("it is not a file under the working folder")
		}
		return l.options.readPart(path)
	}}
}

// useFlows fills in a spec's flows, and holds the result to the caps that any spec has.
func (l *loader) useFlows(c *compose.Composer, root *read.Node) {
	before := len(l.List)
	c.UseFlows(root)
	if len(l.List) > before {
		return
	}
	if problem := cmp.Or(checkCounts(root), read.CheckSize(root)); problem != nil {
		l.List = append(l.List, *problem)
	}
}

// refuseSupportFile reports a flow or a project file that was taken for a spec.
func (l *loader) refuseSupportFile(root *read.Node) bool {
	switch {
	case isProject(root):
		l.List = append(l.List, Problem{Cause: "this is a project file, and not a spec", Hint: "name it with --config"})
	case compose.IsFlow(root) && root.Get("params") != nil:
		l.List = append(l.List, Problem{Cause: "this is a flow, and not a spec", Hint: `a spec does its steps with {"action": "use", "flow": …}`})
	case isRecording(root):
		l.List = append(l.List, Problem{Cause: "this is a Chrome DevTools Recorder file, and not a spec", Hint: "make a spec of it with: browserproof import FILE -o SPEC"})
	default:
		return false
	}
	return true
}

// isRecording reports whether a tree has the form of a Recorder file: a title, and steps that have a type and no action.
func isRecording(root *read.Node) bool {
	steps := root.Get("steps").Items()
	return root.Get("title") != nil && root.Get("assertions") == nil && len(steps) > 0 && steps[0].Get("type") != nil && steps[0].Get("action") == nil
}

// IsSupportFile reports whether a file is a flow or a project file, which a search for specs passes over.
func IsSupportFile(path string) bool {
	root := peek(path)
	if root == nil {
		return hasProjectName(path)
	}
	return compose.IsFlow(root) || isProject(root) || hasProjectName(path) && !isSpec(root)
}

// peek returns the tree in a file, or nil if there is none.
func peek(path string) *read.Node {
	data, err := LoadOptions{}.readPart(path)
	if err != nil {
		return nil
	}
	root, problem := read.ParseAs("", data, path)
	if problem != nil {
		return nil
	}
	return root
}

// SourceFiles returns the files that the spec in path is made from, even if it does not load:
// itself, the project file, its flows and those of its sessions, and what it uploads.
func SourceFiles(path string, o LoadOptions) []string {
	files := []string{path}
	if o.Project != nil {
		files = append(files, o.Project.File)
	}
	o.OnRead = func(path string, _ []byte) { files = append(files, path) }
	specs, _ := LoadAll(path, o)
	for _, spec := range specs {
		for _, step := range slices.Concat(spec.Setup, spec.Steps, spec.Teardown) {
			files = append(files, step.Files...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
