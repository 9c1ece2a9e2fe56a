package schema

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"browserproof/schema/internal/address"
	"browserproof/schema/internal/read"
)

// startAddress works out the spec's url.
func (l *loader) startAddress(root *read.Node) string {
	n := root.Get("url")
	// A spec outranks its project, so the project's base address only completes a path.
	if p := l.options.Project; p != nil && l.options.BaseURL == "" && (p.baseIsGiven || address.IsPath(strings.TrimSpace(root.TextOf("url")))) {
		l.options.BaseURL = p.BaseURL
	}
	base, hasBase := address.ParseWeb(l.options.BaseURL)
	if l.options.BaseURL != "" && l.report == nil && (!hasBase || strings.ContainsAny(base.Rest, "?#")) {
		l.List = append(l.List, Problem{Cause: "the base address needs a scheme (http:// or https://) and a host, and takes no query or fragment", Hint: "write it as in --base-url http://localhost:3000"})
		return ""
	}
	if n == nil {
		if !l.options.URLOptional {
			l.Fail(root, `the spec needs "url"`, "give the page to open: https://…, /path with --base-url, or ./page.html")
		}
		return ""
	}
	text := strings.TrimSpace(n.Expanded)
	web, isWeb := address.ParseWeb(text)
	switch {
	case n.Faulty:
		return ""
	case hasBase && isWeb:
		l.replacedOrigin, l.spec.Inputs.BaseURL = web.Origin(), l.options.BaseURL
	case hasBase && address.IsPath(text):
		l.spec.Inputs.BaseURL = l.options.BaseURL
		return strings.TrimRight(base.String(), "/") + text
	case l.options.Portable:
	case l.report != nil && !isWeb:
		return l.recordedAddress(text)
	case address.IsPath(text):
		l.Fail(n, "the url "+read.Quote(n.Text)+" is a path, and there is no base address", "pass --base-url, set baseUrl in the project file, or write ./ before the name of a file beside the spec")
	}
	return l.resolveAddress(n)
}

// resolveAddress applies the base address, and turns a file beside the spec into a
// file:// address. A /path stays as it is, since the page's origin is known only in
// the run.
func (l *loader) resolveAddress(n *read.Node) string {
	text := strings.TrimSpace(n.Expanded)
	web, isWeb := address.ParseWeb(text)
	switch {
	case isWeb && web.Origin() == l.replacedOrigin:
		base, _ := address.ParseWeb(l.options.BaseURL)
		return address.Web{Scheme: base.Scheme, User: cmp.Or(base.User, web.User), Host: base.Host, Rest: web.Rest}.String()
	case isWeb:
		return web.String()
	case l.options.Confine != "" && !address.IsPath(text):
		l.Fail(n, read.Quote(n.Key)+" is not an http:// or https:// address", "no other kind is opened here")
	case address.IsBesideSpec(text):
		return l.fileAddress(n, text)
	case strings.HasPrefix(strings.ToLower(text), "file://"):
		return "file" + text[len("file"):]
	case !address.IsPath(text) && l.report == nil:
		l.refuseAddress(n, text)
	}
	return text
}

// refuseAddress reports an address that cannot be opened. It does not quote the
// address, which may hold a password.
func (l *loader) refuseAddress(n *read.Node, text string) {
	scheme, rest, hasColon := strings.Cut(strings.ToLower(text), ":")
	isPort := rest != "" && '0' <= rest[0] && rest[0] <= '9'
	switch {
	case hasColon && (scheme == "http" || scheme == "https" || scheme == "file"):
		l.Fail(n, read.Quote(n.Key)+" is not a valid address", "check the // after the scheme, the host and the port")
	case hasColon && len(scheme) > 1 && !isPort && !strings.ContainsAny(scheme, "./[?#"):
		l.Fail(n, read.Quote(n.Key)+" has a scheme that cannot be opened", "only http://, https:// and file:// can")
	default:
		l.Fail(n, read.Quote(n.Key)+" is an address without a scheme", "start it with http:// or https://, with / for a path, or with ./ for a file beside the spec")
	}
}

func (l *loader) fileAddress(n *read.Node, text string) string {
	end := strings.IndexAny(text+"?", "?#")
	file := filepath.ToSlash(l.localFile(n, address.FilePath(text[:end])))
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	return u.String() + text[end:]
}
