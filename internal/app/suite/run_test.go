package suite

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/goleak"

	"browserproof/internal/run/proving"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The browser outlives each spec, so what a spec leaves running would pile up.
func TestNoGoroutineOutlivesItsSpec(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><body style="height: 2000px"><button onclick="%s">Pay</button>`, r.FormValue("click"))
	}))
	server.Config.SetKeepAlivesEnabled(false)
	server.Start()
	defer server.Close()
	browsers := proving.Options{}.Browsers()
	defer browsers.Close()
	run := func(ctx context.Context, done func(), clicks ...string) schema.Totals {
		var specs []*schema.Spec
		for i, click := range clicks {
			spec := fmt.Sprintf(`{"url": "%s/?click=%s", "timeoutMs": 3000, "steps": [{"action": "click", "selector": "button"}],
				"assertions": [{"type": "text", "value": "Paid"}]}`, server.URL, click)
			specs = append(specs, must(schema.Parse([]byte(spec), fmt.Sprint(i, ".json"), schema.LoadOptions{})))
		}
		options := Options{Options: runner.Options{Out: t.TempDir()}, Jobs: 2, Done: func(runner.Outcome, int, int) { done() }}
		return must(Run(ctx, must(NewPlan(specs, Choice{})), browsers, options)).Totals
	}
	const pay = "this.append('Paid')"
	run(t.Context(), func() {}, pay)
	browsersOwn := goleak.IgnoreCurrent()

	got := run(t.Context(), func() {}, "while(true){}", "void(0)", pay, "alert(),"+pay, "window.open('/'),"+pay)
	if want := (schema.Totals{Passed: 3, Failed: 1, Errors: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if got := run(ctx, interrupt, pay, "void(0)", "void(0)", "void(0)"); got.Passed != 1 || got.Errors != 3 {
		t.Errorf("interrupted: got %+v", got)
	}
	goleak.VerifyNone(t, browsersOwn)
}
