package schema

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/compose"
	"browserproof/schema/internal/pattern"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/scenario"
	"browserproof/schema/internal/validate"
	"browserproof/schema/internal/variables"
)

//go:embed spec.schema.json
var specSchemaText string

// SpecSchema returns the JSON Schema of a spec.
func SpecSchema() []byte { return []byte(specSchemaText) }

var specSchema = sync.OnceValue(func() *validate.Schema { return validate.Compile("spec", specSchemaText) })

// LoadOptions are what a spec takes from outside its file.
type LoadOptions struct {
	// BaseURL completes a url that is a /path, and replaces the origin of an absolute one.
	BaseURL string
	// Browser, "chromium" or "firefox", outranks the spec's own, and of a matrix leaves only
	// that browser's combinations. By default it is the one that Project was loaded with.
	Browser string
	// Env looks up a variable; nil means [os.LookupEnv].
	Env func(name string) (string, bool)
	// URLOptional lets the spec name no url, as it may for a live tab.
	URLOptional bool
	// Portable loads a spec to compare it, and not to run it. Secrets stay as
	// written, files need not exist, and relative paths stay relative.
	Portable bool
	// Confine, if set, is the folder under which the spec and all files that it
	// names must lie. Such a spec opens only http and https addresses.
	Confine string
	// Project, if set, gives the spec its defaults, its sessions and its access, and
	// its base address unless BaseURL has one.
	Project *Project
	// OnRead, if set, is told of the project file, and of each flow and certificate, as it is
	// read: its absolute path, and the bytes that are used, or nil if it cannot be read.
	OnRead func(path string, data []byte)
}

// A Problem is one fault in a spec: its File, its Line, its Cause and a Hint.
// It never holds the value of a variable.
type Problem = read.Problem

// A ProblemKind names a kind of problem that a program may want to tell from the rest.
type ProblemKind = read.ProblemKind

// UnsetVariable is a variable with no value, and BadBaseline a baseline that is no PNG or cannot be read.
const (
	UnsetVariable = read.UnsetVariable
	BadBaseline   = read.BadBaseline
)

// HasProblem reports whether err is a [*SpecError] with a problem of a kind.
func HasProblem(err error, kind ProblemKind) bool {
	refusal, ok := errors.AsType[*SpecError](err)
	return ok && slices.ContainsFunc(refusal.Problems, func(p Problem) bool { return p.Kind == kind })
}

// A SpecError lists all that is wrong with a spec, in the order of its lines.
type SpecError struct {
	Problems []Problem
}

func (e *SpecError) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// A Scenario is what an AgileFlow browser-qa file says besides its claim.
type Scenario = scenario.Scenario

// Load reads the spec in a file: YAML if the name ends in .yaml or .yml, and
// JSON otherwise. It may be an AgileFlow browser-qa scenario. A spec whose matrix has
// several combinations is for [LoadAll]. Any error is a [*SpecError].
func Load(path string, o LoadOptions) (*Spec, error) { return onlySpec(LoadAll(path, o)) }

// Parse is [Load] for a file's content. With file "", the content is JSON and
// its relative paths start from the working folder.
func Parse(data []byte, file string, o LoadOptions) (*Spec, error) {
	return onlySpec(ParseAll(data, file, o))
}

func onlySpec(specs []*Spec, err error) (*Spec, error) {
	if err != nil {
		return nil, err
	}
	if len(specs) > 1 {
		return nil, &SpecError{[]Problem{{File: specs[0].File, Cause: fmt.Sprintf("the spec's matrix has %d combinations, and only one can be proved here", len(specs)),
			Hint: `prove them all with browserproof run, or leave one value in each list of "matrix"`}}}
	}
	return specs[0], nil
}

func readCapped(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limits.SpecBytes+1))
}

// readPart reads a file that a spec or a project names.
func (o LoadOptions) readPart(path string) (data []byte, err error) {
	// A pipe would be waited on for ever.
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a plain file")
	} else if data, err = readCapped(path); err != nil {
		data, err = nil, errors.New(fileCause(err))
	}
	if o.OnRead != nil {
		o.OnRead(path, data)
	}
	return data, err
}

// A loader turns one text into a spec, and gathers its problems on the way.
type loader struct {
	*read.Problems
	options LoadOptions
	spec    *Spec
	// report is set when the spec is read back from evidence, and is empty for a
	// portable spec. In both cases no file and no secret is read.
	report *Report
	// givenBaseURL is the base address of the options, before the project's stands in for it.
	givenBaseURL string
	// replacedOrigin is the origin that the base address takes the place of.
	replacedOrigin string
	patterns       pattern.Checker
	// digests holds the SHA-256 of each baseline read so far, by file.
	digests map[string]string
}

