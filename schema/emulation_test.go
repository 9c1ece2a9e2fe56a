package schema

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// loadEmulation loads a spec whose third line, and on, are keys.
func loadEmulation(t *testing.T, keys string) (*Spec, error) {
	path := filepath.Join(t.TempDir(), "spec.yaml")
	if err := os.WriteFile(path, []byte("url: http://localhost/\nassertions: [{type: text, value: Paid}]\n"+keys), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path, LoadOptions{})
}

func TestClockAsPeopleTypeIt(t *testing.T) {
	for keys, want := range map[string]string{
		"clock: 2031-03-01T09:00:00Z":                          "2031-03-01T09:00:00Z ",
		"clock: 2031-03-01t09:00:00.5z":                        "2031-03-01T09:00:00.5Z ",
		"clock: 2031-03-01 09:00 +01:00":                       "2031-03-01T08:00:00Z ",
		"clock: 2031-03-01":                                    "2031-03-01T00:00:00Z UTC",
		"clock: 2031-3-1 9:30":                                 "2031-03-01T09:30:00Z UTC",
		"clock: 2031-07-01 09:00\ntimezone: Europe/Zurich":     "2031-07-01T07:00:00Z Europe/Zurich",
		"clock: 2031-07-01 09:00 UTC\ntimezone: Europe/Zurich": "2031-07-01T09:00:00Z Europe/Zurich",
	} {
		spec, err := loadEmulation(t, keys)
		if err != nil {
			t.Errorf("%s: %v", keys, err)
		} else if got := spec.Emulation.Clock.UTC().Format(time.RFC3339Nano) + " " + spec.Timezone; got != want {
			t.Errorf("%s: got %s, want %s", keys, got, want)
		}
	}
}

func TestViewportBesideADeviceGivesTheSize(t *testing.T) {
	for keys, want := range map[string]Viewport{"device: Pixel 7": {412, 839}, "device: Pixel 7\nviewport: mobile": {390, 844}} {
		if spec, err := loadEmulation(t, keys); err != nil || spec.Viewport != want || spec.Emulation.Device != "Pixel 7" {
			t.Errorf("%s: got %+v, %v", keys, spec, err)
		}
	}
}

func TestEmulationRefusals(t *testing.T) {
	for keys, want := range map[string]string{
		"device: pixel7":        `did you mean "Pixel 7"?`,
		"device: my telephone":  `such as "Pixel 7"`,
		"clock: 2031-02-30":     "is not a date or a time",
		"clock: 01/03/2031":     "year first",
		"permissions: [camara]": `did you mean "camera"?`,
		"viewport: {width: 4000, height: 4000}\ndevice: Pixel 7": "choose a smaller viewport",
	} {
		_, err := loadEmulation(t, keys)
		if got := fmt.Sprint(err); !strings.Contains(got, want) || !strings.Contains(got, "spec.yaml:3") {
			t.Errorf("%s: got %s, want line 3 and %s", keys, got, want)
		}
	}
}
