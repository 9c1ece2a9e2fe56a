package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
)

// LoadOptions are what a spec takes from outside its file.
type LoadOptions struct {
	// BaseURL completes a url that is a /path, and replaces the origin of an absolute one.
	BaseURL string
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
}

// Load reads the spec in a file: YAML if the name ends in .yaml or .yml, and
// JSON otherwise. It may be an AgileFlow browser-qa scenario. Any error is a [*SpecError].
func Load(path string, o LoadOptions) (*Spec, error) {
	if o.Confine != "" {
		if path = filepath.Clean(path); !isUnder(o.Confine, path) {
			return nil, &SpecError{[]Problem{{File: path, Cause: "the spec is not a file under the working folder"}}}
		}
	}
	data, err := readCapped(path)
	if err != nil {
		return nil, &SpecError{[]Problem{{File: path, Cause: "cannot read the spec: " + fileCause(err)}}}
	}
	return Parse(data, path, o)
}

// Parse is [Load] for a file's content. With file "", the content is JSON and
// its relative paths start from the working folder.
func Parse(data []byte, file string, o LoadOptions) (*Spec, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return nil, &SpecError{[]Problem{{File: file, Cause: "cannot find the spec's folder: " + fileCause(err)}}}
	}
	if o.Env == nil {
		o.Env = os.LookupEnv
	}
	l := &loader{options: o, spec: &Spec{File: file, Dir: dir}, digests: map[string]string{}}
	if o.Portable {
		l.report, l.spec.Dir = &Report{}, ""
	}
	return l.load(data)
}

func readCapped(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limits.SpecBytes+1))
}

// fileCause is err without its path, which may hold a variable's value.
func fileCause(err error) string {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	return err.Error()
}

// A loader turns one text into a spec, and gathers its problems on the way.
type loader struct {
	options  LoadOptions
	spec     *Spec
	problems []Problem
	// report is set when the spec is read back from evidence, and is empty for a portable spec.
	report *Report
	// replaced is the origin that the base address takes the place of.
	replaced string
	// added, patternBytes and patternTerms are what the spec has used of those caps.
	added, patternBytes, patternTerms int
	// digests holds those of the baselines read so far, by file.
	digests map[string]string
}

func (l *loader) load(data []byte) (*Spec, error) {
	root, problem := l.read(data)
	if problem == nil {
		problem = checkCounts(root)
	}
	if problem == nil && isScenario(root) {
		root = l.translate(root)
		problem = checkCounts(root)
	}
	if problem != nil {
		l.problems = append(l.problems, *problem)
	} else if root != nil {
		l.validate(root)
		l.build(root)
	}
	if len(l.problems) == 0 {
		return l.spec, nil
	}
	for i := range l.problems {
		l.problems[i].File = l.spec.File
	}
	slices.SortFunc(l.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Cause, b.Cause))
	})
	return nil, &SpecError{slices.Compact(l.problems)}
}

func (l *loader) read(data []byte) (*node, *Problem) {
	// A report's copy of a spec is indented and escaped, so it may be larger than the file was.
	if len(data) > limits.SpecBytes && (l.report == nil || l.spec.File != "") {
		return nil, &Problem{Cause: fmt.Sprintf("the spec is larger than %d bytes", limits.SpecBytes), Hint: splitHint}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return nil, &Problem{Cause: "the spec's encoding is neither UTF-8 nor UTF-16 with a byte order mark", Hint: "save the file as UTF-8"}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if strings.TrimSpace(text) == "" {
		return nil, emptySpec()
	}
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		return nil, &Problem{Cause: "the spec is inside a Markdown code fence", Hint: "remove the lines with ```"}
	}
	if extension := strings.ToLower(filepath.Ext(l.spec.File)); extension == ".yaml" || extension == ".yml" {
		return readYAML(text)
	}
	return readJSON(text)
}

func emptySpec() *Problem {
	return &Problem{Cause: "the spec is empty", Hint: `it needs "url" and "assertions"`}
}

// checkCounts holds a spec to the caps on steps and assertions.
func checkCounts(root *node) *Problem {
	steps := slices.Concat(root.get("setup").items(), root.get("steps").items())
	if len(steps) > limits.Steps {
		return &Problem{Line: steps[limits.Steps].line, Cause: fmt.Sprintf("the spec has more than %d steps", limits.Steps), Hint: splitHint}
	}
	count := 0
	for _, owner := range append(steps, root) {
		if count += len(owner.get("assertions").items()); count > limits.Assertions {
			return &Problem{Line: owner.get("assertions").line, Cause: fmt.Sprintf("the spec has more than %d assertions", limits.Assertions), Hint: splitHint}
		}
	}
	return nil
}

// mayAdd counts text that is not in the file: a variable's value, or what a scenario repeats.
func (l *loader) mayAdd(n *node, size int) bool {
	if l.added += size; l.added > limits.SpecBytes {
		l.failOnce(n, fmt.Sprintf("the spec grows by more than %d bytes once it is filled in", limits.SpecBytes), splitHint)
		return false
	}
	return true
}

// fail records a problem with n.
func (l *loader) fail(n *node, cause, hint string) {
	// Evidence holds only a secret's placeholder, which need not be a valid value.
	if n.explained || l.report != nil && n.secret {
		return
	}
	n.faulty = true
	if l.isFull() {
		return
	}
	l.problems = append(l.problems, Problem{Line: n.line, Cause: cause, Hint: hint})
	if l.isFull() {
		l.problems = append(l.problems, Problem{Cause: fmt.Sprintf("only the first %d problems are listed", limits.SpecProblems)})
	}
}

func (l *loader) isFull() bool { return len(l.problems) >= limits.SpecProblems }

// failOnce records a problem with n, and silences those that would follow from it.
func (l *loader) failOnce(n *node, cause, hint string) {
	l.fail(n, cause, hint)
	n.explained = true
}
