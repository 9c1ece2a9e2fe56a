package transcript

import (
	"maps"
	"strings"
	"testing"

	"browserproof/schema"
)

func fill(label, value, secret string) Entry {
	return Entry{Action: "fill", Target: schema.Target{Label: label}, Value: &value, Secret: secret}
}

func TestTextsComeBackAsTheyWere(t *testing.T) {
	for _, text := range []string{"007", "no", "a: b #c", `"\`, "${env:HOME} $${x}", "two\nlines\t", "“ü” 😀 \u2028\x7f", "<b>&", ""} {
		for _, file := range []string{"spec.json", "spec.YML"} {
			spec := (&Transcript{URL: "http://shop.test/", Entries: []Entry{fill("Note", text, ""), {Type: "title", Equals: "Shop"}}}).Encode(file)
			if loaded, err := spec.Load(schema.LoadOptions{}); err != nil || loaded.Steps[0].Value != text {
				t.Errorf("%q gives %v in:\n%s", text, err, spec.Data)
			}
		}
	}
}

func TestEachSecretHasOneVariable(t *testing.T) {
	recorded := Transcript{URL: "http://shop.test/", RunID: "r123456789", Reserved: map[string]string{"PASSWORD": "", "CLERK": "the clerk's"}, Entries: []Entry{
		fill("Old", "the clerk's", "Old"), fill("New password", "hunter2", "New password"), fill("Again", "hunter2", "Again"),
		fill("Home", "abc", "Home"), fill("Name", "abc r123456789", ""), {Type: "text", Value: new("It is now hunter2")},
	}}
	spec := recorded.Encode("spec.yaml")
	if want := map[string]string{"NEW_PASSWORD": "hunter2", "PASSWORD_2": "abc"}; !maps.Equal(spec.Secrets, want) {
		t.Errorf("the secrets are %v, want %v", spec.Secrets, want)
	}
	for _, part := range []string{`"${secret:CLERK}"`, `"Again", value: "${secret:NEW_PASSWORD}"`, `"${secret:PASSWORD_2}"`, `"abc ${run:id}"`, "now ${secret:NEW_PASSWORD}"} {
		if !strings.Contains(string(spec.Data), part) {
			t.Errorf("%s is missing from:\n%s", part, spec.Data)
		}
	}
}

func TestAFieldsNameDoesNotGiveItsPasswordAway(t *testing.T) {
	lines := (&Transcript{Entries: []Entry{fill("Your password", "password", "password")}}).Lines()
	if got, want := strings.Join(lines[0], ", "), `action: fill, label: "Your password", value: "${secret:PASSWORD}"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAddressChecks(t *testing.T) {
	for address, want := range map[string]string{
		"http://shop.test":                 `type: url, part: path, equals: "/"`,
		"http://shop.test/v2/cart?token=a": `type: url, part: path, equals: "/v2/cart"`,
		"http://shop.test/a.b/12#top":      `type: url, part: path, matches: "^/a\\.b/\\d+$"`,
		"http://shop.test/#/done":          `type: url, part: fragment, equals: "/done"`,
		"file:///home/ada/thanks.html":     `type: url, part: path, matches: "/thanks\\.html$"`,
	} {
		check, _ := AddressCheck(address)
		if got := strings.Join((&Transcript{Entries: []Entry{check}}).Lines()[0], ", "); got != want {
			t.Errorf("%s gives %s, want %s", address, got, want)
		}
	}
	if _, ok := AddressCheck("chrome-error://chromewebdata/"); ok {
		t.Error("the browser's error page has an address to check")
	}
}

func TestAddressesAreRelativeOnlyToTheirOwnSite(t *testing.T) {
	project := &schema.Project{BaseURL: "http://shop.test/app"}
	for got, want := range map[string]string{
		InProject(project, "http://shop.test/app/cart"):            "/cart",
		InProject(project, "http://shop.test/apple"):               "http://shop.test/apple",
		FromPage("http://shop.test/a", "http://shop.test/b?c#d"):   "/b?c#d",
		FromPage("http://shop.test/a", "http://shop.test//b.test"): "http://shop.test//b.test",
		FromPage("http://shop.test/a", "https://shop.test/b"):      "https://shop.test/b",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
