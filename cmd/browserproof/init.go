package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"browserproof/capture"
	"browserproof/internal/app/draft"
	"browserproof/schema"
)

func init() { commands = append(commands, initCommand) }

func initCommand() *cobra.Command {
	var f browserFlags
	var live liveFlags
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := errors.Join(f.validate(), live.validate(cmd), checkNewFile(out)); err != nil {
				return err
			}
			if live.cdp != "" && len(args) == 0 {
				d, err := draftLive(cmd.Context(), &live)
				return saveDraft(cmd, d, out, err)
			}
			if len(args) != 1 || live.cdp != "" {
				return errors.New("init takes one address or file, or else --cdp\nfor example: browserproof init http://localhost:3000")
			}
			return initSpec(cmd, args[0], out, &f)
		},
	}
	f.register(cmd)
	live.register(cmd)
	cmd.Flags().StringVarP(&out, "out", "o", "", "write to this new `FILE`: YAML if it ends in .yaml or .yml, and JSON otherwise")
	return cmd
}

func initSpec(cmd *cobra.Command, typed, out string, f *browserFlags) error {
	address, settings, err := draft.Locate(typed, out)
	if err != nil {
		return err
	}
	d, err := draftPage(cmd.Context(), address, settings, f)
	return saveDraft(cmd, d, out, err)
}

func draftLive(ctx context.Context, live *liveFlags) (*draft.Draft, error) {
	browser, err := live.attach(ctx, 10_000)
	if err != nil {
		return nil, err
	}
	defer browser.Close()
	session, err := browser.NewSession(ctx, &schema.Spec{}, capture.SessionOptions{})
	if err != nil {
		return nil, err
	}
	return draft.From(ctx, session.Tab(), draft.Address{})
}

// saveDraft writes a draft, unless err says why there is none.
func saveDraft(cmd *cobra.Command, d *draft.Draft, out string, err error) error {
	if err != nil {
		return exitWith(exitCannotCheck, err)
	}
	data, err := d.Encode(out)
	if err != nil {
		return exitWith(exitCannotCheck, err)
	}
	for _, note := range d.Notes {
		cmd.PrintErrln("Note:", note)
	}
	if out == "" {
		_, err = cmd.OutOrStdout().Write(data)
		return err
	}
	file, err := os.OpenFile(out, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(out))
	}
	cmd.PrintErrf("Drafted %q. Edit it, then prove it with browserproof run.\n", out)
	return nil
}

// checkNewFile finds a bad --out before a browser starts.
func checkNewFile(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists\nname a new file; init never overwrites one", path)
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("--out: %w\nname a file in a folder that exists", err)
	}
	return nil
}

func draftPage(ctx context.Context, address draft.Address, settings *schema.Spec, f *browserFlags) (*draft.Draft, error) {
	browser, err := f.browsers().Start(ctx)
	if err != nil {
		return nil, err
	}
	defer browser.Close()
	session, err := browser.NewSession(ctx, settings, capture.SessionOptions{StorageState: f.storageState})
	if err != nil {
		return nil, err
	}
	if err := session.Tab().Open(ctx, settings.URL, time.Duration(settings.TimeoutMs)*time.Millisecond); err != nil {
		return nil, address.Conceal(err)
	}
	return draft.From(ctx, session.Tab(), address)
}
