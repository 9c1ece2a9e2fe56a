package htmlreport

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"browserproof/internal/leaf/devices"
	"browserproof/schema"
)

// A figure is a picture with the outlines that are drawn over it.
type figure struct {
	*schema.Picture
	inlinePNG
	ID, Title string
	Outlines  []*outline
	Gutter    gutter
	// Frame is its number among the replay's frames, or 0.
	Frame int
	// compared is true if a check shows it, in a comparison or beside a defect.
	compared bool
	// ratio is the number of its pixels to a pixel of the window that it was taken in.
	ratio float64
}

// ShownWidth is the width of the picture at life size, in CSS pixels.
func (f *figure) ShownWidth() int { return f.shown(f.Width) }

func (f *figure) shown(pixels int) int { return int(math.Round(float64(pixels) / f.ratio)) }

// pixelRatio is that of the device that r was made on, or else 1.
func pixelRatio(r *schema.Report) float64 {
	if e := r.Browser.Emulation; e != nil {
		if device, ok := devices.Find(e.Device); ok {
			return device.PixelRatio
		}
	}
	return 1
}

// Tall reports whether the picture scrolls in a frame of its own, so that the
// rest of the report stays within reach.
func (f *figure) Tall() bool { return f.shown(f.Height) > 2400 && f.Height > 2*f.Width }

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
		f := &figure{Picture: pic, inlinePNG: inlinePNG{out, data}, ID: fmt.Sprintf("picture-%d", i+1), ratio: pixelRatio(p.Report)}
		figures[pic.Path] = f
		p.assignSection(f, takenAfter[pic.Path])
	}
	for _, s := range p.StepRows {
		if f := figures[s.Picture]; f != nil {
			s.FigureID = f.ID
		}
	}
	d := outliner{figures, map[schema.Place]*outline{}}
	d.outlineChecks(p.all)
	p.CloseUps = slices.DeleteFunc(p.CloseUps, func(f *figure) bool { return f.compared })
	p.Replay = p.newReplay(d)
	for _, f := range figures {
		f.layOutGutter()
	}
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
		after.Figure, f.Title = f, after.Name+": "+cmp.Or(f.Caption, "the page afterwards")
		return
	default:
		p.CloseUps, title = append(p.CloseUps, f), fmt.Sprintf("Close-up %d", len(p.CloseUps)+1)
	}
	f.Title = cmp.Or(f.Caption, title)
}
