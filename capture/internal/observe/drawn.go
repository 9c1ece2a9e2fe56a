package observe

import (
	"cmp"
	"context"
	"slices"

	"browserproof/assert"
	"browserproof/capture/internal/drawn"
	"browserproof/capture/internal/ocr"
	"browserproof/internal/leaf/ocrfiles"
	"browserproof/schema"
)

// A drawing is the part of a text assertion that is read from pictures.
type drawing struct {
	drawn.Search
	// settled is true once the pictures have been read, or need not be.
	settled bool
}

// findPictures notes the canvases, images and videos in scopes, for [Look.readDrawings].
func (l *Look) findPictures(ctx context.Context, q *query, scopes []scope) error {
	if l.tab.Reader == nil {
		return ocrfiles.ErrNotInstalled
	}
	q.drawing = &drawing{Search: drawn.Search{Assertion: q.Assertion}}
	for _, s := range scopes {
		if s.frame.Hidden.IsFinal() {
			continue
		}
		if err := q.drawing.Add(ctx, s.frame, s.element); err != nil {
			return err
		}
	}
	q.drawing.settled = len(q.drawing.Pictures) == 0
	return nil
}

func (q *query) awaitsReading() bool { return q.drawing != nil && !q.drawing.settled }

// readDrawings reads the pictures of the assertions that the page's own text has not decided.
func (l *Look) readDrawings(ctx context.Context) error {
	survey := drawn.Survey{Root: l.root, Camera: l.camera, Reader: l.tab.Reader}
	for _, q := range l.queries {
		if !q.awaitsReading() {
			continue
		}
		// A secret can only be painted over where it has been read.
		result := assert.Judge(q.Assertion, q.AddTo(q.o))
		if q.drawing.settled = true; q.Not || q.EveryMatch || !result.Passed || result.Warning != nil || l.tab.Secrets.Len() > 0 {
			survey.Searches, q.o.Reader = append(survey.Searches, &q.drawing.Search), ocr.Name()
		}
	}
	err := survey.Run(ctx)
	l.foundSecret = survey.FoundSecret
	return err
}

// readings returns what goes into the observation after the page's own matches.
func (q *query) readings() []drawn.Reading {
	switch d := q.drawing; {
	case d == nil:
		return nil
	case len(d.Readings) == 0 && d.Nearest != nil && !q.EveryMatch:
		return []drawn.Reading{*d.Nearest}
	default:
		return d.Readings
	}
}

// observation returns all that has been observed for q.
func (q *query) observation() schema.Observation {
	o := q.AddTo(q.o)
	if q.drawing == nil {
		return o
	}
	for _, r := range q.readings() {
		o.Matches = append(o.Matches, r.Match)
	}
	if o.Doubt = cmp.Or(o.Doubt, q.drawing.Doubt); q.awaitsReading() {
		o.Incomplete = cmp.Or(o.Incomplete, "its pictures were not read")
	} else if q.EveryMatch {
		o.Incomplete = cmp.Or(o.Incomplete, q.drawing.Doubt)
	}
	return o
}

// inheritReadings takes over what an earlier look read, if the same pictures are still there.
func (q *query) inheritReadings(earlier *query) {
	same := func(a, b drawn.Picture) bool { return a.Element == b.Element && (a.Hidden == nil) == (b.Hidden == nil) }
	if q.drawing != nil && earlier.drawing != nil && slices.EqualFunc(q.drawing.Pictures, earlier.drawing.Pictures, same) {
		q.drawing, q.o.Reader = earlier.drawing, earlier.o.Reader
	}
}
