package ticket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// A Publication is one use of the command publish.
type Publication struct {
	System System
	// Name is the ticket or, with ByStory, the project. Server may be "".
	Name, Server    string
	ByStory, DryRun bool
	// Link is used if the system takes no files.
	Link Link
	// Out is told what becomes of each file and comment.
	Out io.Writer
}

// Check refuses bad settings. It reads no evidence and sends nothing.
func (p Publication) Check() error {
	name := p.Name
	if p.ByStory {
		project, err := p.System.Project(name)
		if err != nil {
			return err
		}
		name = project.FirstTicket()
	}
	if _, _, err := p.open(name); err != nil {
		return err
	}
	return p.Link.Validate()
}

// open returns a ticket and how to call it. The ticket is nil in a dry run that has no server or no token.
func (p Publication) open(name string) (Ticket, string, error) {
	t, err := p.System.Open(name, p.Server)
	switch {
	case err == nil:
		return t, t.String(), nil
	case p.DryRun && errors.Is(err, ErrNotSet):
		return nil, name + "; the server was not asked, since " + firstLine(err.Error()), nil
	}
	return nil, "", err
}

// Run verifies the evidence at path, and publishes it.
func (p Publication) Run(ctx context.Context, path string, options proof.VerifyOptions) error {
	evidence, err := Load(path, options)
	if err != nil {
		return err
	}
	defer evidence.Close()
	link := &p.Link
	if p.System.TakesFiles {
		link = nil
	}
	if p.ByStory {
		return p.deliverStories(ctx, evidence, link)
	}
	parcel, err := evidence.Parcel(link)
	if err == nil {
		err = p.deliver(ctx, p.Name, parcel)
	}
	return fault.CannotCheck.Wrap(err)
}

// deliverStories goes on after a ticket that is missing or closed to the user, so that one mistyped story holds up no other.
func (p Publication) deliverStories(ctx context.Context, evidence *Evidence, link *Link) error {
	project, err := p.System.Project(p.Name)
	if err != nil {
		return err
	}
	stories, err := evidence.Stories(project)
	if err != nil {
		return err
	}
	var failures []error
	for _, story := range stories {
		if story.Ticket == "" {
			fmt.Fprintf(p.Out, "%-14s %s: no ticket of %s is named\n", LeftOut, story, project.name)
			continue
		}
		parcel, err := evidence.StoryParcel(story, link)
		if err == nil {
			err = p.deliver(ctx, story.Ticket, parcel)
		}
		if barsServer(err) || ctx.Err() != nil && err != nil {
			failures = append(failures, fmt.Errorf("%s was not published, nor any story after it: %w", story.Ticket, err))
			break
		} else if err != nil {
			failures = append(failures, fmt.Errorf("%s was not published: %w", story.Ticket, err))
		}
	}
	return fault.CannotCheck.Wrap(errors.Join(failures...))
}

func (p Publication) deliver(ctx context.Context, name string, parcel *Parcel) error {
	t, name, err := p.open(name)
	if err == nil {
		err = Publish(ctx, t, parcel, p.DryRun, p.print)
	}
	if err != nil {
		return err
	}
	if p.DryRun {
		fmt.Fprintln(p.Out, "dry run:", plain.Line(name))
	} else {
		fmt.Fprintln(p.Out, "published:", plain.Line(name))
	}
	return nil
}

func (p Publication) print(e Event) {
	switch {
	case e.Outcome == LeftOut:
		fmt.Fprintf(p.Out, "%-14s %s: %s; it is in the zip\n", e.Outcome, plain.Line(e.File.Name), e.Reason)
		return
	case e.Comment == nil:
		fmt.Fprintf(p.Out, "%-14s %s (%s)\n", e.Outcome, plain.Line(e.File.Name), e.File.Size())
		return
	}
	fmt.Fprintf(p.Out, "%-14s comment: %s\n", e.Outcome, e.Comment.Headline)
	if p.DryRun && e.Outcome != Present {
		fmt.Fprintln(p.Out, "    "+strings.Join(e.Comment.Lines, "\n    "))
	}
	if link := e.Comment.Link; link != nil && link.URL == "" {
		fmt.Fprintf(p.Out, "%-14s a link to the evidence, since no run of GitHub Actions is known; give --artifact-url\n", LeftOut)
	} else if link != nil {
		fmt.Fprintln(p.Out, "    links to", link.URL)
	}
}
