package draft

import (
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"browserproof/schema"
)

//go:embed project.yaml
var projectTemplate string

// exampleBaseURL is the base address that the template has.
const exampleBaseURL = "http://localhost:3000"

// WriteProject saves a first project file as path. baseURL may be "". It never overwrites a file.
func WriteProject(path, baseURL string) error {
	dir, text := filepath.Dir(path), projectTemplate
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".yaml" && ext != ".yml" {
		return fmt.Errorf("the project file is written in YAML, for the sake of its comments\nname a file that ends in .yaml, and not %s", path)
	}
	if err := CheckNewFile(path); err != nil {
		return err
	}
	// A second project file in one folder would hide the first, or be hidden by it.
	found, _ := schema.FindProject(dir)
	if found != "" && sameFolder(filepath.Dir(found), dir) && strings.HasPrefix(filepath.Base(path), "browserproof.y") {
		return fmt.Errorf("%s already exists\na folder has one project file; init never overwrites one", found)
	}
	if baseURL = strings.TrimSpace(baseURL); baseURL != "" {
		if !isBaseURL(baseURL) {
			return fmt.Errorf("that is not a base address\ngive a scheme and a host, and no password or query, as in %s", exampleBaseURL)
		}
		text = strings.Replace(text, "baseUrl: "+exampleBaseURL, "baseUrl: "+strconv.Quote(literal(baseURL)), 1)
	}
	return WriteNewFile(path, []byte(text))
}

func isBaseURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && !strings.ContainsAny(text, "?#")
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
