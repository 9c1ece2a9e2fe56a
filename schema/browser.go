package schema

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema/internal/read"
)

// chosenBrowser returns the browser that outranks the spec's own, or "".
func (o LoadOptions) chosenBrowser() string {
	if o.Project == nil {
		return o.Browser
	}
	return cmp.Or(o.Browser, o.Project.options.Browser)
}

// chooseBrowser writes the browser of the options into a spec, so that the claim in the evidence
// names the browser that it was proved in. Of a matrix's browsers, only that one is left.
func (l *loader) chooseBrowser(root *read.Node) {
	chosen := l.options.chosenBrowser()
	if chosen == "" || root.Kind != read.Object {
		return
	}
	if !browsername.IsKnown(chosen) {
		l.List = append(l.List, Problem{Cause: read.Quote(chosen) + " is not a browser", Hint: "choose chromium or firefox"})
		return
	}
	if list := root.Get("matrix").Get("browser"); list != nil && list.Kind == read.List && len(list.Children) > 0 {
		for _, n := range list.Children {
			l.outrank(n, chosen)
		}
		list.Children = slices.CompactFunc(list.Children, func(a, b *read.Node) bool { return a.Text == b.Text })
	} else if n := root.Get("browser"); n != nil {
		l.outrank(n, chosen)
	} else if list == nil && chosen != browsername.Chromium {
		root.Children = append(root.Children, &read.Node{Kind: read.String, Key: "browser", IsMember: true, Line: root.Line, Text: chosen})
	}
}

// outrank replaces the name of a browser, or a variable for one. Anything else stays, to be refused.
func (l *loader) outrank(n *read.Node, chosen string) {
	if n.Kind != read.String || !browsername.IsKnown(n.Text) && !strings.Contains(n.Text, "${") {
		return
	}
	if browsername.IsKnown(n.Text) && n.Text != chosen {
		l.spec.Inputs.OutrankedBrowser = n.Text
	}
	n.Text = chosen
}

// baselineIn returns the name of a baseline in a browser. Two browsers never draw a page alike,
// so Firefox's home.png is home.firefox.png. No combination of a matrix has a dot in its part of a name.
func baselineIn(browser, name string) string {
	if browser != browsername.Firefox {
		return name
	}
	extension := filepath.Ext(name)
	return strings.TrimSuffix(name, extension) + "." + browser + extension
}