// newLoader returns a loader for a file whose relative paths start from dir.
func newLoader(file, dir string, o LoadOptions) *loader {
	if o.Env == nil {
		o.Env = os.LookupEnv
	}
	l := &loader{Problems: &read.Problems{File: file, SecretsWithheld: o.Portable}, options: o, givenBaseURL: o.BaseURL, spec: &Spec{File: file, Dir: dir}, digests: map[string]string{}}
	if o.Portable {
		l.report, l.spec.Dir = &Report{}, ""
	}
	return l
}

// load reads a claim that is already resolved, as the one in evidence is. It opens no flow.
func (l *loader) load(data []byte) (*Spec, error) {
	l.Problems = &read.Problems{File: l.spec.File, SecretsWithheld: l.report != nil}
	if root := l.parse(data); root != nil {
		if n := compose.Unresolved(root); n != nil {
			l.Fail(n, "a recorded claim cannot have a matrix or use a flow", "")
		} else {
			l.fill(root, specSchema())
		}
	}
	if err := l.refusal(); err != nil {
		return nil, err
	}
	return l.spec, nil
}

// refusal returns the problems so far as an error, or nil.
func (l *loader) refusal() error {
	if len(l.List) == 0 {
		return nil
	}
	return &SpecError{l.Sorted()}
}

// fill checks a resolved tree, fills in its variables and builds the spec from it.
func (l *loader) fill(root *read.Node, rules *validate.Schema) {
	if root.Get("skip") != nil {
		l.forgiveUnset(root)
	}
	vars := variables.Expander{Problems: l.Problems, Lookup: l.options.Env}
	rules.Check(root, l.Problems, vars.Expand)
	l.spec.Inputs.Env, l.spec.Secrets = vars.Env, vars.Secrets
	l.build(root)
}

// forgiveUnset silences the problems of each text that has a variable with no value.
func (l *loader) forgiveUnset(root *read.Node) {
	root.Walk(func(n *read.Node) {
		for _, v := range compose.Variables(n.Text) {
			if !v.ReadsEnvironment() {
				continue
			}
			if value, _ := l.options.Env(v.Name); value == "" {
				n.Silenced = true
			}
		}
	})
}

// checkCounts holds a spec to the caps on steps and assertions.
func checkCounts(root *read.Node) *Problem {
	steps := slices.Concat(root.Get("setup").Items(), root.Get("steps").Items())
	if len(steps) > limits.Steps {
		return &Problem{Line: steps[limits.Steps].Line, Cause: fmt.Sprintf("the spec has more than %d steps", limits.Steps), Hint: read.SplitHint}
	}
	teardown := root.Get("teardown").Items()
	if len(teardown) > limits.Steps {
		return &Problem{Line: teardown[limits.Steps].Line, Cause: fmt.Sprintf("the teardown has more than %d steps", limits.Steps), Hint: read.SplitHint}
	}
	count := 0
	for _, owner := range append(slices.Concat(steps, teardown), root) {
		if count += countAssertions(owner.Get("assertions")); count > limits.Assertions {
			return &Problem{Line: owner.Get("assertions").Line, Cause: fmt.Sprintf("the spec has more than %d assertions", limits.Assertions), Hint: read.SplitHint}
		}
	}
	return nil
}

// parse returns the tree of a spec, or of a scenario translated into one. If it
// has problems, they are recorded and the tree is nil.
func (l *loader) parse(data []byte) *read.Node {
	root, problem := l.readTree(data)
	if problem != nil {
		l.List = append(l.List, *problem)
		return nil
	}
	return root
}

func (l *loader) readTree(data []byte) (*read.Node, *Problem) {
	// A report's copy of a spec is indented and escaped, so it may be larger than the file was.
	if len(data) > limits.SpecBytes && (l.report == nil || l.spec.File != "") {
		return nil, &Problem{Cause: fmt.Sprintf("the spec is larger than %d bytes", limits.SpecBytes), Hint: read.SplitHint}
	}
	root, problem := read.Parse(data, l.spec.File)
	if problem == nil {
		problem = checkCounts(root)
	}
	if problem != nil || !scenario.Is(root) {
		return root, problem
	}
	root, about := scenario.Translate(root, l.options.BaseURL != "" || l.options.Project != nil && l.options.Project.BaseURL != "", l.options.chosenBrowser(), l.Problems)
	l.spec.Scenario = about
	return root, checkCounts(root)
}
