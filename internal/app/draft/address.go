package draft

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"browserproof/schema"
)

// An Address is a page's address as a spec states it, with variables in place of its secrets.
// The zero Address gives a spec with no url.
type Address struct {
	written string
	// values are the secrets that were taken out, and notes name their variables.
	values, notes []string
}

var (
	userPassword    = regexp.MustCompile(`^(\w+://(?:[^/?#:]*:)?)([^/?#]+)(@)`)
	secretParameter = regexp.MustCompile(`(?i)([?&#](?:[\w.-]*(?:token|secret|passw(?:or)?d|key|signature|credential)|pass|pwd|auth|sig|code|jwt|session(?:_?id)?)=)([^&#]+)()`)
)

// locate reads a web address or a file's path, for a spec that is to be saved as specFile.
// It also returns the default settings, with the address to open.
func locate(typed, specFile string, project *schema.Project) (Address, *schema.Spec, error) {
	typed = strings.TrimSpace(typed)
	if !strings.Contains(typed, "://") && project == nil {
		var err error
		if typed, err = besideSpec(typed, specFile); err != nil {
			return Address{}, nil, err
		}
	}
	a := Address{written: literal(typed)}
	data, err := json.Marshal(Draft{URL: a.written, Assertions: []claim{{Type: "visible", Role: "main"}}})
	if err != nil {
		return a, nil, err
	}
	spec, err := schema.Parse(data, filepath.Join(filepath.Dir(specFile), "draft.json"), schema.LoadOptions{Project: project})
	if err != nil && project != nil {
		return a, nil, err
	}
	if err != nil {
		return a, nil, errors.New("that is not an address that can be opened\ngive http://, https:// or file://, with a valid host and port")
	}
	for _, value := range spec.Secrets {
		a.values = append(a.values, value)
	}
	a.hide(userPassword)
	a.hide(secretParameter)
	return a, spec, nil
}

// hide puts a variable in place of the second group of each match.
func (a *Address) hide(pattern *regexp.Regexp) {
	a.written = pattern.ReplaceAllStringFunc(a.written, func(match string) string {
		parts := pattern.FindStringSubmatch(match)
		name := fmt.Sprintf("URL_SECRET_%d", len(a.notes)+1)
		decoded, _ := url.QueryUnescape(parts[2])
		a.values = append(a.values, parts[2], decoded)
		a.notes = append(a.notes, fmt.Sprintf("a secret in the address is written as ${secret:%s}; set that variable to run the draft", name))
		return parts[1] + "${secret:" + name + "}" + parts[3]
	})
}

// ReplaceSecrets returns an address with what replace gives in place of each password or token in it.
func ReplaceSecrets(address string, replace func(secret string) string) string {
	for _, pattern := range []*regexp.Regexp{userPassword, secretParameter} {
		address = pattern.ReplaceAllStringFunc(address, func(match string) string {
			parts := pattern.FindStringSubmatch(match)
			return parts[1] + replace(parts[2]) + parts[3]
		})
	}
	return address
}

// Locate returns a web address or a file's path as the url of a spec that is to be saved as specFile.
func Locate(typed, specFile string, project *schema.Project) (string, error) {
	if _, _, err := locate(typed, specFile, project); err != nil {
		return "", err
	}
	if typed = strings.TrimSpace(typed); strings.Contains(typed, "://") || project != nil {
		return typed, nil
	}
	return besideSpec(typed, specFile)
}

// IsOnSite reports whether what was typed is an address of the project's site: a /path that is no file, or one with its origin.
func IsOnSite(typed string, project *schema.Project) bool {
	if typed = strings.TrimSpace(typed); project == nil || project.BaseURL == "" {
		return false
	}
	if strings.HasPrefix(typed, "/") {
		info, err := os.Stat(typed)
		return err != nil || info.IsDir()
	}
	u, err := url.Parse(typed)
	return err == nil && schema.Access{Origin: project.BaseURL}.IsSite(u)
}

// besideSpec returns the relative address of a local file.
func besideSpec(path, specFile string) (string, error) {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", errors.New("that is neither a file nor an address with a scheme\nstart an address with http:// or https://, as in http://localhost:3000")
	}
	page, errPage := filepath.Abs(path)
	dir, errDir := filepath.Abs(filepath.Dir(specFile))
	relative, err := filepath.Rel(dir, page)
	if err := errors.Join(errPage, errDir, err); err != nil {
		return "", err
	}
	address := (&url.URL{Path: filepath.ToSlash(relative)}).EscapedPath()
	if !strings.HasPrefix(address, "../") {
		address = "./" + address
	}
	return address, nil
}

// redact returns err without the address's secrets.
func (a *Address) redact(err error) error {
	message := err.Error()
	for _, value := range a.values {
		if value != "" {
			message = strings.ReplaceAll(message, value, "[secret]")
		}
	}
	return errors.New(message)
}
