package e2e

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/leaf/visual"
	"browserproof/internal/run/setup"
)

var updateDevices = flag.Bool("update-devices", false, "write the installed driver's devices to internal/leaf/devices")

func TestDeviceTableIsTheDrivers(t *testing.T) {
	const table = "../internal/leaf/devices/devices.tsv"
	const script = `for (const [name, d] of Object.entries(require(process.argv[1]).devices)) {
		const size = ({ width, height }) => width + "x" + height;
		console.log([name, [size(d.viewport), size(d.screen ?? d.viewport), d.deviceScaleFactor, d.isMobile, d.hasTouch].join(" "), d.userAgent].join("\t"));
	}`
	want, err := exec.CommandContext(t.Context(), "node", "-e", script, playwrightModule(t)).Output()
	must(t, err)
	if *updateDevices {
		must(t, os.WriteFile(table, want, 0o644))
	}
	got, err := os.ReadFile(table)
	must(t, err)
	if string(got) != string(want) {
		t.Error("the table differs from the driver's devices; run this test with -update-devices")
	}
}

func playwrightModule(t *testing.T) string {
	programs, err := setup.LocateDriver()
	must(t, err)
	return filepath.Join(programs.Driver, "playwright")
}

// deviceSite serves pages by path, with the request's user agent and hints in place of {{HEADERS}}.
func deviceSite(t *testing.T, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "text/html"); strings.HasSuffix(r.URL.Path, ".js") {
			w.Header().Set("Content-Type", "text/javascript")
		}
		headers := fmt.Sprint(r.Header.Get("Sec-CH-UA-Mobile"), r.Header.Get("Sec-CH-UA-Platform"), strings.Contains(r.UserAgent(), "Pixel 7"))
		other := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
		_, _ = io.WriteString(w, strings.NewReplacer("{{HEADERS}}", headers, "{{OTHER}}", other).Replace(pages[r.URL.Path]))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

const fitsPhone = `<!doctype html><meta name="viewport" content="width=device-width,initial-scale=1">`

var deviceFactPages = map[string]string{
	"/": fitsPhone + `<p>{{HEADERS}}</p><iframe src="{{OTHER}}/frame"></iframe><button onclick="open('/size', '', 'width=200,height=200')">Open</button><script>
		const say = (...words) => document.body.append(Object.assign(document.createElement("p"), { textContent: words.join(" ") }));
		say("touch", "ontouchstart" in window, matchMedia("(pointer: coarse) and (hover: none)").matches, navigator.userAgentData.mobile);
		setTimeout(() => say("later", new Date().toISOString(), new (class extends Date {})().getHours(), new Date(0).getTime(), Date().slice(0, 15)), 50);
		say("intl", new Intl.DateTimeFormat("en-GB").format(), globalThis.Temporal?.Now.plainDateISO() ?? "2031-03-01");
		new Worker("/worker.js").onmessage = (e) => say("worker", e.data);
		navigator.serviceWorker.onmessage = (e) => say("service", e.data);
		navigator.serviceWorker.register("/service.js");
		navigator.geolocation.getCurrentPosition((p) => say("at", p.coords.latitude, p.coords.longitude));
		for (const name of ["camera", "microphone"]) navigator.permissions.query({ name }).then((p) => say(name, p.state));
	</script>`,
	"/frame":      `<body><script>document.write("frame ", new Date().getFullYear(), " ", navigator.maxTouchPoints > 0)</script>`,
	"/worker.js":  `postMessage(new Date().getFullYear() + " " + navigator.userAgent.includes("Pixel 7"))`,
	"/service.js": `const year = new Date().getFullYear(); oninstall = (e) => e.waitUntil(clients.matchAll({ includeUncontrolled: true }).then((all) => all.forEach((c) => c.postMessage(year))))`,
	"/size": fitsPhone + `<p id="p"></p><script>(onresize = () => p.textContent =
		["size", innerWidth, screen.width, devicePixelRatio, navigator.maxTouchPoints > 0, new Date().getFullYear()].join(" "))()</script>`,
}

func TestDeviceClockAndPlaceReachEveryTabFrameAndWorker(t *testing.T) {
	texts := func(values ...string) string {
		for i, value := range values {
			values[i] = fmt.Sprintf(`{"type":"text","value":%q}`, value)
		}
		return strings.Join(values, ",")
	}
	spec := writeSpec(t, `{"url":"`+deviceSite(t, deviceFactPages)+`","device":"Pixel 7","timeoutMs":30000,"clock":"2031-03-01 09:00","timezone":"Asia/Tokyo",
		"permissions":["camera"],"geolocation":{"latitude":47.5,"longitude":8.25},
		"steps":[{"action":"assert","assertions":[`+
		texts(`?1"Android"true`, "touch true true true", "later 2031-03-01T00:00:00.000Z 9 0 Sat Mar 01 2031", "intl 01/03/2031 2031-03-01",
			"frame 2031 true", "worker 2031 true", "service 2031", "at 47.5 8.25", "camera granted", "microphone denied")+`]},
			{"action":"click","selector":"button"},{"action":"switchTab","url":"/size"},
			{"action":"assert","assertions":[`+texts("size 412 412 2.625 true 2031")+`]},
			{"action":"resize","viewport":{"width":839,"height":412}}],
		"assertions":[`+texts("size 839 915 2.625 true 2031")+`,{"type":"text","value":"size 412 412 2.625 true 2031","at":"/size"}]}`)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		run := browserproof(t, "run", spec, "--browser", browser).wantExit(t, 0)
		if e := run.report(t).Browser.Emulation; e == nil || e.Device != "Pixel 7" {
			t.Errorf("the report has the emulation %+v", e)
		}
		browserproof(t, "verify", run.evidence(), "--spec", spec).wantExit(t, 0)
	})
}

