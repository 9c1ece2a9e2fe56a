package schema

import (
	"cmp"
	"maps"
	"slices"

	"browserproof/schema/internal/compose"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

// specOnlyDefaults are the defaults that say what a spec does or is, and so do not apply to a sign-in.
// That is done in the browser of the spec that needs it.
var specOnlyDefaults = []string{"name", "description", "tags", "story", "skip", "session", "browser", "matrix", "setup", "steps", "assertions", "teardown"}

// SessionNames returns the names of the project's sessions, in the file's order.
func (p *Project) SessionNames() []string { return keysOf(p.sessions) }

// SecretNames returns the variables that the project file reads as secrets or as seeds of one-time
// codes, in any session or environment, and those that the flows of its sessions and defaults do.
func (p *Project) SecretNames() []string {
	names := slices.Clone(p.secretNames)
	for _, n := range append([]*read.Node{p.defaults}, p.sessions.Members()...) {
		if n != nil {
			n = n.Clone()
			newLoader(p.File, p.Dir, p.options).composer(p.source()).UseFlows(n)
			names = append(names, secretNamesIn(n)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func secretNamesIn(root *read.Node) (names []string) {
	root.Walk(func(n *read.Node) {
		for _, v := range compose.Variables(n.Text) {
			if v.Kind == "secret" || v.Kind == "totp" {
				names = append(names, v.Name)
			}
		}
	})
	return names
}

// CheckSessions loads every session, whether or not a spec names it. Any error is a [*SpecError].
func (p *Project) CheckSessions() error {
	all := newLoader(p.File, p.Dir, p.options)
	for _, n := range p.sessions.Members() {
		all.List = append(all.List, p.loadSession(n, p.options).List...)
	}
	return all.refusal()
}

// loadSession builds the spec that signs in. It is the project's own, so it reads the project's
// variables and is not confined, whoever wrote the spec that needs it.
func (p *Project) loadSession(n *read.Node, forSpec LoadOptions) *loader {
	l := newLoader(p.File, p.Dir, LoadOptions{BaseURL: forSpec.BaseURL, Env: p.options.Env, OnRead: forSpec.OnRead, Project: p})
	c := l.composer(p.source())
	root := c.AddDefaults(n.Clone(), p.defaults, p.source(), specOnlyDefaults...)
	root.Key, root.Noun = "", "the session "+read.Quote(n.Key)
	if l.useFlows(c, root); len(l.List) == 0 {
		l.fill(root, specSchema().WithNoneRequired())
		l.takeAccess(p)
	}
	for _, name := range sessionsNamed(root) {
		l.Fail(name, "a session cannot switch to another while it signs in", "")
	}
	l.spec.Name = cmp.Or(l.spec.Name, n.Key)
	l.List = l.Sorted()
	return l
}

// sessionsNamed returns the texts in which a spec names a session.
func sessionsNamed(root *read.Node) (names []*read.Node) {
	for _, owner := range append(compose.Steps(root), root) {
		if n := owner.Get("session"); n != nil && !n.HasFault() {
			names = append(names, n)
		}
	}
	return names
}

// joinProject gives a built spec what it needs from its project to be run: access and sessions.
func (l *loader) joinProject(root *read.Node) {
	if l.options.Portable {
		return
	}
	p := l.options.Project
	if p != nil {
		l.takeAccess(p)
	}
	for _, n := range sessionsNamed(root) {
		switch name := n.Expanded; {
		case p == nil:
			l.Fail(n, "the session "+read.Quote(n.Text)+" needs a project file, and there is none", `define it under "sessions" in browserproof.yaml, in this folder or one above, or name that file with --config`)
		case len(p.sessions.Members()) == 0:
			l.Fail(n, "there is no session "+read.Quote(n.Text), `define it under "sessions" in `+p.File)
		case p.sessions.Get(name) == nil:
			l.Fail(n, "there is no session "+read.Quote(n.Text)+" in "+p.File, validate.Suggest(name, p.SessionNames()))
		case l.spec.Skip == "" && l.spec.Sessions[name] == nil:
			l.addSession(p, name)
		}
	}
}

func (l *loader) addSession(p *Project, name string) {
	session := p.loadSession(p.sessions.Get(name), LoadOptions{BaseURL: l.givenBaseURL, OnRead: l.options.OnRead})
	l.List = append(l.List, session.List...)
	if l.spec.Sessions == nil {
		l.spec.Sessions = map[string]*Spec{}
	}
	l.spec.Sessions[name] = session.spec
	l.addSecrets(session.spec.Secrets)
}

func (l *loader) takeAccess(p *Project) {
	s := l.spec
	s.Inputs.Environment, s.Access = p.Environment, p.Access
	s.Access.Origin = cmp.Or(originOf(l.givenBaseURL), p.Access.Origin)
	// With no base address, the site is the spec's. One that an agent typed may not choose where credentials go.
	if s.Access.Origin == "" && s.File != "" {
		s.Access.Origin = originOf(s.URL)
	}
	l.addSecrets(p.Secrets)
}

func (l *loader) addSecrets(secrets map[string]string) {
	if l.spec.Secrets == nil && len(secrets) > 0 {
		l.spec.Secrets = map[string]string{}
	}
	maps.Copy(l.spec.Secrets, secrets)
}
