package main

import (
	"errors"

	"github.com/spf13/cobra"

	"browserproof/internal/app/signing"
	"browserproof/internal/app/ticket"
)

func publishCommand() *cobra.Command {
	var p ticket.Publication
	var trust signing.Trust
	names := make([]string, len(ticket.Systems))
	cmd := &cobra.Command{
		Use:   "publish PROOF",
		Short: "Verify a proof or a suite and put it on a Jira, Gitea, GitHub or GitLab issue",
		Long: `Publish verifies a proof or a suite, then attaches it to an issue, with a short
comment. It sends only what the issue lacks. GitHub takes no files, so there one
comment links to the run's artifact, and is updated in place.

With --by-story, name a project in place of an issue. Each story of the suite
that names a ticket of that project gets its own proofs on that ticket.

The server and the token come from the environment: JIRA_URL, JIRA_TOKEN and, for
Jira Cloud, JIRA_EMAIL; GITEA_URL and GITEA_TOKEN; GITHUB_API_URL and
GITHUB_TOKEN; GITLAB_URL and GITLAB_TOKEN.

Exit codes: 0 published, whether or not the proof passed, 2 bad usage, 3 the
server refused or did not answer, 4 the proof is not authentic.`,
		Example: `  browserproof publish browserproof-artifacts --jira SHOP-12
  browserproof publish browserproof-artifacts --by-story --jira SHOP
  browserproof publish proof.zip --trust ci.pub --gitlab 'shop/web!12' --dry-run`,
		Args: func(cmd *cobra.Command, args []string) error {
			given := 0
			for i, name := range names {
				if name != "" {
					p.System, p.Name, given = ticket.Systems[i], name, given+1
				}
			}
			switch {
			case len(args) != 1 || args[0] == "" || given != 1:
				return errors.New("publish takes one proof or suite, and one of --jira, --gitea, --github and --gitlab\nfor example: browserproof publish browserproof-artifacts --jira SHOP-12")
			case p.System.TakesFiles && p.Link != ticket.Link{}:
				return errors.New("--artifact-url and --comment-name are for --github\nthe other systems get the files themselves")
			}
			return refuseEmpty(cmd, "server")
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := p.Check(); err != nil {
				return err
			}
			options, err := loadTrust(cmd, trust)
			if err != nil {
				return err
			}
			p.Out = cmd.OutOrStdout()
			return p.Run(cmd.Context(), args[0], options)
		},
	}
	flags := cmd.Flags()
	for i, system := range ticket.Systems {
		flags.StringVar(&names[i], system.Flag, "", system.Usage)
	}
	flags.BoolVar(&p.ByStory, "by-story", false, "put each story's proofs on that story's ticket, in the project that is named")
	flags.StringVar(&p.Link.URL, "artifact-url", "", "link GitHub's comment to this `URL`, and not to the run's artifacts")
	flags.StringVar(&p.Link.Name, "comment-name", "", "keep this job's GitHub comment apart from those of others under this `NAME`")
	flags.StringVar(&p.Server, "server", "", "the server's `URL`, in place of the one in the environment")
	flags.BoolVar(&p.DryRun, "dry-run", false, "show what would be sent, and change nothing")
	registerTrust(cmd, &trust)
	return cmd
}
