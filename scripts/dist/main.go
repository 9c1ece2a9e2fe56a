// Command dist builds the release packages. It runs in the checkout's root, as
// make dist does, and publishes nothing.
//
// The same source and Go release give the same bytes: no file records the
// builder's clock, user, umask or folders.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A release is one run of this command.
type release struct {
	version string
	// date is that of every file in every package.
	date time.Time
	// out receives the packages, and work is a temporary folder.
	out, work string
	builds    map[platform]*build
	// manuals, completions and docs are the same on every platform.
	manuals, completions, docs tree
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	out := flag.String("o", "dist", "the `folder` for the packages")
	version := flag.String("version", "", "the version, if not the one in the source")
	platforms := flag.String("platforms", host.String(), "the platforms that get an archive, and for Linux a .deb")
	npmPlatforms := flag.String("npm-platforms", host.String(), "the platforms whose binaries go into the npm package")
	flag.Parse()
	if err := run(*out, *version, *platforms, *npmPlatforms); err != nil {
		log.Fatal(err)
	}
}

// versionForm is the part of Semantic Versioning that is also a Debian version and a file name.
var versionForm = regexp.MustCompile(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z]+(\.[0-9A-Za-z]+)*)?$`)

func run(out, version, platformList, npmList string) error {
	if version != "" && !versionForm.MatchString(version) {
		return fmt.Errorf("%q is not a version that npm and Debian both take\nwrite it as 1.2.3 or 1.2.3-rc.1", version)
	}
	platforms, err := parsePlatforms(platformList)
	if err != nil {
		return err
	}
	npmPlatforms, err := parsePlatforms(npmList)
	if err != nil {
		return err
	}
	r := &release{version: version, out: out, builds: map[platform]*build{}}
	if r.date, err = sourceDate(); err != nil {
		return err
	}
	if r.work, err = os.MkdirTemp("", "browserproof-dist"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.work) }()
	for _, p := range slices.Concat([]platform{host}, platforms, npmPlatforms) {
		if r.builds[p] == nil {
			if r.builds[p], err = r.build(p); err != nil {
				return err
			}
		}
	}
	if err := r.describe(); err != nil {
		return err
	}
	return r.pack(platforms, npmPlatforms)
}

// sourceDate follows the convention of reproducible builds. Without it any fixed date will do that a zip can hold.
func sourceDate() (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC), nil
	}
	seconds, err := strconv.ParseUint(epoch, 10, 32)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q\ngive it the seconds since 1970", epoch)
	}
	return time.Unix(int64(seconds), 0).UTC(), nil
}

// describe collects what is the same on every platform, most of it from the binary that runs here.
func (r *release) describe() (err error) {
	binary := r.builds[host].path
	said, err := output(nil, binary, "--version")
	if err != nil {
		return err
	}
	r.version = strings.TrimSpace(strings.TrimPrefix(string(said), "browserproof version"))
	r.manuals, r.completions = tree{}, tree{}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		script, err := output(nil, binary, "completion", shell)
		if err != nil {
			return err
		}
		r.completions[completionNames[shell]] = file{data: script}
	}
	if r.docs, err = readFiles(".", "README.md", "docs/*.{md,png}", "examples/README.md", "examples/shop/*.{html,css,js,json,yaml}"); err != nil {
		return err
	}
	return r.addManuals(binary, nil, "check what a browser shows against a spec, and leave signed evidence")
}

// completionNames are the names under which each shell looks for a command's completions.
var completionNames = map[string]string{"bash": "browserproof.bash", "zsh": "_browserproof", "fish": "browserproof.fish", "powershell": "browserproof.ps1"}

// pack writes every package, and SHA256SUMS.
func (r *release) pack(platforms, npmPlatforms []platform) error {
	packages := tree{}
	for _, p := range platforms {
		if err := r.addArchive(packages, p); err != nil {
			return err
		}
		if p.os == "linux" {
			if err := r.addDeb(packages, p); err != nil {
				return err
			}
		}
	}
	if err := r.addNPM(packages, npmPlatforms); err != nil {
		return err
	}
	var sums []byte
	for _, name := range packages.names() {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packages[name].data), name)
	}
	packages["SHA256SUMS"] = file{data: sums}
	if err := packages.write(r.out); err != nil {
		return err
	}
	for _, name := range packages.names() {
		fmt.Println(filepath.Join(r.out, name))
	}
	return nil
}
