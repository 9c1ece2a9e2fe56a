package secret

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// addressCredential finds, as its last group that matched, a credential in an address:
// a password or a lone token before the @, or a parameter whose name says so.
var addressCredential = sync.OnceValue(func() *regexp.Regexp {
	const value = `[^&#\s"'<>]`
	return regexp.MustCompile(`(?i)://[^/\s:@"]*:([^/\s"]+)@|://([^/\s:@"]{12,})@` +
		`|[?&#;](?:[\w.-]*(?:token|secret|password|passwd|api[_-]?key|signature|credential|session_?id)|pwd|pass|sig|jwt|auth)=(` + value + `+)` +
		`|[?&#](?:code|key|ticket)=(` + value + `{16,})`)
})

// credentials returns the places of the credentials in the addresses in text.
func credentials(text string) (places [][]int) {
	if !strings.ContainsAny(text, "@=") {
		return nil
	}
	for _, groups := range addressCredential().FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(groups); i += 2 {
			if groups[i] >= 0 && !strings.HasPrefix(text[groups[i]:], "${") {
				places = append(places, groups[i:i+2])
			}
		}
	}
	return places
}

// AddAddress adds the credentials in an address, so that the page's echoes of them are found too.
func (s *Set) AddAddress(address string) {
	for _, at := range credentials(address) {
		value := address[at[0]:at[1]]
		if decoded, err := url.PathUnescape(value); err == nil {
			value = decoded
		}
		if address[at[0]-1] == ':' || len(value) >= 8 {
			s.Add(value)
		}
	}
}

var credentialHeader = regexp.MustCompile(`(?i)authorization$|api-?key$|token$|secret$`)

// AddHeader adds the value of a request's header if it is a credential.
func (s *Set) AddHeader(name, value string) {
	if !credentialHeader.MatchString(name) {
		return
	}
	scheme, credential, found := strings.Cut(value, " ")
	if !found {
		credential = value
	}
	if len(credential) >= 8 {
		s.Add(credential)
	}
	if decoded, err := base64.StdEncoding.DecodeString(credential); err == nil && strings.EqualFold(scheme, "basic") {
		_, password, _ := strings.Cut(string(decoded), ":")
		s.Add(password)
	}
}
