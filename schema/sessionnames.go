package schema

// SessionNames returns the names of the project's sessions, in the file's order.
func (p *Project) SessionNames() []string { return keysOf(p.sessions) }
