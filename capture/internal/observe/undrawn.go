package observe

import (
	"cmp"
	"context"
	"fmt"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/page"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// What is not in a reading may be in the page all the same: as pixels, or as rows that are drawn only when a person scrolls to them.

// undrawn is what the observer says of those parts of a document, or of one element.
type undrawn struct {
	// Picture is the largest canvas or PDF. Its area, and the Area of the whole, are in CSS pixels.
	Picture struct {
		Element string
		Area    float64
		// Readable is false for a PDF in the browser's own viewer.
		Readable bool
	}
	Area float64
	// List describes a virtual list, if there is one.
	List string
	// Unread has what the browser draws outside any text node: a broken image's words, a list's markers, captions, and SVG's <use>.
	// It is asked for only when a text is claimed to be absent.
	Unread []struct{ Element, Text string }
}

func (u undrawn) pictureDoubt(whole float64) string {
	if u.Picture.Area == 0 || u.Picture.Area < whole/2 {
		return ""
	}
	return fmt.Sprintf(`most of what shows is %s, whose content is not read; name a target outside it, or compare it with a "screenshot"`, u.Picture.Element)
}

// largeCanvas is the area, in CSS pixels, from which a canvas is worth a word when a text is not found.
const largeCanvas = 200 * 150

// textDoubt is [undrawn.pictureDoubt] for a text, which can be read from the picture if the spec asks.
func (u undrawn) textDoubt(q *query, whole float64) string {
	const advice = `add "drawn": true to read it`
	switch doubt := u.pictureDoubt(whole); {
	case !u.Picture.Readable:
		return doubt
	case q.Drawn:
		return ""
	case doubt != "":
		return fmt.Sprintf("most of what shows is %s, whose content is not read; %s, or name a target outside it", u.Picture.Element, advice)
	case !q.Not && u.Picture.Area >= largeCanvas:
		return fmt.Sprintf("the content of %s is not read; %s", u.Picture.Element, advice)
	}
	return ""
}

// unreadDoubt says where a text that is claimed to be absent may show without being read.
func (u undrawn) unreadDoubt(q *query) string {
	wanted := textmatch.New(q.Equals, q.Contains, q.Matches, q.IgnoreCase).AsRead().Folded()
	for _, unread := range u.Unread {
		if len(wanted.Places(textmatch.Fold(unread.Text))) > 0 {
			return fmt.Sprintf("%s may show it, in a place where text is not read", unread.Element)
		}
	}
	return ""
}

func listDoubt(list string) string {
	if list == "" {
		return ""
	}
	return fmt.Sprintf("the list %s draws only what is scrolled into view; filter it until all its rows are drawn, or name a target outside it", list)
}

// doubtUnreadText records why a text that is not found in scopes may be there all the same.
func (l *Look) doubtUnreadText(ctx context.Context, q *query, scopes []scope) error {
	if !q.Not && (len(q.Candidates) > 0 || !l.explaining) {
		return nil
	}
	var whole float64
	for _, s := range scopes {
		var u undrawn
		if s.frame.Hidden != nil {
			continue
		} else if err := s.frame.Ask(ctx, &u, "undrawn", s.element, q.Not && !q.IsTyped()); err != nil {
			return err
		}
		// A frame is measured against the document or the target that it is in.
		if whole == 0 || s.whole {
			whole = u.Area
		}
		if q.o.Doubt = cmp.Or(u.textDoubt(q, whole), listDoubt(u.List), u.unreadDoubt(q), s.counterDoubt(q)); q.o.Doubt != "" {
			break
		}
	}
	return nil
}

// doubtUndrawnElements records why an element that is claimed to be absent, or more elements than a count allows, may be there all the same.
func (l *Look) doubtUndrawnElements(ctx context.Context, q *query) error {
	traits := q.Traits()
	if undoneByMore := traits.OneMatchDecides && q.Not || traits.CountsMatches && (q.Not || q.AtMost != nil); !undoneByMore {
		return nil
	}
	hasList := false
	for f := range l.root.Documents() {
		var u undrawn
		if err := f.Ask(ctx, &u, "undrawn", -1, false); err != nil {
			return err
		}
		// A selector asks about the markup, where nothing is drawn. A role or a label asks about what a person sees.
		if hasList = hasList || u.List != ""; f == l.root && len(q.Candidates) == 0 && (q.Role != "" || q.Label != "") && u.Picture.Area > 0.85*u.Area {
			q.o.Doubt = u.pictureDoubt(u.Area)
		}
	}
	if !hasList || q.o.Doubt != "" {
		return nil
	}
	// It can only be among the undrawn rows if the drawn ones hold others of its kind.
	kindred, _, err := l.root.Find(ctx, act.Kindred(q.Target), page.Question{})
	if act.IsRefusal(err) {
		kindred, _, err = l.root.Find(ctx, schema.Target{Selector: "*", Frame: q.Frame}, page.Question{})
	}
	pieces := map[*page.Frame][]int{}
	for _, p := range kindred {
		pieces[p.Frame] = append(pieces[p.Frame], p.ID)
	}
	for f, ids := range pieces {
		var list string
		err = cmp.Or(err, f.Ask(ctx, &list, "virtualListHolding", ids))
		q.o.Doubt = cmp.Or(q.o.Doubt, listDoubt(list))
	}
	return err
}
