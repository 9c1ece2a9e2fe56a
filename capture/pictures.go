package capture

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"time"

	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Picture is a PNG file for the evidence.
type Picture struct {
	schema.Picture
	PNG []byte
}

// An Album is the pictures of one look.
type Album struct {
	// Pictures starts with the one that was asked for by name.
	Pictures []Picture
	// Window is the window as it was judged.
	Window []byte
	// Notes say what was cut short.
	Notes []string
	// Scrolled is true if the page was scrolled for the pictures, after the
	// look. Disturbed is true if a change since then says nothing against the
	// look: the page reacts to scrolling, or what was seen is a toast or the like.
	Scrolled, Disturbed bool
}

// PictureOptions say which pictures to make of a look.
type PictureOptions struct {
	// FullPage asks for final.png, and FullPageUntil bounds the time for it.
	// Without it the first picture is the window, as pictures/Name.png.
	FullPage      bool
	FullPageUntil time.Time
	Name, Caption string
}

// NewPicture describes a PNG file.
func NewPicture(path, kind, caption string, png []byte) Picture {
	size, _ := pixels.Size(png)
	return Picture{schema.Picture{Path: path, Kind: kind, Caption: caption, Width: size.X, Height: size.Y, SHA256: digestOf(png)}, png}
}

func digestOf(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}

func (a *Album) add(path, kind, caption string, png []byte) {
	a.Pictures = append(a.Pictures, NewPicture(path, kind, caption, png))
}

// Pictures returns pictures that show all that the look saw, and records in its
// observations where each match is in them. It returns nil if the look's document is gone.
func (l *Look) Pictures(ctx context.Context, o PictureOptions) (*Album, error) {
	if l.root == nil {
		return nil, nil
	}
	album, err := l.album(ctx, o)
	if errors.Is(err, errChanged) {
		return nil, nil
	}
	return album, l.tab.diagnose(err)
}

func (l *Look) album(ctx context.Context, o PictureOptions) (*Album, error) {
	if err := l.ensureHomeInTime(ctx); err != nil {
		return nil, err
	}
	window, err := l.home.maskedPNG()
	if err != nil {
		return nil, err
	}
	album, page := &Album{Window: window}, &sheet{}
	if !o.FullPage {
		album.add("pictures/"+o.Name+".png", "step", o.Caption, window)
	} else {
		whole, cancel := l.tab.bound(ctx, time.Until(o.FullPageUntil)+2*l.tab.grace())
		defer cancel()
		if page, err = l.stitch(whole, o.FullPageUntil); err != nil {
			return nil, err
		}
		album.addSheet(page)
		album.Disturbed = page.reacted || l.fleeting
	}
	l.placeFindings(album, page)
	err = l.placeMatches(album, page, o.Name)
	l.addComparisons(album, o.Name)
	return album, err
}

func (a *Album) addSheet(s *sheet) {
	a.Notes, a.Scrolled = s.notes, s.img != nil
	if s.img == nil {
		a.add("final.png", "page", "", a.Window)
		return
	}
	for top := 0; top < s.img.Rect.Dy(); top += limits.PictureHeight {
		part := s.img.SubImage(image.Rect(0, top, s.img.Rect.Dx(), top+limits.PictureHeight)).(*image.RGBA)
		png := pixels.Encode(part)
		if top == 0 {
			a.add("final.png", "page", "", png)
			continue
		}
		path := fmt.Sprintf("pictures/page-%d.png", len(a.Pictures)+1)
		a.add(path, "page", fmt.Sprintf("The page from %d px on", top), png)
		a.Notes = append(a.Notes, fmt.Sprintf("The page is taller than one picture; from %d px on it is in %s.", top, path))
	}
}

// placeMatches goes view by view, so that only one is decoded at a time.
func (l *Look) placeMatches(album *Album, page *sheet, name string) error {
	type wanted struct {
		match *schema.Match
		rect  image.Rectangle
	}
	byView := map[*view][]wanted{}
	for i, q := range l.queries {
		for k, c := range q.recorded() {
			sights := c.sights
			if !c.match.Seen {
				sights = nil
				if c.missed != nil && c.missed.view == l.home {
					sights = []sight{*c.missed}
				}
			}
			for _, s := range sights {
				byView[s.view] = append(byView[s.view], wanted{&l.Observations[i].Matches[k], s.rect.Intersect(image.Rectangle{Max: s.view.size})})
			}
		}
	}
	closeUps := 0
	for _, v := range l.views {
		closeUp := ""
		for _, w := range byView[v] {
			place, err := album.placeInPage(page, v, v == l.home, w.rect)
			if err != nil {
				return err
			}
			if place == nil && closeUp == "" && w.match.Seen {
				if closeUps++; closeUps <= limits.CloseUps {
					closeUp = fmt.Sprintf("pictures/%s-close-up-%d.png", name, closeUps)
					png, err := v.maskedPNG()
					if err != nil {
						return err
					}
					album.add(closeUp, "close-up", "The window where "+w.match.Element+" was seen", png)
				}
			}
			if place == nil && closeUp != "" {
				place = placeIn(closeUp, w.rect)
			}
			w.match.Masked = w.match.Masked || w.match.Seen && v.hides(w.rect)
			if w.match.Place == nil {
				w.match.Place = place
			}
		}
		v.forget()
	}
	if closeUps > limits.CloseUps {
		album.Notes = append(album.Notes, fmt.Sprintf("Only the first %d close-ups were kept.", limits.CloseUps))
	}
	return nil
}

// placeInPage returns where the album's first pictures show what v shows in r, or nil if they do not.
func (a *Album) placeInPage(page *sheet, v *view, home bool, r image.Rectangle) (*schema.Place, error) {
	if page.img == nil {
		if !home {
			return nil, nil
		}
		return placeIn(a.Pictures[0].Path, r), nil
	}
	offset := page.offset(v)
	moved := r.Add(offset)
	part := moved.Min.Y / limits.PictureHeight
	if !moved.In(page.img.Rect) || part != (moved.Max.Y-1)/limits.PictureHeight || moved.Empty() {
		return nil, nil
	}
	if !home {
		if img, err := v.masked(); err != nil || !pixels.Alike(img, r, page.img, offset) {
			return nil, err
		}
	}
	return placeIn(a.Pictures[part].Path, moved.Sub(image.Pt(0, part*limits.PictureHeight))), nil
}

func placeIn(picture string, r image.Rectangle) *schema.Place {
	return &schema.Place{Picture: picture, X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
}
