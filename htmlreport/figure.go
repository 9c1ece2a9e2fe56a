package htmlreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"browserproof/schema"
)

// A figure is a picture with the outlines that are drawn over it.
type figure struct {
	*schema.Picture
	inlinePNG
	ID, Title string
	Outlines  []*outline
	compared  bool
}

// Tall reports whether the picture scrolls in a frame of its own, so that the
// rest of the report stays within reach.
func (f *figure) Tall() bool { return f.Height > 2400 && f.Height > 2*f.Width }

// addFigures gives each picture one place in the page. The card only repeats
// the page, and is left out.
func (p *page) addFigures(files map[string][]byte, out io.Writer) error {
	takenAfter := map[string]*step{}
	for _, s := range p.StepRows {
		takenAfter[s.Picture] = cmp.Or(takenAfter[s.Picture], s)
	}
	figures := map[string]*figure{}
	for i := range p.Pictures {
		pic := &p.Pictures[i]
		if pic.Kind == "card" || figures[pic.Path] != nil {
			continue
		}
		data, ok := files[pic.Path]
		if !ok {
			return fmt.Errorf("the report names the picture %q, which is not among its files", pic.Path)
		}
		f := &figure{Picture: pic, inlinePNG: inlinePNG{out, data}, ID: fmt.Sprintf("picture-%d", i+1)}
		figures[pic.Path] = f
		p.assignSection(f, takenAfter[pic.Path])
	}
	for _, s := range p.StepRows {
		if f := figures[s.Picture]; f != nil {
			s.FigureID = f.ID
		}
	}
	drawOutlines(p.all, figures)
	p.CloseUps = slices.DeleteFunc(p.CloseUps, func(f *figure) bool { return f.compared })
	p.Replay = p.newReplay(figures, slices.Clone(p.Pages))
	return nil
}

// assignSection decides where in the report a picture is shown, and gives it its
// title.
func (p *page) assignSection(f *figure, after *step) {
	var title string
	switch {
	case f.Kind == "page" && len(p.Pages) == 0:
		p.Pages, title = append(p.Pages, f), "The page at the end of the run"
	case f.Kind == "page":
		p.Pages, title = append(p.Pages, f), fmt.Sprintf("The page, part %d", len(p.Pages)+1)
	case f.Kind == "frame" && slices.ContainsFunc(p.Timeline, func(e schema.Event) bool { return e.Picture == f.Path }):
		return // The replay shows it.
	case after != nil:
		after.Figure, title = f, after.Name+": the page afterwards"
	default:
		p.CloseUps, title = append(p.CloseUps, f), fmt.Sprintf("Close-up %d", len(p.CloseUps)+1)
	}
	f.Title = cmp.Or(f.Caption, title)
}
