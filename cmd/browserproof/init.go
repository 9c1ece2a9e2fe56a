package main

import (
	"errors"

	"github.com/spf13/cobra"

	"browserproof/internal/app/draft"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
)

func initCommand() *cobra.Command {
	var browser proving.Options
	var tab proving.Tab
	var out string
	cmd := &cobra.Command{
		Use:   "init [URL]",
		Short: "Draft a spec from what a page shows",
		Long: `Init opens an address or a local file and drafts a spec from the page's path,
title, headings, texts and controls. It keeps only assertions that pass on that
page with no warning. Edit the draft until it says what you mean to prove.`,
		Example: `  browserproof init http://localhost:3000/cart -o cart.yaml
  browserproof init page.html > spec.json
  browserproof init --cdp 9222 -o live.json`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := errors.Join(browser.Check(proving.Source{}), checkTab(cmd, tab), draft.CheckNewFile(out)); err != nil {
				return err
			}
			var d *draft.Draft
			switch live := tab.Endpoint != ""; {
			case live && len(args) == 0:
				d, err = draft.FromLiveTab(cmd.Context(), tab)
			case !live && len(args) == 1:
				d, err = draft.FromAddress(cmd.Context(), args[0], out, browser)
			default:
				err = errors.New("init takes one address or file, or else --cdp\nfor example: browserproof init http://localhost:3000")
			}
			if err != nil {
				return err
			}
			return saveDraft(cmd, d, out)
		},
	}
	registerBrowser(cmd, &browser)
	registerTab(cmd, &tab)
	cmd.Flags().StringVarP(&out, "out", "o", "", "write to this new `FILE`: YAML if it ends in .yaml or .yml, and JSON otherwise")
	return cmd
}

// saveDraft writes a draft to the file out, or to standard output if out is "".
func saveDraft(cmd *cobra.Command, d *draft.Draft, out string) error {
	data, err := d.Encode(out)
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	for _, note := range d.Notes {
		cmd.PrintErrln("Note:", note)
	}
	if out == "" {
		_, err = plain.JSON(cmd.OutOrStdout()).Write(data)
	} else if err = draft.WriteNewFile(out, data); err == nil {
		cmd.PrintErrf("Drafted %q. Edit it, then prove it with browserproof run.\n", out)
	}
	return err
}
