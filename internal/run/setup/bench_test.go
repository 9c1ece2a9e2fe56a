package setup

import (
	"path/filepath"
	"testing"

	"github.com/mxschmitt/playwright-go"
)

// BenchmarkStart times playwright.Run with Playwright's own entry script and with ours.
func BenchmarkStart(b *testing.B) {
	p, err := LocateDriver()
	if err != nil {
		b.Fatal(err)
	}
	start := func(b *testing.B) {
		for b.Loop() {
			driver, err := playwright.Run(&playwright.RunOptions{DriverDirectory: p.Driver})
			if err != nil {
				b.Fatal(err)
			}
			b.StopTimer()
			if err := driver.Stop(); err != nil {
				b.Fatal(err)
			}
			b.StartTimer()
		}
	}
	b.Run("stock", func(b *testing.B) {
		b.Setenv("PLAYWRIGHT_NODEJS_PATH", "node")
		b.Setenv("PLAYWRIGHT_CLI_PATH", filepath.Join(p.Driver, "playwright", "cli.js"))
		start(b)
	})
	b.Run("installed", func(b *testing.B) {
		b.Setenv("PLAYWRIGHT_NODEJS_PATH", p.Node)
		start(b)
	})
}
