package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
)

// Playwright's installer is of no use here: what it downloads is a patched Firefox, with a protocol of its own.
const firefoxHint = `install or update Firefox as Mozilla ships it, and not as a snap or a Flatpak; if it is still not found, name it in BROWSERPROOF_FIREFOX
on Debian, run: browserproof setup --firefox --with-deps`

// ensureFirefox returns the Firefox at path, or else one that is installed. Only Debian's can be installed if there is none.
func ensureFirefox(ctx context.Context, path string, opts Options, debian bool) (string, error) {
	found, err := findFirefox(path)
	if err != nil && cmp.Or(path, os.Getenv("BROWSERPROOF_FIREFOX")) != "" {
		return "", err // No installation can mend a wrong choice.
	}
	if opts.WithDeps && debian {
		if err := aptInstall(ctx, firefoxPackages(found), opts.Log); err != nil {
			return "", err
		}
		found, err = findFirefox(path)
	}
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // its hint is to run setup
		return "", errors.New(cause + "\n" + firefoxHint)
	}
	return found, nil
}

// firefoxPackages lists what to install on Debian, given the Firefox found so far.
func firefoxPackages(found string) []string {
	if found != "" {
		return slices.Clone(debianFonts)
	}
	return append(slices.Clone(debianFonts), "firefox-esr")
}
