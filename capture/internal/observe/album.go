package observe

import (
	"cmp"
	"context"
	"time"

	"browserproof/capture/internal/pictures"
)

// PictureOptions say which pictures to make of a look.
type PictureOptions struct {
	// FullPage asks for final.png, and FullPageUntil bounds the time for it.
	// Without it the first picture is the window, as pictures/Name.png.
	FullPage      bool
	FullPageUntil time.Time
	Name, Caption string
}

// Pictures returns pictures that show all that the look saw, and records in its
// observations where each match is in them. It returns nil if the look's document is gone.
func (l *Look) Pictures(ctx context.Context, o PictureOptions) (*pictures.Album, error) {
	if l.root == nil {
		return nil, nil
	}
	album, err := l.album(ctx, o)
	if err != nil {
		return nil, l.tab.Diagnose(unlessRecoverable(err))
	}
	return album, nil
}

func (l *Look) album(ctx context.Context, o PictureOptions) (_ *pictures.Album, err error) {
	var whole *pictures.FullPage
	if err = l.ensureHome(ctx); err == nil && o.FullPage {
		ctx, cancel := l.tab.Bound(ctx, time.Until(o.FullPageUntil)+2*l.tab.Grace())
		defer cancel()
		whole, err = l.camera.Stitch(ctx, o.FullPageUntil)
	}
	if err != nil {
		return nil, err
	}
	binder, err := l.camera.Bind(whole, o.Name, o.Caption)
	if err != nil {
		return nil, err
	}
	binder.Disturbed = binder.Disturbed || o.FullPage && l.sawFloating
	l.placeFindings(binder)
	err = cmp.Or(l.addDefects(binder, o.Name), binder.PlaceMatches(l.sightings()))
	l.addComparisons(binder, o.Name)
	album := binder.Album // a copy, so that the decoded pictures can be freed
	return &album, err
}

// sightings returns where each recorded match was seen or, for one that was not, where it should have been.
func (l *Look) sightings() (all []pictures.Sighting) {
	for i, q := range l.queries {
		for k, c := range q.Recorded() {
			match := &l.Observations[i].Matches[k]
			if match.Seen {
				for _, sight := range c.Sights {
					all = append(all, pictures.Sighting{Match: match, Sight: sight})
				}
			} else if c.Missed != nil && c.Missed.View == l.camera.Home {
				all = append(all, pictures.Sighting{Match: match, Sight: *c.Missed})
			}
		}
		for k, r := range q.readings() {
			all = append(all, pictures.Sighting{Match: &l.Observations[i].Matches[len(q.Recorded())+k], Sight: r.Sight})
		}
	}
	return all
}

// Window returns a masked PNG of the window as it stands.
func Window(ctx context.Context, tab Subject) ([]byte, error) {
	l := &Look{tab: tab}
	if err := l.read(ctx, nil); err != nil {
		return nil, err
	}
	if err := l.camera.EnsureHome(ctx); err != nil {
		return nil, err
	}
	return l.camera.Home.MaskedPNG()
}
