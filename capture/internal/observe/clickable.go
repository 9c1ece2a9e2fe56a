package observe

import (
	"cmp"
	"context"

	"browserproof/capture/internal/page"
	"browserproof/schema"
)

// clickHeights are the heights, as fractions of the window, to which we scroll an element that is out of view or under a fixed bar.
var clickHeights = []float64{0.5, 0.02, 0.98}

// readClickable turns a match that says whether its element is enabled into one that says whether
// a click reaches it, with what is in the way as its label. Whether it is seen is left to the pictures.
func (l *Look) readClickable(ctx context.Context, p page.Piece, match *schema.Match) (err error) {
	if p.Custom {
		err = readInternals(ctx, p, "enabled", match)
	}
	switch {
	case err != nil:
		return err
	case match.Value == nil || *match.Value != "true":
		match.Label = "it is disabled"
	case p.Hidden.IsFinal():
		match.Label = p.Hidden.Why
	default:
		match.Label, err = l.obstacleAnywhere(ctx, p)
	}
	if match.Label != "" {
		match.Value, match.Flaw = new("false"), nil
	}
	return err
}

// obstacleAnywhere returns what keeps a click from an element however the page is scrolled, or "". It scrolls back.
func (l *Look) obstacleAnywhere(ctx context.Context, p page.Piece) (obstacle string, err error) {
	if obstacle, err = obstacleHere(ctx, p); err != nil || obstacle == "" {
		return obstacle, err
	}
	// Scrolling may change the page, so the window as it stood is taken first.
	if !l.rereading {
		if err := l.camera.EnsureHome(ctx); err != nil {
			return "", err
		}
	}
	defer func() { err = cmp.Or(err, l.root.Restore(ctx, err)) }()
	for i, height := range clickHeights {
		if _, err := p.Reveal(ctx, 0, height); err != nil {
			return "", err
		}
		here, err := obstacleHere(ctx, p)
		if err != nil || here == "" {
			return "", err
		} else if i == 0 { // in the middle of the window, it is least likely to be a bar that is named
			obstacle = here
		}
	}
	return obstacle, nil
}

// obstacleHere asks the element's document, and then each one around it, what a click would hit instead.
func obstacleHere(ctx context.Context, p page.Piece) (string, error) {
	var reach struct {
		Points   [][2]float64
		Obstacle string
	}
	err := p.Frame.Ask(ctx, &reach, "clickPoints", p.ID)
	for f := p.Frame; err == nil && len(reach.Points) > 0 && f.Parent != nil; f = f.Parent {
		err = f.Parent.Ask(ctx, &reach, "frameClickPoints", f.Index, reach.Points)
	}
	if len(reach.Points) > 0 {
		return "", err
	}
	return reach.Obstacle, err
}
