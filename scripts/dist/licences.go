package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const thirdPartyFile = "THIRD-PARTY-LICENSES"

const thirdPartyHead = `The browserproof binary contains the Go modules below, unchanged. The source of
each is published under its module path, and "go mod download PATH@VERSION"
fetches it. These are the licences and notices that they ship with.
`

// A linkedPackage is one of go list's records.
type linkedPackage struct {
	Dir string
	// Module is nil in the standard library.
	Module *module
}

type module struct {
	Path, Version, Dir string
	Main               bool
}

// licencesFor returns our licence, and one file with those of the packages that a platform's binary is linked from.
func licencesFor(p platform) (tree, error) {
	listed, err := output(p.goEnv(), "go", "list", "-deps", "-json=Dir,Module", command)
	if err != nil {
		return nil, err
	}
	settings, err := output(nil, "go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(strings.TrimSpace(string(settings)), "\n")
	// Debian's Go keeps its licence elsewhere, but every Go has the same text for the modules that it vendors.
	standard := &module{Path: "Go's standard library", Version: goVersion, Dir: filepath.Join(goRoot, "src/vendor/golang.org/x/net")}
	packages := []linkedPackage{{standard.Dir, standard}}
	for records := json.NewDecoder(bytes.NewReader(listed)); records.More(); {
		var linked linkedPackage
		if err := records.Decode(&linked); err != nil {
			return nil, err
		}
		if linked.Module != nil && !linked.Module.Main {
			packages = append(packages, linked)
		}
	}
	notices, err := noticesOf(packages)
	if err != nil {
		return nil, err
	}
	own, err := os.ReadFile("LICENSE")
	return tree{"LICENSE": {data: own}, thirdPartyFile: {data: notices}}, err
}

var (
	licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|copyright)`)
)

// noticesOf joins the licences in each package's folder and in those above it
// within its module, since a package that was copied in keeps a licence of its own.
func noticesOf(packages []linkedPackage) ([]byte, error) {
	paths := map[string]string{} // by heading
	for _, linked := range packages {
		m, licensed := linked.Module, false
		for dir := linked.Dir; len(dir) >= len(m.Dir); dir = filepath.Dir(dir) {
			entries, err := os.ReadDir(dir)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				name := entry.Name()
				if entry.IsDir() || filepath.Ext(name) == ".go" || !licenceName.MatchString(name) && !noticeName.MatchString(name) {
					continue
				}
				path := filepath.Join(dir, name)
				paths[fmt.Sprintf("%s %s: %s", m.Path, m.Version, filepath.ToSlash(path[len(m.Dir)+1:]))] = path
				licensed = licensed || licenceName.MatchString(name)
			}
		}
		if !licensed {
			return nil, fmt.Errorf("%s %s has no licence file\nit cannot be shipped until we know its terms", m.Path, m.Version)
		}
	}
	notices := []byte(thirdPartyHead)
	for _, heading := range slices.Sorted(maps.Keys(paths)) {
		text, err := os.ReadFile(paths[heading])
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 78), heading, bytes.TrimRight(text, "\r\n"))
	}
	return notices, nil
}
