//go:build apps

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

type ciStep struct {
	ID, Uses, Run string
	With, Env     map[string]string
}

type ciAction struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []ciStep }
}

type ciWorkflow struct {
	Jobs map[string]struct {
		If       string
		Strategy struct{ Matrix struct{ Shard []int } }
		Steps    []ciStep
	}
}

func readYAML[T any](t *testing.T, path string) (value T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", path))
	must(t, err)
	must(t, yaml.Unmarshal(data, &value))
	return value
}

func TestAppActionlintAcceptsTheWorkflows(t *testing.T) {
	t.Parallel()
	// Without shellcheck, actionlint would pass over the scripts in silence.
	_, err := exec.LookPath("shellcheck")
	must(t, err)
	repository := t.TempDir()
	put := func(path string, data []byte) {
		path = filepath.Join(repository, path)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, data, 0o644))
	}
	put(".git/HEAD", nil)
	for from, to := range map[string]string{
		"action.yml":                     "tools/browserproof/action.yml",
		"examples/ci/github-gate.yml":    ".github/workflows/gate.yml",
		"examples/ci/github-shards.yml":  ".github/workflows/shards.yml",
		"examples/ci/github-comment.yml": ".github/workflows/comment.yml",
	} {
		data, err := os.ReadFile(filepath.Join("..", from))
		must(t, err)
		put(to, data)
	}
	// actionlint reads only an action's inputs and outputs, so its steps are also given as a workflow's.
	action, err := os.ReadFile("../action.yml")
	must(t, err)
	workflow := "on:\n  workflow_call:\n    inputs:\n"
	for name := range readYAML[ciAction](t, "action.yml").Inputs {
		workflow += "      " + name + ": {type: string}\n"
	}
	_, steps, _ := strings.Cut(string(action), "\n  steps:\n")
	put(".github/workflows/steps.yml", []byte(workflow+"jobs:\n  action:\n    runs-on: ubuntu-24.04\n    steps:\n"+steps))

	lint := func() ([]byte, error) {
		cmd := exec.Command("actionlint")
		cmd.Dir = repository
		return cmd.CombinedOutput()
	}
	if out, err := lint(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	put("tools/browserproof/action.yml", []byte(strings.Replace(string(action), "\n  shard:", "\n  part:", 1)))
	out, _ := lint()
	wantContains(t, string(out), `input "shard" is not defined`)

	for _, step := range readYAML[ciAction](t, "action.yml").Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a script:\n%s", step.Run)
		}
	}
}

// A project is a user's checkout, with one spec of the shop that passes, and a signing key.
type project struct{ dir, key string }

// unusedBase stands for the application's address. The shop's specs open files.
const unusedBase = "http://127.0.0.1"

func newProject(t *testing.T) project {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my shop")
	must(t, os.CopyFS(filepath.Join(dir, "specs"), os.DirFS("../examples/shop")))
	must(t, os.Rename(filepath.Join(dir, "specs", "stuck-checkout.json"), filepath.Join(dir, "specs", "stuck.txt")))
	files, _ := filepath.Glob(filepath.Join(dir, "specs", "*"))
	for _, spec := range files {
		if ext := filepath.Ext(spec); (ext == ".json" || ext == ".yaml") && filepath.Base(spec) != "quantity.yaml" {
			must(t, os.Remove(spec))
		}
	}
	// The examples themselves must not be taken for specs.
	must(t, os.CopyFS(filepath.Join(dir, "specs", "ci"), os.DirFS("../examples/ci")))
	call{args: []string{"key", "--new", "ci.pem"}, dir: dir}.run(t).wantExit(t, 0)
	key, err := os.ReadFile(filepath.Join(dir, "ci.pem"))
	must(t, err)
	return project{dir, string(key)}
}

// shell runs a command as a new machine would, which has no default key.
func (p project) shell(t *testing.T, command []string, env ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &stdout, &stderr
	cmd.Env = slices.Concat(cmd.Environ(), env, []string{"CI=true", "XDG_CONFIG_HOME=" + t.TempDir(), "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")})
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), p.dir}
}

var ciExpression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

func expand(t *testing.T, text string, values map[string]string) string {
	return ciExpression.ReplaceAllStringFunc(text, func(expression string) string {
		value, ok := values[strings.Trim(expression, "${ }")]
		if !ok {
			t.Fatalf("%s has no value", expression)
		}
		return value
	})
}

// gate runs the action's gate script with the inputs of the last of steps, and returns the folder that it would upload.
func (p project) gate(t *testing.T, steps []ciStep, values map[string]string) (result, string) {
	t.Helper()
	action, inputs := readYAML[ciAction](t, "action.yml"), map[string]string{}
	values["vars.BASE_URL"], values["secrets.SIGNING_KEY"], values["runner.temp"] = unusedBase, p.key, p.dir
	for name, input := range action.Inputs {
		inputs["inputs."+name] = input.Default
	}
	for name, value := range steps[len(steps)-1].With {
		inputs["inputs."+name] = expand(t, value, values)
	}
	step := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s ciStep) bool { return s.ID == "gate" })]
	outputs := filepath.Join(t.TempDir(), "outputs")
	env := []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + p.dir, "RUNNER_TEMP=" + t.TempDir(), "GITHUB_OUTPUT=" + outputs}
	for name, value := range step.Env {
		env = append(env, name+"="+expand(t, value, inputs))
	}
	run := p.shell(t, []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run}, env...)
	data, err := os.ReadFile(outputs)
	must(t, err)
	wantContains(t, string(data), fmt.Sprintf("\nexit-code=%d\n", run.exit))
	first, _, _ := strings.Cut(string(data), "\n")
	return run, strings.TrimPrefix(first, "evidence=")
}

