// Package verifier writes the static page with which a reader checks a proof in a browser.
//
// The scripts in js repeat what package proof checks, except that they judge no
// observation again. The table in proof/tampering_test.go holds the two together.
package verifier

import (
	"crypto/sha256"
	"embed"
	"encoding/pem"
	"errors"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"browserproof/assert"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

//go:embed page.html page.css js
var assets embed.FS

// modules are the page's scripts, each after those that it needs while it loads.
var modules = []string{
	"settings", "bytes", "problems", "decode", "zipdirectory", "zipnames", "zipcontent", "zip", "keys", "bundle",
	"report", "score", "summary", "suite", "check", "words", "viewer", "main",
}

// A trustedKey is a public key in PKIX DER form.
type trustedKey struct {
	DER         []byte `json:"der"`
	Fingerprint string `json:"fingerprint"`
}

// Write writes a page that trusts the given public keys, each in PEM form. version names this release.
func Write(w io.Writer, keysPEM []string, version string) error {
	keys := []trustedKey{}
	for _, text := range keysPEM {
		block, _ := pem.Decode([]byte(text))
		if block == nil || block.Type != "PUBLIC KEY" {
			return errors.New("a trusted key is not a public key in PEM form")
		}
		keys = append(keys, trustedKey{block.Bytes, fmt.Sprintf("sha256:%x", sha256.Sum256(block.Bytes))})
	}
	page, err := template.ParseFS(assets, "page.html", "page.css")
	if err != nil {
		return err
	}
	return page.Execute(w, map[string]any{"Keys": keys, "Version": version, "Settings": settings(keys), "Script": script()})
}

// settings are what the scripts share with the program, so that neither has a copy. js/settings.js describes them.
func settings(keys []trustedKey) map[string]any {
	var codePage strings.Builder
	for b := range 256 {
		codePage.WriteRune(charmap.CodePage437.DecodeByte(byte(b)))
	}
	return map[string]any{
		"keys":        keys,
		"structs":     structsOf(schema.Report{}, schema.Summary{}),
		"codePage437": codePage.String(),
		"frameScript": source("frame"),
		"newest":      map[string]int{"report": schema.FormatVersion, "summary": schema.SummaryFormatVersion, "rules": assert.RulesVersion},
		"limits": map[string]int64{
			"zipBytes": limits.ZipBytes, "zipEntries": limits.ZipEntries, "zipListBytes": limits.ZipListBytes,
			"zipNameBytes": limits.ZipNameBytes, "zipExpansion": limits.ZipExpansion, "zipSmallBytes": limits.ZipSmallBytes,
			"fileBytes": limits.EvidenceFileBytes, "bundleBytes": limits.BundleBytes, "suiteProofs": limits.SuiteProofs,
		},
	}
}

// script joins the modules into one, since a page of one file can import nothing.
// So each import has to stand on one line, and no two modules may declare the same name.
func script() template.JS {
	var all strings.Builder
	for _, name := range modules {
		all.WriteString(source(name) + "\n")
	}
	return template.JS(regexp.MustCompile(`(?m)^import .*\n|^export `).ReplaceAllString(all.String(), ""))
}

func source(module string) string {
	text, err := assets.ReadFile("js/" + module + ".js")
	if err != nil {
		panic(err) // The files are built in.
	}
	return string(text)
}
