package schema

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/schema/internal/address"
	"browserproof/schema/internal/compose"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
	"browserproof/schema/internal/variables"
)

const defaultServerTimeoutMs = 60_000

// A Project is a loaded project file, with one environment chosen.
type Project struct {
	// File is the path that the project was read from, and Dir its absolute folder.
	File, Dir string
	// Specs are the files and folders of its specs, as paths that the working folder can use.
	Specs []string
	// Environment is the one that was chosen, or "". Environments are all that the file has.
	Environment  string
	Environments []string
	// BaseURL is that of the [LoadOptions], or else the file's.
	BaseURL string
	// Server is nil if the project starts none.
	Server *Server
	Access Access
	// Secrets are the values in BaseURL, Server and Access that no output may show, by name.
	Secrets map[string]string

	options LoadOptions
	// baseIsGiven is true if BaseURL is that of the options, which outranks a spec's own origin.
	baseIsGiven bool
	// defaults and sessions are as written. Their variables are filled in for the specs that need them.
	defaults, sessions *read.Node
	secretNames        []string
}

// A Server is the command that serves a project's site.
type Server struct {
	// Command is for the system's shell.
	Command string
	// URL is absolute. The server is ready once it answers.
	URL       string
	TimeoutMs int
	// Env is added to the command's environment.
	Env map[string]string
	// Dir is the absolute folder to run the command in.
	Dir string
	// Line is that of the key "server" in the project file.
	Line int
}

// LoadProject reads a project file. environment may be "". Of the options, it uses BaseURL,
// Env, OnRead and Portable; a portable project has no server and no access. The variables
// of sessions, defaults and other environments need not be set. Any error is a [*SpecError].
func LoadProject(path, environment string, o LoadOptions) (*Project, error) {
	full, err := filepath.Abs(path)
	var data []byte
	if err == nil {
		data, err = o.readPart(full)
	}
	if err != nil {
		return nil, &SpecError{[]Problem{{File: path, Cause: "cannot read the project file: " + fileCause(err)}}}
	}
	root, problem := read.ParseAs("the project file", data, path)
	if problem != nil {
		return nil, &SpecError{[]Problem{*problem}}
	}
	// A key whose entries are all commented out is as good as absent.
	root.Children = slices.DeleteFunc(root.Children, func(n *read.Node) bool { return n.Kind == read.Null && slices.Contains(projectKeys, n.Key) })
	p := &Project{File: path, Dir: filepath.Dir(full), Environment: environment, secretNames: secretNamesIn(root)}
	l := projectLoader{newLoader(path, p.Dir, o), p}
	p.options = l.options
	if l.checkShape(root); len(l.List) == 0 {
		root = l.choose(root)
	}
	if len(l.List) == 0 {
		l.build(root)
	}
	if err := l.refusal(); err != nil {
		return nil, err
	}
	return p, nil
}

// WithoutDefaults returns a copy of p whose defaults lack some keys.
func (p *Project) WithoutDefaults(keys ...string) *Project {
	own := *p
	if p.defaults != nil {
		own.defaults = p.defaults.Clone()
		for _, key := range keys {
			own.defaults.Remove(key)
		}
	}
	return &own
}

func (p *Project) source() compose.File {
	return compose.File{Name: p.File, Dir: p.Dir, IsProjects: true}
}

// A projectLoader turns the tree of a project file into a project.
type projectLoader struct {
	*loader
	project *Project
}

// checkShape checks the whole file, with the parts that this run does not use.
func (l projectLoader) checkShape(root *read.Node) {
	root = root.Clone()
	for _, environment := range root.Get("environments").Members() {
		if environment.Kind == read.Null {
			environment.Kind = read.Object
		}
		for _, section := range environment.Members() {
			for _, n := range slices.Clone(section.Members()) {
				if n.IsOff() && root.Get(section.Key).Get(n.Key) != nil {
					section.Remove(n.Key)
				}
			}
		}
		environment.Children = slices.DeleteFunc(environment.Children, func(n *read.Node) bool { return n.IsOff() && slices.Contains(projectKeys, n.Key) })
	}
	projectSchema().CheckShape(root, l.Problems)
}

