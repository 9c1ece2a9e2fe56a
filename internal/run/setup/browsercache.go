package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// besideTheLibrary is the value of PLAYWRIGHT_BROWSERS_PATH that names no
// folder: it has Playwright keep browsers inside its own package.
const besideTheLibrary = "0"

// browsersPathSetting reads PLAYWRIGHT_BROWSERS_PATH as Playwright does, which also takes it from npm's settings.
func browsersPathSetting() string {
	return cmp.Or(os.Getenv("PLAYWRIGHT_BROWSERS_PATH"),
		os.Getenv("npm_config_playwright_browsers_path"), os.Getenv("npm_package_config_playwright_browsers_path"))
}

// browserCache returns the folder that Playwright's installer is to put browsers in.
func browserCache() (string, error) {
	switch setting := browsersPathSetting(); {
	case setting == "":
		cache, err := os.UserCacheDir()
		if err == nil {
			return filepath.Join(cache, "ms-playwright"), nil
		}
		fallthrough
	case setting == besideTheLibrary:
		// Inside the driver, a browser would change its digest, and the next setup would remove it.
		cache, err := cacheDir()
		return filepath.Join(cache, "browsers"), err
	case filepath.IsAbs(setting):
		return setting, nil
	default:
		// npm runs scripts in the package's folder, and names the user's own in INIT_CWD.
		return filepath.Abs(filepath.Join(os.Getenv("INIT_CWD"), setting))
	}
}

// projectBrowserCaches lists the caches inside the copies of Playwright that Node.js could load from the working folder.
func projectBrowserCaches() (caches []string) {
	const inPackage = "node_modules/playwright-core/.local-browsers"
	dir, err := os.Getwd()
	for previous := ""; err == nil && dir != previous; previous, dir = dir, filepath.Dir(dir) {
		caches = append(caches, filepath.Join(dir, inPackage))
		store := filepath.Join(dir, "node_modules", ".pnpm")
		packages, _ := os.ReadDir(store)
		for _, entry := range packages {
			if strings.HasPrefix(entry.Name(), "playwright-core@") {
				caches = append(caches, filepath.Join(store, entry.Name(), inPackage))
			}
		}
	}
	return caches
}

// playwrightBrowsers lists where Playwright's caches may hold a kind of
// browser, newest first. The layout is KIND-REVISION/PLATFORM/EXECUTABLE.
func playwrightBrowsers(kind string, executables ...string) (paths []string) {
	var caches, builds []string
	if cache, err := browserCache(); err == nil {
		caches = append(caches, cache)
	}
	if browsersPathSetting() == besideTheLibrary {
		caches = append(caches, projectBrowserCaches()...)
	}
	revision := func(build string) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(filepath.Base(build), kind+"-"))
		return n
	}
	for _, cache := range caches {
		entries, _ := os.ReadDir(cache) // A cache that cannot be read offers nothing.
		for _, entry := range entries {
			if revision(entry.Name()) != 0 {
				builds = append(builds, filepath.Join(cache, entry.Name()))
			}
		}
	}
	slices.SortStableFunc(builds, func(a, b string) int { return revision(b) - revision(a) })
	for _, build := range builds {
		platforms, _ := os.ReadDir(build)
		for _, platform := range platforms {
			for _, executable := range executables {
				paths = append(paths, filepath.Join(build, platform.Name(), executable))
			}
		}
	}
	return paths
}
