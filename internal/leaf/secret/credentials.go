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
	// The pattern is slow on a long text, so it only gets the words that have one of its signs.
	const space = " \t\n\f\r"
	for done := 0; ; {
		sign := strings.IndexAny(text[done:], "@=")
		if sign < 0 {
			return places
		}
		start := done + strings.LastIndexAny(text[done:done+sign], space) + 1
		done = len(text)
		if length := strings.IndexAny(text[start:], space); length >= 0 {
			done = start + length
		}
		if !strings.ContainsAny(text[start:done], "/?&#;") {
			continue
		}
		for _, groups := range addressCredential().FindAllStringSubmatchIndex(text[start:done], -1) {
			for i := 2; i < len(groups); i += 2 {
				if groups[i] >= 0 && !strings.HasPrefix(text[start+groups[i]:], "${") {
					places = append(places, []int{start + groups[i], start + groups[i+1]})
				}
			}
		}
	}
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

var (
	credentialKey = regexp.MustCompile(`(?i)(token|secret|password|api[_-]?key|jwt|credentials?)$`)
	webToken      = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`)
)

// AddStored adds an entry of web storage if its key names a credential, and any JSON Web Token in it.
func (s *Set) AddStored(key, value string) {
	if credentialKey.MatchString(key) {
		s.AddLikely(value)
	}
	s.Add(webToken.FindAllString(value, -1)...)
}
