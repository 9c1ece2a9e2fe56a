package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// These give Node.js's names for Go's. integrations/npm/binary.cjs looks for its binary by them.
var (
	nodeSystems    = map[string]string{"linux": "linux", "darwin": "darwin", "windows": "win32"}
	nodeProcessors = map[string]string{"amd64": "x64", "arm64": "arm64"}
)

var notShipped = regexp.MustCompile(`(^|/)(\.|node_modules/|tests?/|testdata/)|\.(test|spec)\.`)

// addNPM adds the npm package: integrations/npm, with the binaries of the platforms inside.
func (r *release) addNPM(packages tree, platforms []platform) error {
	content, err := readFiles("integrations/npm", "package.json", "**/*.{md,js,cjs,mjs,d.ts,d.cts,d.mts}")
	if err != nil {
		return err
	}
	maps.DeleteFunc(content, func(name string, _ file) bool { return notShipped.MatchString(name) })
	for name, f := range content {
		content[name] = file{f.data, strings.HasPrefix(name, "bin/")}
	}
	manifest, err := withVersion(content["package.json"].data, r.version)
	if err != nil {
		return fmt.Errorf("integrations/npm/package.json: %w", err)
	}
	content["package.json"], content["LICENSE"] = file{data: manifest}, r.builds[host].licences["LICENSE"]
	for _, p := range platforms {
		b := r.builds[p]
		content.add("native/"+nodeSystems[p.os]+"-"+nodeProcessors[p.arch], tree{p.binaryName(): b.binary, thirdPartyFile: b.licences[thirdPartyFile]})
	}
	data, err := tarGzipOf(tree{}.add("package", content), r.date)
	packages["browserproof-"+r.version+".tgz"] = file{data: data}
	return err
}

// withVersion leaves the other values as they are written, since the order of the keys in "exports" matters.
func withVersion(manifest []byte, version string) ([]byte, error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(manifest, &keys); err != nil {
		return nil, err
	}
	keys["version"] = fmt.Appendf(nil, "%q", version)
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(keys)
	return out.Bytes(), err
}
