package signing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
)

const (
	tokenVariable        = "SIGSTORE_ID_TOKEN"
	actionsURLVariable   = "ACTIONS_ID_TOKEN_REQUEST_URL"
	actionsTokenVariable = "ACTIONS_ID_TOKEN_REQUEST_TOKEN"
)

// tokenSource chooses where identity tokens come from. They last minutes, so
// the source is asked again for each signature. No error quotes a token.
func tokenSource(ref string) (func(context.Context) (string, error), error) {
	if ref == "" && os.Getenv(tokenVariable) != "" {
		ref = "env://" + tokenVariable
	}
	switch {
	case ref != "":
		_, err := readToken(ref)
		return func(context.Context) (string, error) { return readToken(ref) }, err
	case os.Getenv(actionsURLVariable) != "" && os.Getenv(actionsTokenVariable) != "":
		return actionsToken, nil
	}
	return nil, errors.New("--keyless has no identity token\non GitHub Actions give the job the permission \"id-token: write\"; elsewhere set " + tokenVariable + " or pass --identity-token")
}

func readToken(ref string) (string, error) {
	if regexp.MustCompile(`eyJ[\w-]+\.eyJ`).MatchString(ref) {
		return "", errors.New("--identity-token was given the token itself, which other processes can see\nname its file, or the variable that holds it as env://NAME")
	}
	if name, ok := strings.CutPrefix(ref, "env://"); ok {
		return checkToken(ref, os.Getenv(name))
	}
	file, err := os.Open(ref)
	if err != nil {
		return "", fmt.Errorf("cannot read the identity token: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limits.TrustFileBytes))
	if err != nil {
		return "", fmt.Errorf("cannot read the identity token: %w", err)
	}
	return checkToken(ref, string(text))
}

func checkToken(source, text string) (string, error) {
	token := strings.TrimSpace(text)
	if !regexp.MustCompile(`^[\w-]+\.[\w-]+\.[\w-]+$`).MatchString(token) {
		return "", fmt.Errorf("%s holds no identity token\nan OpenID Connect token is one line of three parts, with dots between them", source)
	}
	return token, nil
}

func actionsToken(ctx context.Context) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, os.Getenv(actionsURLVariable), nil)
	if err != nil {
		return "", fmt.Errorf("%s: %w", actionsURLVariable, err)
	}
	query := request.URL.Query()
	query.Set("audience", "sigstore")
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Authorization", "Bearer "+os.Getenv(actionsTokenVariable))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", fmt.Errorf("cannot ask GitHub Actions for an identity token: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("GitHub Actions answered %d when asked for an identity token\nthe job needs the permission \"id-token: write\"", response.StatusCode)
	}
	var answer struct{ Value string }
	if err := json.NewDecoder(io.LimitReader(response.Body, limits.TrustFileBytes)).Decode(&answer); err != nil {
		return "", fmt.Errorf("cannot read the identity token from GitHub Actions: %w", err)
	}
	return checkToken("the answer of GitHub Actions", answer.Value)
}