// wantGate checks that merge passes with every shard, and fails once one is lost, and once all are.
func (p project) wantGate(t *testing.T, shards, junit string, merge func() result) {
	t.Helper()
	wantContains(t, merge().wantExit(t, 0).stdout, "PASS ")
	wantJUnit(t, p.dir, junit, "1 tests, 0 failures, 0 errors: ()")
	must(t, os.RemoveAll(filepath.Join(p.dir, shards, "4")))
	wantContains(t, merge().wantExit(t, 3).stdout, "shard 4/4 is missing")
	wantJUnit(t, p.dir, junit, "2 tests, 0 failures, 1 errors: () (error)")
	must(t, os.RemoveAll(filepath.Join(p.dir, shards)))
	if run := merge(); run.exit == 0 {
		t.Errorf("it passed with no shard:\n%s", run.stdout)
	}
}

func TestAppGitHubGate(t *testing.T) {
	p := newProject(t)
	steps := readYAML[ciWorkflow](t, "examples/ci/github-gate.yml").Jobs["gate"].Steps
	run, _ := p.gate(t, steps, map[string]string{})
	run.wantExit(t, 0)
	wantJUnit(t, p.dir, "results.xml", "1 tests, 0 failures, 0 errors: ()")

	const name = "specs/a $(b) 'c' *.json"
	must(t, os.Rename(filepath.Join(p.dir, "specs", "stuck.txt"), filepath.Join(p.dir, name)))
	run, evidence := p.gate(t, []ciStep{{With: map[string]string{"paths": "\r\n " + name + "\r\n", "key": p.key, "args": "--nonce=a $(b)\n\n"}}}, map[string]string{})
	wantContains(t, annotations(t, run.wantExit(t, 1)), "::error file="+name+",line=13,")
	browserproof(t, "verify", evidence, "--trust", filepath.Join(p.dir, "ci.pub"), "--nonce", "a $(b)").wantExit(t, 1)
}

func TestAppGitHubShards(t *testing.T) {
	p := newProject(t)
	jobs := readYAML[ciWorkflow](t, "examples/ci/github-shards.yml").Jobs
	matrix := jobs["shard"].Strategy.Matrix.Shard
	for _, shard := range matrix {
		run, evidence := p.gate(t, jobs["shard"].Steps, map[string]string{"matrix.shard": strconv.Itoa(shard), "strategy.job-total": strconv.Itoa(len(matrix))})
		run.wantExit(t, 0)
		must(t, os.CopyFS(filepath.Join(p.dir, "shards", strconv.Itoa(shard)), os.DirFS(evidence)))
	}
	wantContains(t, jobs["merge"].If, "always()")
	p.wantGate(t, "shards", "results.xml", func() result {
		run, _ := p.gate(t, jobs["merge"].Steps, map[string]string{})
		return run
	})
}

func TestAppGitLabShards(t *testing.T) {
	p := newProject(t)
	type job struct {
		Parallel int
		When     string
		Script   []string
	}
	jobs := readYAML[struct{ Shard, Merge job }](t, "examples/ci/gitlab-ci.yml")
	run := func(j job, index int) result {
		return p.shell(t, []string{"sh", "-ec", strings.Join(j.Script, "\n")},
			"BASE_URL="+unusedBase, "SIGNING_KEY="+filepath.Join(p.dir, "ci.pem"), fmt.Sprint("CI_NODE_INDEX=", index), fmt.Sprint("CI_NODE_TOTAL=", j.Parallel))
	}
	for index := range jobs.Shard.Parallel {
		run(jobs.Shard, index+1).wantExit(t, 0)
	}
	wantContains(t, jobs.Merge.When, "always")
	p.wantGate(t, "shards", "results.xml", func() result { return run(jobs.Merge, 0) })
}

func TestAppKubernetesShards(t *testing.T) {
	p := newProject(t)
	type container struct {
		Command []string
		Env     []struct{ Name, Value string }
	}
	type job struct {
		Spec struct {
			Completions int
			Template    struct {
				Spec struct{ Containers []container }
			}
		}
	}
	run := func(j job, index int) result {
		c := j.Spec.Template.Spec.Containers[0]
		var env []string
		for _, variable := range c.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		return p.shell(t, c.Command, append(env, "EVIDENCE="+p.dir, "RUN=7", "BASE_URL="+unusedBase, "SIGNING_KEY="+p.key, fmt.Sprint("JOB_COMPLETION_INDEX=", index))...)
	}
	shards := readYAML[job](t, "examples/ci/kubernetes-shards.yml")
	for index := range shards.Spec.Completions {
		run(shards, index).wantExit(t, 0)
	}
	p.wantGate(t, "7/shards", "7/results.xml", func() result { return run(readYAML[job](t, "examples/ci/kubernetes-merge.yml"), 0) })
}