// choose returns the file's top level, with the keys of the chosen environment over it.
func (l projectLoader) choose(root *read.Node) *read.Node {
	p, all := l.project, root.Get("environments")
	p.Environments = keysOf(all)
	root.Remove("environments")
	if p.Environment == "" {
		return root
	}
	chosen := all.Get(p.Environment)
	if chosen == nil {
		hint := `the file has no "environments"`
		if len(p.Environments) > 0 {
			hint = validate.Suggest(p.Environment, p.Environments)
		}
		l.Fail(cmp.Or(all, &read.Node{}), "there is no environment "+read.Quote(p.Environment), hint)
		return nil
	}
	for i, section := range chosen.Members() {
		if section.Key == "defaults" && section.Kind == read.Object {
			chosen.Children[i] = compose.OverrideSettings(root.Get(section.Key), section)
		} else if section.Kind == read.Object {
			chosen.Children[i] = compose.Override(root.Get(section.Key), section)
		}
	}
	merged := compose.Override(root, chosen)
	merged.Key, merged.Noun = "", root.Noun
	merged.Children = slices.DeleteFunc(merged.Children, (*read.Node).IsOff)
	return merged
}

func keysOf(object *read.Node) (keys []string) {
	for _, n := range object.Members() {
		keys = append(keys, n.Key)
	}
	return keys
}

func (l projectLoader) build(root *read.Node) {
	p := l.project
	p.defaults, p.sessions = root.Get("defaults"), root.Get("sessions")
	root.Remove("defaults")
	root.Remove("sessions")
	if p.baseIsGiven = l.options.BaseURL != ""; p.baseIsGiven {
		root.Remove("baseUrl")
	}
	vars := &variables.Expander{Problems: l.Problems, Lookup: l.options.Env}
	if l.options.Portable {
		root.Remove("server")
		root.Remove("access")
		l.forgiveUnset(root)
	}
	projectSchema().Check(root, l.Problems, func(n *read.Node) {
		for _, v := range compose.Variables(n.Text) {
			if v.Kind != "env" && v.Kind != "secret" {
				l.FailOnce(n, fmt.Sprintf("${%s:%s} cannot stand in %s", v.Kind, v.Name, read.Quote(n.Key)), "only ${env:NAME} and ${secret:NAME} have a value before a proof begins")
			}
		}
		vars.Expand(n)
	})
	p.Secrets = map[string]string{}
	maps.Copy(p.Secrets, vars.Secrets)
	if len(l.List) > 0 {
		return
	}
	p.BaseURL = cmp.Or(l.options.BaseURL, l.baseURL(root.Get("baseUrl")))
	for _, n := range root.Get("specs").Items() {
		p.Specs = append(p.Specs, pathFrom(filepath.Dir(p.File), n.Expanded))
	}
	if p.Specs == nil {
		p.Specs = []string{filepath.Dir(p.File)}
	}
	p.Server = l.server(root.Get("server"))
	l.access(root.Get("access"))
}

// pathFrom returns a path of the project file, as one from dir. It may have either kind of slash.
func pathFrom(dir, path string) string {
	if path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (l projectLoader) baseURL(n *read.Node) string {
	if n == nil || n.Silenced || n.Secret && l.options.Portable {
		return ""
	}
	text := strings.TrimSpace(n.Expanded)
	if base, ok := address.ParseWeb(text); !ok || strings.ContainsAny(base.Rest, "?#") {
		l.Fail(n, `"baseUrl" needs a scheme (http:// or https://) and a host, and takes no query or fragment`, "write it as in http://localhost:3000")
	}
	return text
}

func (l projectLoader) server(n *read.Node) *Server {
	if n == nil {
		return nil
	}
	s := &Server{Command: n.TextOf("command"), URL: l.serverURL(n), TimeoutMs: defaultServerTimeoutMs, Dir: pathFrom(l.project.Dir, n.TextOf("cwd")), Line: n.Line}
	if read.IsBlank(s.Command) {
		l.Fail(n, `"server" needs "command"`, "give the command that serves the site, such as npm start")
	}
	if info, err := os.Stat(s.Dir); err != nil || !info.IsDir() {
		l.Fail(cmp.Or(n.Get("cwd"), n), `the server's "cwd" is not a folder`, "a relative path starts from "+l.project.Dir)
	}
	for key, field := range map[string]any{"timeoutMs": &s.TimeoutMs, "env": &s.Env} {
		if value := n.Get(key); value != nil {
			l.decode(value, value.Value(), field)
		}
	}
	return s
}

func (l projectLoader) serverURL(server *read.Node) string {
	text, base := strings.TrimSpace(server.TextOf("url")), l.project.BaseURL
	n := cmp.Or(server.Get("url"), server)
	switch _, isWeb := address.ParseWeb(text); {
	case isWeb:
		return text
	case text != "" && !address.IsPath(text):
		l.Fail(n, `the server's "url" is neither an http:// or https:// address nor a /path`, "write it as in /healthz or http://localhost:3000")
	case base == "":
		l.Fail(n, `the server needs an absolute "url", since there is no "baseUrl"`, "add one of them, as in http://localhost:3000")
	case text == "":
		return base
	}
	return strings.TrimRight(base, "/") + text
}
