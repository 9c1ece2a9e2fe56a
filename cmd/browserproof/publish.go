package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/app/signing"
	"browserproof/internal/app/ticket"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
)

type publishFlags struct {
	jira, gitea, server string
	dryRun              bool
	trust               signing.Trust
}

func publishCommand() *cobra.Command {
	var f publishFlags
	cmd := &cobra.Command{
		Use:   "publish PROOF",
		Short: "Verify a proof and attach it to a Jira or Gitea issue",
		Long: `Publish verifies a proof, then attaches its zip, its report and a picture to an
issue, with a short comment. It sends only what the issue lacks.

Jira takes JIRA_URL, JIRA_TOKEN and, for Jira Cloud, JIRA_EMAIL from the
environment. Gitea takes GITEA_URL and GITEA_TOKEN.

Exit codes: 0 published, whether or not the proof passed, 2 bad usage, 3 the
server refused or did not answer, 4 the proof is not authentic.`,
		Example: `  browserproof publish browserproof-artifacts --jira SHOP-12
  browserproof publish proof.zip --trust ci.pub --gitea 'shop/web#12' --dry-run`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" || (f.jira == "") == (f.gitea == "") {
				return errors.New("publish takes one proof, and one of --jira and --gitea\nfor example: browserproof publish browserproof-artifacts --jira SHOP-12")
			}
			return refuseEmpty(cmd, "server")
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.publish(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&f.jira, "jira", "", "publish to the Jira issue with this `KEY`")
	cmd.Flags().StringVar(&f.gitea, "gitea", "", "publish to the Gitea issue or pull request `OWNER/REPO#N`")
	cmd.Flags().StringVar(&f.server, "server", "", "the server's `URL`, in place of JIRA_URL or GITEA_URL")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show what would be sent, and change nothing")
	registerTrust(cmd, &f.trust)
	return cmd
}

func (f *publishFlags) publish(cmd *cobra.Command, path string) error {
	open, name := ticket.Jira, f.jira
	if f.gitea != "" {
		open, name = ticket.Gitea, f.gitea
	}
	issue, err := open(name, f.server)
	switch {
	case err == nil:
		name = issue.String()
	case f.dryRun && errors.Is(err, ticket.ErrNotSet):
		cause, _, _ := strings.Cut(err.Error(), "\n")
		name += "; the server was not asked, since " + cause
	default:
		return err
	}
	options, err := loadTrust(cmd, f.trust)
	if err != nil {
		return err
	}
	parcel, err := ticket.LoadParcel(path, options)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if err := ticket.Publish(cmd.Context(), issue, parcel, f.dryRun, func(e ticket.Event) { printTicketEvent(out, e) }); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	if f.dryRun {
		fmt.Fprintln(out, "dry run:", plain.Line(name))
	} else {
		fmt.Fprintln(out, "published:", plain.Line(name))
	}
	return nil
}

func printTicketEvent(w io.Writer, e ticket.Event) {
	switch {
	case e.Outcome == ticket.LeftOut:
		fmt.Fprintf(w, "%-14s %s: %s; it is in the zip\n", e.Outcome, plain.Line(e.File.Name), e.Reason)
	case e.Comment == nil:
		fmt.Fprintf(w, "%-14s %s (%s)\n", e.Outcome, plain.Line(e.File.Name), e.File.Size())
	default:
		fmt.Fprintf(w, "%-14s comment: %s\n", e.Outcome, e.Comment.Headline)
		if e.Outcome == ticket.WouldSend {
			fmt.Fprintln(w, "    "+strings.Join(e.Comment.Lines, "\n    "))
		}
	}
}
