package ticket

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A Story is the part of a suite that belongs on one ticket.
type Story struct {
	// Name is the story as its first spec has it, or "" for the specs that have none.
	Name string
	// Ticket is the name of its ticket, or "" if it names none of the project.
	Ticket  string
	project Project
	// entries are places in the summary.
	entries []int
}

// String names the story and counts its specs.
func (s Story) String() string {
	count := phrase.Count(len(s.entries), "spec")
	if s.Name == "" {
		return count + " with no story"
	}
	return count + " of the story " + plain.Line(phrase.Shorten(s.Name, 80))
}

// Stories sorts a suite's specs by their tickets. It is an error if no story names one.
func (e *Evidence) Stories(project Project) ([]Story, error) {
	if e.verified.Summary == nil {
		return nil, errors.New("--by-story takes a suite, and this is one proof\nleave the flag out, and name the issue")
	}
	var stories []Story
	for i, entry := range e.verified.Summary.Specs {
		names, err := e.storiesOf(entry)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			// "#12" and "shop/web#12" are one story.
			ticket := project.ticketOf(name)
			at := slices.IndexFunc(stories, func(s Story) bool { return s.Name == name || ticket != "" && s.Ticket == ticket })
			if at < 0 {
				at, stories = len(stories), append(stories, Story{Name: name, Ticket: ticket, project: project})
			}
			stories[at].entries = slices.Compact(append(stories[at].entries, i))
		}
	}
	if !slices.ContainsFunc(stories, func(s Story) bool { return s.Ticket != "" }) {
		return nil, fmt.Errorf("no story of this suite is a ticket of %s, so nothing was sent\ngive a spec a line such as story: %q, and run it again", project.name, project.FirstTicket())
	}
	return stories, nil
}

// storiesOf returns a spec's story, or "" for none. A Playwright test has those of its proofs.
func (e *Evidence) storiesOf(entry schema.Entry) (names []string, err error) {
	if entry.Story != "" {
		names = []string{entry.Story}
	}
	for _, attempt := range entry.Proofs() {
		if story, err := e.storyInTest(entry, attempt); err != nil {
			return nil, err
		} else if story != "" {
			names = append(names, story)
		}
	}
	if len(names) == 0 {
		names = []string{""}
	}
	return names, nil
}

// storyInTest returns the story of one proof of a Playwright test, and "" for any other proof.
func (e *Evidence) storyInTest(entry schema.Entry, attempt schema.Attempt) (string, error) {
	if entry.Test == nil || attempt.BundleSHA256 == "" {
		return "", nil
	}
	var report struct{ Spec struct{ Story string } }
	data, err := fs.ReadFile(e.archive, attempt.Dir+"/report.json")
	if err == nil {
		err = json.Unmarshal(data, &report)
	}
	return report.Spec.Story, err
}

// StoryParcel makes the parcel for one story. Each proof goes in a zip of its own, since a
// suite verifies only whole, and the ticket is not to get the proofs of other stories.
func (e *Evidence) StoryParcel(story Story, link *Link) (*Parcel, error) {
	part, gap := e.partFor(story)
	proofs := storyProofs{names: map[string][]string{}, passed: true, linked: link != nil}
	for _, entry := range part.Specs {
		for _, attempt := range decidingProofs(entry) {
			own, err := e.storyInTest(entry, attempt)
			if err == nil && (own == "" || story.project.ticketOf(own) == story.Ticket) {
				err = proofs.add(e, entry.Label(), attempt.Dir)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	extras := slices.Concat(proofs.ofFailures, proofs.ofPasses)
	p := &Parcel{
		files: slices.Concat(proofs.zips, slices.Concat(extras[:min(len(extras), commentItems)]...)), zips: len(proofs.zips),
		mark: "from the suite whose proof.sigstore.json has sha256: " + e.signature,
	}
	if link != nil {
		// The comment for a story does not replace that for a whole suite.
		p = e.linkedParcel(Link{link.URL, link.Name + "\nstory"})
	} else if p.zips > 0 {
		p.check = verifyAdvice("proof-ID.zip")
	}
	p.headline = suiteHeadline(part, proofs.passed, gap)
	p.facts.add("story", story.Name)
	p.facts.add("incomplete", gap)
	p.facts.addOutcome(part)
	p.facts.addSpecs(part.Specs, proofs.names)
	p.facts.list("warning", proofs.warnings)
	p.facts.addOrigin(part.FinishedAt, part.Commit, e.verified.Signer)
	return p, nil
}

// partFor returns the summary of a suite that had only the story's specs, and why it may not have them all.
func (e *Evidence) partFor(story Story) (part *schema.Summary, gap string) {
	whole := e.verified.Summary
	part = &schema.Summary{Error: whole.Error, FinishedAt: whole.FinishedAt, Commit: whole.Commit, Scoring: whole.Scoring}
	for i, entry := range whole.Specs {
		if slices.Contains(story.entries, i) {
			part.Specs = append(part.Specs, entry)
			if entry.Test == nil || !entry.Test.Dependency {
				part.Plan.Specs++
			}
		} else if entry.Test != nil && entry.Verdict != schema.VerdictPassed && entry.Verdict != schema.VerdictSkipped {
			gap = "a test that did not pass may have stopped before it made a proof of this story"
		}
	}
	part.Conclude()
	return part, strings.Trim(missingFrom(whole)+"; "+gap, "; ")
}

// decidingProofs returns the signed proofs that an entry's verdict rests on.
// A retry replaces the attempts before it, but in a score each one counts.
func decidingProofs(entry schema.Entry) []schema.Attempt {
	attempts := entry.Deciding().Proofs()
	if entry.Score != nil {
		attempts = entry.Proofs()
	}
	return slices.DeleteFunc(slices.Clone(attempts), func(a schema.Attempt) bool { return a.BundleSHA256 == "" })
}

// storyProofs gathers the proofs of one story.
type storyProofs struct {
	// linked is true if no files are wanted, and passed if every proof passed when it was verified.
	linked, passed bool
	// names has the zips or the folders of each entry's proofs, by its label.
	names    map[string][]string
	warnings []string
	zips     []File
	bytes    int
	// ofFailures and ofPasses have each proof's report and picture.
	ofFailures, ofPasses [][]File
}

func (s *storyProofs) add(suite *Evidence, label, dir string) error {
	member, err := suite.member(dir)
	if err != nil {
		return err
	}
	defer member.Close()
	s.passed = s.passed && member.verified.Passed
	for _, message := range messagesOf(member.verified.Report.Warnings) {
		s.warnings = append(s.warnings, label+": "+message)
	}
	if s.linked {
		s.names[label] = append(s.names[label], dir)
		return nil
	}
	p, err := member.Parcel(nil)
	if err != nil {
		return err
	}
	if s.bytes += len(p.files[0].Data); s.bytes > limits.TicketZipBytes {
		return tooLarge("the story's proofs are", "share the zip")
	}
	s.names[label], s.zips = append(s.names[label], p.files[0].Name), append(s.zips, p.files[0])
	if member.verified.Passed {
		s.ofPasses = append(s.ofPasses, p.files[1:])
	} else {
		s.ofFailures = append(s.ofFailures, p.files[1:])
	}
	return nil
}
