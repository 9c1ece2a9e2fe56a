package pictures

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"

	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Picture is a PNG file for the evidence.
type Picture struct {
	schema.Picture
	PNG []byte
}

// NewPicture describes a PNG file.
func NewPicture(path, kind, caption string, png []byte) Picture {
	size, _ := pixels.Size(png)
	return Picture{schema.Picture{Path: path, Kind: kind, Caption: caption, Width: size.X, Height: size.Y, SHA256: Digest(png)}, png}
}

// Digest returns the SHA-256 of a file, in hexadecimal.
func Digest(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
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

// A Sight is a rectangle of a view, in that view's pixels.
type Sight struct {
	View *View
	Rect image.Rectangle
}

// A Binder makes an album, and tells where its pictures show the things that were seen.
type Binder struct {
	Album
	camera *Camera
	// name goes into the paths of close-ups.
	name string
	// whole is the full page, or nil if the first picture is the window.
	whole *FullPage
}

// Bind starts an album with the window, as pictures/name.png. If whole is not nil, it starts with that, as final.png.
func (c *Camera) Bind(whole *FullPage, name, caption string) (*Binder, error) {
	window, err := c.Home.MaskedPNG()
	b := &Binder{Album: Album{Window: window}, camera: c, name: name}
	switch {
	case whole == nil:
		b.Add("pictures/"+name+".png", "step", caption, window)
	case whole.Bounds.Empty():
		b.Add("final.png", "page", "", window)
	default:
		b.whole, b.Notes, b.Scrolled, b.Disturbed = whole, whole.Notes, true, whole.reacted
		err = cmp.Or(err, b.addFullPage())
	}
	if whole != nil && whole.overflow != "" {
		b.Notes = append(b.Notes, whole.overflow)
	}
	return b, err
}

// Add adds a picture.
func (b *Binder) Add(path, kind, caption string, png []byte) {
	b.Pictures = append(b.Pictures, NewPicture(path, kind, caption, png))
}

func (b *Binder) addFullPage() error {
	for top, bottom := 0, b.whole.Bounds.Dy(); top < bottom; top += limits.PictureHeight {
		png, err := b.whole.encode(top, min(top+limits.PictureHeight, bottom))
		if err != nil {
			return err
		}
		if top == 0 {
			b.Add("final.png", "page", "", png)
			continue
		}
		path := fmt.Sprintf("pictures/page-%d.png", len(b.Pictures)+1)
		b.Add(path, "page", fmt.Sprintf("The page from %d px on", top), png)
		b.Notes = append(b.Notes, fmt.Sprintf("The page is taller than one picture; from %d px on it is in %s.", top, path))
	}
	return nil
}

// A Sighting is a match, and one place where it was seen or should have been.
type Sighting struct {
	Match *schema.Match
	Sight
}

// PlaceMatches records in each match where a picture shows it. For a match that was seen
// in a view of which the first pictures do not show that part, it adds the view as a close-up.
func (b *Binder) PlaceMatches(sightings []Sighting) error {
	byView := map[*View][]Sighting{}
	for _, s := range sightings {
		s.Rect = s.Rect.Intersect(image.Rectangle{Max: s.View.Size})
		byView[s.View] = append(byView[s.View], s)
	}
	closeUps := 0
	// This goes view by view, so that only one is decoded at a time.
	for _, v := range b.camera.Views {
		closeUp := ""
		for _, s := range byView[v] {
			place, err := b.place(s.Sight)
			if err == nil && place == nil && closeUp == "" && s.Match.Seen {
				closeUps++
				closeUp, err = b.addCloseUp(s, closeUps)
			}
			if err != nil {
				return err
			}
			if place == nil && closeUp != "" {
				place = PlaceIn(closeUp, s.Rect)
			}
			s.Match.Masked = s.Match.Masked || s.Match.Seen && v.hides(s.Rect)
			if s.Match.Place == nil {
				s.Match.Place = place
			}
		}
		if v.forget(); b.whole != nil {
			b.whole.forgetAllBut(image.Rectangle{Max: v.Size}.Add(b.whole.Offset(v)))
		}
	}
	if closeUps > limits.CloseUps {
		b.Notes = append(b.Notes, fmt.Sprintf("Only the first %d close-ups were kept.", limits.CloseUps))
	}
	return nil
}

// addCloseUp returns the close-up's path, or "" if there are too many.
func (b *Binder) addCloseUp(s Sighting, number int) (string, error) {
	if number > limits.CloseUps {
		return "", nil
	}
	path := fmt.Sprintf("pictures/%s-close-up-%d.png", b.name, number)
	png, err := s.View.MaskedPNG()
	b.Add(path, "close-up", "The window where "+s.Match.Element+" was seen", png)
	return path, err
}

// PlaceBox returns where the first pictures show a box of the home view, which may reach outside the window, or nil.
func (b *Binder) PlaceBox(box image.Rectangle) *schema.Place {
	home := b.camera.Home
	shown := image.Rectangle{Max: home.Size}
	if b.whole != nil {
		shown = b.whole.Bounds.Sub(b.whole.Offset(home))
	}
	if box = box.Intersect(shown); box.Empty() {
		return nil
	}
	place, _ := b.place(Sight{home, box}) // the home view needs no decoding, so this cannot fail
	return place
}

// place returns where the first pictures show a sight, or nil if they do not.
func (b *Binder) place(s Sight) (*schema.Place, error) {
	home := s.View == b.camera.Home
	if b.whole == nil {
		if !home {
			return nil, nil
		}
		return PlaceIn(b.Pictures[0].Path, s.Rect), nil
	}
	offset, inOnePiece := b.whole.offsetOf(s.View, s.Rect)
	moved := s.Rect.Add(offset)
	part := moved.Min.Y / limits.PictureHeight
	if !inOnePiece || !moved.In(b.whole.Bounds) || part != (moved.Max.Y-1)/limits.PictureHeight || moved.Empty() {
		return nil, nil
	}
	if !home {
		if shown, err := b.whole.shows(s, offset); !shown || err != nil {
			return nil, err
		}
	}
	return PlaceIn(b.Pictures[part].Path, moved.Sub(image.Pt(0, part*limits.PictureHeight))), nil
}

// PlaceIn returns a rectangle of a picture as the report gives it.
func PlaceIn(picture string, r image.Rectangle) *schema.Place {
	return &schema.Place{Picture: picture, X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
}
