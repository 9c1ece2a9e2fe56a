package observe

import (
	"context"
	"time"

	"browserproof/assert"
	"browserproof/internal/leaf/textmatch"
)

// readingPatience is how long one look waits for the text of downloads. The reading goes on for the next look.
const readingPatience = 2 * time.Second

func (l *Look) observeDownloads(ctx context.Context, q *query) error {
	downloads, unfinished := l.tab.Log.Downloads()
	if unfinished {
		q.o.Incomplete = "a download has not finished"
	}
	l.noteLateArrival(q, "downloads")
	ctx, cancel := context.WithTimeout(ctx, min(readingPatience, time.Until(l.deadline)/2))
	defer cancel()
	c := q.Content
	pattern := textmatch.New(c.Equals, c.Contains, c.Matches, c.IgnoreCase)
	for _, d := range downloads {
		if c.IsSet() && assert.SelectsDownload(q.Assertion, d.Download) {
			found := d.File.Search(ctx, pattern)
			d.Text, d.Cut, d.Unreadable = found.Text, found.Cut, found.Unreadable
		}
		q.o.Downloads = append(q.o.Downloads, d.Download)
	}
	return nil
}
