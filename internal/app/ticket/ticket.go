// Package ticket puts a verified proof or suite on an issue in Jira, Gitea, GitHub or GitLab.
//
// It keeps no state: what a ticket lacks is read from the ticket, so a
// publication that was cut short is completed by the next one.
package ticket

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// A Ticket is one issue on one server.
type Ticket interface {
	// String names the issue and its server.
	fmt.Stringer
	// read returns what the issue holds and what its server accepts. It comes
	// before any other request, and changes nothing.
	read(ctx context.Context, p *Parcel) (*state, error)
	attach(ctx context.Context, file File) error
	// comment returns what became of c, if there is no error.
	comment(ctx context.Context, c Comment) (Outcome, error)
}

// authorCheck returns a test of whether a comment's author is the token's own user, since
// anyone can copy a mark into a comment. It asks who that is once, and only when it is used.
func authorCheck[ID comparable](ask func() (ID, error)) func(author ID) (bool, error) {
	ask = sync.OnceValues(ask)
	return func(author ID) (bool, error) {
		var nobody ID
		user, err := ask()
		if err != nil {
			return false, fmt.Errorf("cannot tell whose the earlier comment is: %w", err)
		}
		return author == user && user != nobody, nil
	}
}

type state struct {
	attachments []attachment
	// commented is true if the token's user has written this comment, and outdated if one that it will replace.
	commented, outdated bool
	// closed is true if no more files can be added, since they are found only through that comment.
	closed  bool
	enabled bool
	// maxBytes is 0, and accepts nil, where the server states no limit.
	maxBytes int64
	accepts  func(File) bool
}

type attachment struct {
	name string
	size int64
}

// An Outcome says what became of a file or of the comment.
type Outcome string

// The outcomes.
const (
	Sent        Outcome = "sent"
	WouldSend   Outcome = "would send"
	Updated     Outcome = "updated"
	WouldUpdate Outcome = "would update"
	Present     Outcome = "already there"
	LeftOut     Outcome = "left out"
)

// An Event tells of one file or, if Comment is not nil, of the comment.
type Event struct {
	Outcome Outcome
	File    File
	// Reason says why a file was left out.
	Reason  string
	Comment *Comment
}

// Publish sends what t lacks of p, and calls tell after each part. The comment
// goes last, so that it names only files that are there. Without the zips
// nothing is sent; another file that the server will not take is left out,
// since a zip holds it too. A dry run only reads, and t may then be nil.
func Publish(ctx context.Context, t Ticket, p *Parcel, dryRun bool, tell func(Event)) error {
	s := &state{enabled: true}
	if t != nil {
		var err error
		if s, err = t.read(ctx, p); err != nil {
			return err
		}
	}
	events, err := s.plan(p)
	if err != nil {
		return err
	}
	var attached []string
	for i, e := range events {
		if e.Outcome == WouldSend && !dryRun {
			switch err := t.attach(ctx, e.File); {
			case err == nil:
				e.Outcome = Sent
			case i >= p.zips && refusesFile(err):
				e.Outcome, e.Reason = LeftOut, "the server refused its size or type"
			default:
				return fmt.Errorf("cannot attach %s: %w", e.File.Name, err)
			}
		}
		if e.Outcome != LeftOut {
			attached = append(attached, e.File.Name)
		}
		tell(e)
	}
	c := p.comment(attached)
	var outcome Outcome
	switch {
	case s.commented:
		outcome = Present
	case dryRun && s.outdated:
		outcome = WouldUpdate
	case dryRun:
		outcome = WouldSend
	default:
		if outcome, err = t.comment(ctx, c); err != nil {
			return fmt.Errorf("the comment was not confirmed: %w", err)
		}
	}
	tell(Event{Outcome: outcome, Comment: &c})
	return nil
}

// plan decides about every file before any is sent.
func (s *state) plan(p *Parcel) ([]Event, error) {
	var events []Event
	for i, file := range p.files {
		e := Event{Outcome: WouldSend, File: file}
		switch reason := s.objection(file); {
		case slices.Contains(s.attachments, attachment{file.Name, int64(len(file.Data))}):
			e.Outcome = Present
		case slices.ContainsFunc(s.attachments, func(a attachment) bool { return a.name == file.Name }):
			return nil, fmt.Errorf("the issue has a different file named %s\ndelete that attachment, then publish again", file.Name)
		case reason != "" && i < p.zips:
			return nil, fmt.Errorf("cannot attach %s (%s): %s\nnothing was sent; ask the server's administrator, or share the zip from \"browserproof pack\" another way",
				file.Name, file.Size(), reason)
		case reason != "":
			e.Outcome, e.Reason = LeftOut, reason
		}
		events = append(events, e)
	}
	return events, nil
}

func (s *state) objection(file File) string {
	switch {
	case s.closed:
		return "the earlier comment went without it"
	case !s.enabled:
		return "attachments are turned off on this server"
	case s.accepts != nil && !s.accepts(file):
		return "the server does not allow this type of file"
	case s.maxBytes > 0 && int64(len(file.Data)) > s.maxBytes:
		return "the server's limit is " + size(s.maxBytes)
	}
	return ""
}
