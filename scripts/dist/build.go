package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const command = "./cmd/browserproof"

// A platform has Go's names for a system and a processor. Debian's names for these processors are the same.
type platform struct{ os, arch string }

var host = platform{runtime.GOOS, runtime.GOARCH}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) binaryName() string {
	if p.os == "windows" {
		return "browserproof.exe"
	}
	return "browserproof"
}

func parsePlatforms(list string) (platforms []platform, err error) {
	for name := range strings.FieldsSeq(list) {
		system, arch, _ := strings.Cut(name, "/")
		if nodeSystems[system] == "" || nodeProcessors[arch] == "" {
			return nil, fmt.Errorf("%q is not a platform that we package\nwrite linux, darwin or windows, a slash, and amd64 or arm64", name)
		}
		if p := (platform{system, arch}); !slices.Contains(platforms, p) {
			platforms = append(platforms, p)
		}
	}
	if len(platforms) == 0 {
		return nil, fmt.Errorf("a list of platforms is empty\nname one, such as %s", host)
	}
	return platforms, nil
}

// goEnv overrides the builder's settings that would change the binary. Without
// cgo it needs no C library, so one build runs on every Linux.
func (p platform) goEnv() []string {
	return []string{
		"GOOS=" + p.os, "GOARCH=" + p.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFIPS140=off", "GOEXPERIMENT=",
		"GOWORK=off", "GOFLAGS=-mod=readonly -trimpath -buildvcs=false",
	}
}

// A build is the binary for one platform.
type build struct {
	path   string
	binary file
	// licences has our own licence and those of all that is linked in.
	licences tree
}

func (r *release) build(p platform) (*build, error) {
	log.Println("building for", p)
	path := filepath.Join(r.work, p.os+"-"+p.arch, p.binaryName())
	if _, err := output(p.goEnv(), "go", "build", "-ldflags=-s -w -X main.version="+r.version, "-o", path, command); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	licences, err := licencesFor(p)
	return &build{path, file{data, true}, licences}, err
}

// output runs a program with env added to our own, and returns its standard output.
func output(env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return out, nil
}