func TestLentBrowserKeepsTheDevice(t *testing.T) {
	site := deviceSite(t, deviceFactPages)
	spec := writeSpec(t, `{"url":"`+site+`","device":"Pixel 7","clock":"2031-03-01","timeoutMs":30000,"assertions":[{"type":"text","value":"size 412 412 2.625 true 2031"}]}`)
	// The agent goes on in a tab of its own.
	const agent = `require(process.argv[1]).chromium.connectOverCDP(process.env.BROWSERPROOF_CDP_URL).then(async (browser) => {
		await (await browser.contexts()[0].newPage()).goto(process.argv[2]);
		process.exit(0);
	})`
	browserproof(t, "exec", spec, "--", "node", "-e", agent, playwrightModule(t), site+"/size").wantExit(t, 0)
}

// The page is blue, with a red box, a secret and an unnamed green button far down, and on a wide page far to the right.
func TestPicturesOnDevices(t *testing.T) {
	for _, c := range []struct {
		name, device, head string
		left, top          int
	}{
		{"ratio 4.5", "Galaxy S9+", fitsPhone, 33, 701},
		{"zoomed out", "Pixel 7", "<!doctype html>", 701, 2301},
		{"wide", "Pixel 7", fitsPhone, 451, 901},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			site := deviceSite(t, map[string]string{"/": c.head + fmt.Sprintf(`<html lang="en"><title>Boxes</title><body style="margin:0;background:#00f">
				<div style="margin:%dpx 0 100px %dpx;width:250px"><div id="box" style="width:101px;height:51px;background:#f00"></div>
				<p style="color:#ff0;font-size:24px">hunter2-swordfish</p><button style="width:60px;height:60px;border:0;background:#0f0"></button></div>`, c.top, c.left)})
			spec := writeSpec(t, `{"url":"`+site+`/?${secret:WORD}","device":"`+c.device+`","timeoutMs":30000,"assertions":[{"type":"visible","selector":"#box"},
				{"type":"screenshot","selector":"#box","baseline":"box.png"}]}`)
			env := []string{"WORD=hunter2-swordfish"}
			call{args: []string{"run", spec, "--update-baselines"}, env: env}.run(t)
			run := call{args: []string{"run", spec}, env: env}.run(t).wantExit(t, 0)
			red := color.RGBA{255, 0, 0, 255}
			whole := readPicture(t, filepath.Join(run.evidence(), "final.png"))
			place := run.report(t).Assertions[0].Observation.Matches[0].Place
			wantNear(t, "the box's place", image.Rect(place.X, place.Y, place.X+place.Width, place.Y+place.Height),
				boundsOf(readPicture(t, filepath.Join(run.evidence(), place.Picture)), red))
			baseline := readPicture(t, filepath.Join(filepath.Dir(spec), "box.png"))
			wantNear(t, "the box's baseline", baseline.Bounds(), boundsOf(baseline, red))
			if boundsOf(whole, visual.MaskColour).Empty() || !boundsOf(whole, color.RGBA{255, 255, 0, 255}).Empty() {
				t.Error("the secret is not painted over")
			}
			if seam := boundsOf(whole, color.White); !seam.Empty() {
				t.Errorf("the full page %v has a gap in %v", whole.Bounds(), seam)
			}

			scan := writeSpec(t, `{"url":"`+site+`","device":"`+c.device+`","timeoutMs":5000,"steps":[{"action":"click","selector":"button"}],"assertions":[{"type":"accessibility"}]}`)
			if c.name == "wide" {
				run = browserproof(t, "run", scan).wantExit(t, 1)
				place = run.report(t).Assertions[0].Observation.Scan.Violations[0].Place
				button := boundsOf(readPicture(t, filepath.Join(run.evidence(), place.Picture)), color.RGBA{0, 255, 0, 255})
				wantNear(t, "the finding's place", image.Rect(place.X, place.Y, place.X+place.Width, place.Y+place.Height), button)
			}
		})
	}
}

func readPicture(t *testing.T, path string) image.Image {
	file, err := os.Open(path)
	must(t, err)
	defer func() { _ = file.Close() }()
	img, err := png.Decode(file)
	must(t, err)
	return img
}

// boundsOf returns the rectangle around the pixels of a colour.
func boundsOf(img image.Image, wanted color.Color) (bounds image.Rectangle) {
	rgba := img.(image.RGBA64Image)
	want := color.RGBA64Model.Convert(wanted).(color.RGBA64)
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if rgba.RGBA64At(x, y) == want {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func wantNear(t *testing.T, what string, got, want image.Rectangle) {
	t.Helper()
	if want.Empty() || !got.In(want.Inset(-3)) || !want.In(got.Inset(-3)) {
		t.Errorf("%s is %v, but the pixels are in %v", what, got, want)
	}
}
