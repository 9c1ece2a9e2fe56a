package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"browserproof/internal/app/doctor"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/setup"
	"browserproof/internal/run/support"
)

func setupCommand() *cobra.Command {
	var opts setup.Options
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install the browser driver, and a browser if there is none",
		Long: `Install what is missing, and repair what is damaged: the Playwright driver, and
a Chromium if no Chromium, Chrome or Edge is found. It needs Node.js 20 or later.
With --with-deps it installs the headless shell even beside a full browser, so
that your machine and CI give the same verdicts.

With --firefox it also finds a Firefox and, on Debian with --with-deps, installs
firefox-esr. With --browser firefox it does so and leaves Chromium out.

With --ocr it also fetches the models that read text in canvases, images and
videos, for "drawn": true. That is an 80 MB download, of which 38 MB are kept.

The driver goes into your cache folder, or into BROWSERPROOF_CACHE. No other
command installs anything.`,
		Example: `  browserproof setup
  browserproof setup --with-deps
  browserproof setup --with-deps --headed
  browserproof setup --with-deps --firefox
  browserproof setup --ocr`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.Log = cmd.ErrOrStderr()
			programs, err := setup.Install(cmd.Context(), opts)
			if err != nil {
				return fault.CannotCheck.Wrap(err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "node:    %s\ndriver:  %s\nbrowser: %s\n",
				plain.Line(programs.Node), plain.Line(programs.Driver), plain.Line(programs.Browser))
			if programs.Firefox != "" {
				fmt.Fprintln(cmd.OutOrStdout(), "firefox:", plain.Line(programs.Firefox))
			}
			if opts.OCR {
				fmt.Fprintln(cmd.OutOrStdout(), "models: ", plain.Line(setup.OCRFolder()))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&opts.WithDeps, "with-deps", false, "also install system packages (on Debian, Chromium and fonts), with sudo unless you are root")
	cmd.Flags().BoolVar(&opts.Headed, "headed", false, "get a browser that can open a window")
	cmd.Flags().BoolVar(&opts.OCR, "ocr", false, "also get the models that read drawn text")
	cmd.Flags().BoolVar(&opts.Firefox, "firefox", false, "also get a Firefox")
	registerBrowserChoice(cmd, &opts.Browser, "get only this `BROWSER`, chromium or firefox, or use the one at this path and install none")
	return cmd
}

func doctorCommand() *cobra.Command {
	var browser proving.Options
	var firefox bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Test the installation, offline",
		Long: `Doctor renders a page of its own, judges what is and is not seen on it,
compares pictures, scans for accessibility, signs the evidence with your default
key and verifies it. After setup --ocr it also reads a canvas. It exits 3 if any
of that fails.`,
		Example: `  browserproof doctor
  browserproof doctor --firefox
  browserproof doctor --browser /opt/google/chrome/chrome`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			names := []string{browser.BrowserName()}
			if firefox && names[0] != browsername.Firefox {
				names = append(names, browsername.Firefox)
			}
			if err := support.CheckBrowser(browser.Use(proving.Source{}), names[len(names)-1]); err != nil {
				return err
			}
			browsers := browser.Browsers()
			defer browsers.Close()
			err := doctor.Examine(cmd.Context(), browsers, names, func(check string, err error) {
				mark := "✓"
				if err != nil {
					mark = "✗"
				}
				fmt.Fprintln(cmd.OutOrStdout(), mark, plain.Line(check))
			})
			return fault.CannotCheck.Wrap(err)
		},
	}
	registerBrowser(cmd, &browser)
	cmd.Flags().BoolVar(&firefox, "firefox", false, "also test Firefox")
	return cmd
}
