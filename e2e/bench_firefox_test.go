//go:build bench && apps

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// stayAtHome keeps a stock profile's updates and telemetry on this machine. It turns none of them off.
const stayAtHome = `user_pref("network.dns.forceResolve", "127.0.0.1"); user_pref("network.proxy.type", 0); user_pref("network.trr.mode", 5);`

// firefoxScreenshot takes a new profile each time, as a proof does, or else keeps one.
func firefoxScreenshot(b *testing.B, name, address string, keepsProfile bool) contender {
	firefox, dir := firefoxPath(b), b.TempDir()
	return program(b, name, func() *exec.Cmd {
		if !keepsProfile {
			dir = b.TempDir()
		}
		must(b, os.WriteFile(filepath.Join(dir, "user.js"), []byte(stayAtHome), 0o600))
		cmd := exec.Command(firefox, "--headless", "--no-remote", "--profile", dir, "--window-size=1280,1600", "--screenshot", filepath.Join(dir, "shot.png"), address)
		cmd.Env = append(cmd.Environ(), "HOME="+dir)
		return cmd
	})
}

func BenchmarkFirefox(b *testing.B) {
	address := standardSite(b)
	dir := manySpecs(b, 20, standardSpec(address))
	race(9, named("one proof in Firefox", ours(b, dir, "run", "specs/0000.json", "--browser", "firefox")),
		firefoxScreenshot(b, "Firefox's --screenshot, a new profile", address, false),
		firefoxScreenshot(b, "Firefox's --screenshot, a used profile", address, true))
	raceWarm(1, named("20 proofs in Firefox", ours(b, dir, "run", "specs", "--jobs", "2", "--browser", "firefox")),
		named("20 proofs in Chromium", ours(b, dir, "run", "specs", "--jobs", "2")))
}
