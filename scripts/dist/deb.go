package main

import (
	"crypto/md5"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// control only recommends Node.js, since many have theirs from elsewhere than
// apt. It recommends what setup --with-deps would install on Debian too.
const control = `Package: browserproof
Version: %s
Architecture: %s
Maintainer: The browserproof authors
Installed-Size: %d
Recommends: ca-certificates, nodejs (>= 20), chromium-headless-shell, chromium-sandbox, fonts-liberation, fonts-dejavu-core, fonts-noto-color-emoji, fonts-wqy-zenhei
Suggests: npm
Section: devel
Priority: optional
Description: check what a browser shows, and leave signed evidence
 browserproof checks a browser's final state against a spec, as a person would
 see it, and leaves signed evidence that can be verified offline.
 .
 It needs Node.js 20 or later. After installing, run "browserproof setup".
`

// addDeb adds a Debian package. It has no maintainer scripts, so installing it runs nothing.
func (r *release) addDeb(packages tree, p platform) error {
	b := r.builds[p]
	content := tree{
		"usr/bin/browserproof":                                  b.binary,
		"usr/share/bash-completion/completions/browserproof":    r.completions[completionNames["bash"]],
		"usr/share/zsh/vendor-completions/_browserproof":        r.completions[completionNames["zsh"]],
		"usr/share/fish/vendor_completions.d/browserproof.fish": r.completions[completionNames["fish"]],
		// Slim images drop the rest of this folder, and keep this one file.
		"usr/share/doc/browserproof/copyright": {data: slices.Concat(b.licences["LICENSE"].data, []byte("\n"), b.licences[thirdPartyFile].data)},
	}.add("usr/share/doc/browserproof", r.docs)
	for name, page := range r.manuals {
		content["usr/share/man/man1/"+name+".gz"] = file{data: gzipOf(page.data)}
	}
	// dpkg --verify compares the installed files with md5sums.
	var sums []byte
	var kibibytes int
	for _, name := range content.names() {
		sums = fmt.Appendf(sums, "%x  %s\n", md5.Sum(content[name].data), name)
		kibibytes += (len(content[name].data) + 1023) / 1024
	}
	// To Debian, 1.0.0~rc.1 comes before 1.0.0, and 1.0.0-rc.1 after it.
	version := strings.Replace(r.version, "-", "~", 1)
	content["DEBIAN/md5sums"] = file{data: sums}
	content["DEBIAN/control"] = file{data: fmt.Appendf(nil, control, version, p.arch, kibibytes)}

	name := fmt.Sprintf("browserproof_%s_%s.deb", version, p.arch)
	data, err := r.dpkgDeb(content, name)
	packages[name] = file{data: data}
	return err
}

func (r *release) dpkgDeb(content tree, name string) ([]byte, error) {
	root, deb := name+".root", filepath.Join(r.work, name)
	if err := (tree{}).add(root, content).write(r.work); err != nil {
		return nil, err
	}
	// dpkg-deb lowers every file's time to this date.
	date := fmt.Sprint("SOURCE_DATE_EPOCH=", r.date.Unix())
	if _, err := output([]string{date}, "dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", filepath.Join(r.work, root), deb); err != nil {
		return nil, fmt.Errorf("%w\na .deb needs dpkg 1.19 or later; install it, or leave Linux out of PLATFORMS", err)
	}
	return os.ReadFile(deb)
}
