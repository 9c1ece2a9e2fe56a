package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"browserproof/internal/app/signing"
	"browserproof/proof"
)

const sampleToken = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJjaSJ9.c2ln"

func isolateSigning(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	for _, name := range append(signing.Options{}.SecretVariables(), "CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION") {
		t.Setenv(name, "")
	}
}

// resolveSigning returns what a command that both verifies and signs says of its flags. It signs nothing.
func resolveSigning(t *testing.T, args string) (*signing.Options, string) {
	var sign signing.Options
	var trust signing.Trust
	var said strings.Builder
	cmd := &cobra.Command{}
	cmd.SetErr(&said)
	registerSigning(cmd, &sign)
	registerTrust(cmd, &trust)
	if err := cmd.ParseFlags(strings.Fields(args)); err != nil {
		t.Fatal(err)
	}
	_, err := loadTrust(cmd, trust)
	if err == nil {
		_, err = loadSigner(cmd, sign)
	}
	if err != nil {
		return &sign, "refused: " + err.Error()
	}
	return &sign, said.String()
}

func TestSigningFlagsRefuseAndAnnounce(t *testing.T) {
	isolateSigning(t)
	t.Setenv("TOKEN", sampleToken+"\n")
	if err := os.WriteFile("token", []byte("\ufeff"+sampleToken+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"--keyless":                                           "id-token: write",
		"--keyless --key k":                                   "contradict",
		"--keyless --no-sign":                                 "contradicts",
		"--key=":                                              "--key is empty",
		"--identity=":                                         "--identity is empty",
		"--signing-config c":                                  "need --keyless",
		"--timestamp-url tsa.test":                            "not an http or https URL",
		"--key env://ABSENT":                                  "ABSENT is unset or empty",
		"--trusted-root token":                                "not a trusted-root file",
		"--keyless --identity-token env://ABSENT":             "holds no identity token",
		"--keyless --identity-token " + sampleToken:           "the token itself",
		"--keyless --identity-token token":                    "Sigstore's public logs, where an entry can never be removed",
		"--keyless --identity-token env://TOKEN":              "Sigstore's public logs",
		"--keyless --identity-token token --signing-config c": "give both",
	} {
		if _, said := resolveSigning(t, args); !strings.Contains(said, want) || strings.Contains(said, sampleToken) {
			t.Errorf("%s: got %q, want %q", args, said, want)
		}
	}
	flags, _ := resolveSigning(t, "--key env://A --identity-token env://B")
	for _, name := range []string{"A", "B", "COSIGN_PASSWORD", "SIGSTORE_ID_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN"} {
		if !slices.Contains(flags.SecretVariables(), name) {
			t.Errorf("%s is not listed as secret", name)
		}
	}
}

func TestOnlyADefaultKeyInCIIsCalledThrowaway(t *testing.T) {
	isolateSigning(t)
	if _, err := proof.CreateKey("ci.pem", "ci.pub", ""); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		ci, args string
		warns    bool
	}{{"true", "", true}, {"true", "--key ci.pem", false}, {"true", "--no-sign", false}, {"false", "", false}, {"", "", false}} {
		t.Setenv("CI", c.ci)
		if _, said := resolveSigning(t, c.args); strings.Contains(said, "nobody will be able to verify") != c.warns || !c.warns && said != "" {
			t.Errorf("%+v: said %q", c, said)
		}
	}
}

func TestKeyShowsPublicKeysAndReplacesNothing(t *testing.T) {
	isolateSigning(t)
	key := func(args, want string) string {
		t.Helper()
		var said strings.Builder
		cmd := rootCommand()
		cmd.SetOut(&said)
		cmd.SetErr(&said)
		cmd.SetArgs(strings.Fields("key " + args))
		if err := cmd.Execute(); err != nil {
			said.WriteString(err.Error())
		}
		if !strings.Contains(said.String(), want) || strings.Contains(said.String(), "PRIVATE") {
			t.Errorf("key %s: got %q, want %q", args, said.String(), want)
		}
		return said.String()
	}
	key("", key("", "BEGIN PUBLIC KEY"))
	key("--new ci.pem --encrypt", "no password")
	t.Setenv(signing.PasswordVariable, "right")
	key("--new ci.pem --encrypt", "made ci.pem")
	key("--new ci.pem", "ci.pem already exists")
	key("--new ci.key", "ci.pub already exists")
	key("--key ci.key", "cannot read the key")
	key("--new other.pub", "file for the private key")
	public, _ := os.ReadFile("ci.pub")
	private, _ := os.ReadFile("ci.pem")
	t.Setenv("KEY", string(private))
	key("--key env://KEY", string(public)+"fingerprint: sha256:")
	t.Setenv(signing.PasswordVariable, "right\n")
	key("--key ci.pem", "ends with a space or a line break")
	t.Setenv(signing.PasswordVariable, "")
	key("--key ci.pem", "no password is set")
	t.Setenv("COSIGN_PASSWORD", "right")
	key("--key ci.pem", "BEGIN PUBLIC KEY")
}
