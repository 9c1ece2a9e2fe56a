package compose

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/schema/internal/address"
	"browserproof/schema/internal/read"
)

// pathsIn returns the texts of a spec, a step or an assertion that may name a file.
func pathsIn(owner *read.Node) (paths []*read.Node) {
	var gather func(n *read.Node)
	gather = func(n *read.Node) {
		keys := []string{"at", "baseline", "files"}
		// Elsewhere, a url is a part of an address or is for HTTP alone.
		if textOf(n, "action") == "navigate" || n.Get("action") == nil && n.Get("type") == nil {
			keys = append(keys, "url")
		}
		for _, key := range keys {
			for _, text := range n.Get(key).Items() {
				text.Key, paths = key, append(paths, text)
			}
		}
		for _, inner := range append(Steps(n), n.Get("assertions").Items()...) {
			if inner.Kind == read.Object {
				gather(inner)
			}
		}
	}
	gather(owner)
	return slices.DeleteFunc(paths, func(n *read.Node) bool { return n.Kind != read.String })
}

// rebase rewrites a path that starts from dir to start from the spec's folder.
// One that starts with a variable may be absolute, and stays as it is.
func (c *Composer) rebase(n *read.Node, dir string) {
	if dir == c.Spec.Dir || n.Text == "" || strings.HasPrefix(n.Text, "${") || filepath.IsAbs(n.Text) {
		return
	}
	if relative, err := filepath.Rel(c.Spec.Dir, dir); err == nil {
		dir = relative
	}
	dir = strings.ReplaceAll(filepath.ToSlash(dir), "${", "$${")
	if n.Key != "url" && n.Key != "at" {
		n.Text = path.Join(dir, filepath.ToSlash(n.Text))
		return
	}
	if text := strings.TrimSpace(n.Text); address.IsBesideSpec(text) {
		dir = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(dir)
		if n.Text = dir + "/" + strings.TrimPrefix(text, "./"); !address.IsBesideSpec(n.Text) {
			n.Text = "./" + n.Text
		}
	}
}
