package page

import (
	"context"
	"fmt"
	"math"

	"browserproof/capture/internal/act"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// A Piece is an element, or a range of text, that matched something. The observer holds on to it.
type Piece struct {
	Frame *Frame `json:"-"`
	// ID is the observer's number for it within the reading.
	ID int `json:"piece"`
	// Element describes the element, or the one that holds the text.
	Element string
	Hidden  *Concealment

	// These answer a [Question] about an element; [schema.Match] explains them.
	Value                *string
	Label, Lacks         string
	Off, Numeric, Secret bool
	Doubt                string
	Flaw                 *schema.Flaw
	// Names are the texts that its accessible name or its label may come from.
	Names []string
	// NoArea is true for an element that has no place in which it could paint, such as an empty live region.
	NoArea bool
	// Custom is true for a custom element, of which only the engine can read what was asked.
	Custom bool
	// Span is the element's segments, from and up to. It is nil if the element came after the text was read.
	Span *[2]int
}

// Is reports whether two pieces of one reading are the same.
func (p Piece) Is(other Piece) bool { return p.Frame == other.Frame && p.ID == other.ID }

// A Question says what the observer is to read from each element that it finds.
type Question struct {
	Type      string  `json:"type"`
	Is        string  `json:"is,omitempty"`
	Attribute string  `json:"attribute,omitempty"`
	Property  string  `json:"property,omitempty"`
	Equals    *string `json:"equals,omitempty"`
	// AsDrawn puts in the place of a hidden or bare control the element that draws it.
	AsDrawn bool `json:"asDrawn,omitempty"`
	// Named asks for [Piece.Names].
	Named bool `json:"named,omitempty"`
	// Measured asks for [Piece.NoArea].
	Measured bool `json:"measured,omitempty"`
}

// Find returns a piece for each of a target's elements, and how many elements there are, which
// is more if some could not be reached. f is the root. A bad selector gives an [*act.Refusal].
func (f *Frame) Find(ctx context.Context, target schema.Target, q Question) (found []Piece, count int, err error) {
	token := fmt.Sprint(f.Tab.nextSerial())
	if count, err = f.handOver(ctx, target, token); err != nil {
		return nil, 0, err
	}
	found, err = f.collect(ctx, token, q, min(count, limits.Matches))
	return found, count, err
}

// handOver gives a target's elements to the observers under a token, and counts them.
func (f *Frame) handOver(ctx context.Context, target schema.Target, token string) (int, error) {
	// Playwright first loads a large script of its own into each document, which plain CSS can do without.
	if css := act.PlainCSS(target); css != "" {
		var count *int
		if err := f.Observer.Call(ctx, &count, "select", css, token); err != nil {
			return 0, err
		} else if count != nil {
			return *count, nil
		}
	}
	return f.Tab.Playwright.HandOver(ctx, target, token)
}

// FindInAllFrames returns a piece for each element that a selector matches, in any frame under the root f.
func (f *Frame) FindInAllFrames(ctx context.Context, selector string, q Question) ([]Piece, error) {
	token := fmt.Sprint(f.Tab.nextSerial())
	if count, err := f.Tab.Playwright.HandOverInAllFrames(ctx, selector, token); count == 0 {
		return nil, err
	}
	return f.collect(ctx, token, q, math.MaxInt32)
}

// collect makes pieces of the elements that were handed over under a token, until it has enough.
func (f *Frame) collect(ctx context.Context, token string, q Question, enough int) (all []Piece, err error) {
	for document := range f.Documents() {
		if len(all) >= enough {
			break
		}
		var found []Piece
		if err := document.Ask(ctx, &found, "takeElements", token, q, enough); err != nil {
			return nil, err
		}
		all = append(all, document.own(found)...)
	}
	return all, nil
}

// TextPieces makes a piece of each span of each occurrence of a text in this document.
// With anyDigits, a piece stays the same piece when its digits change, as a clock's do.
func (f *Frame) TextPieces(ctx context.Context, occurrences [][]textmatch.Span, anyDigits bool) (pieces [][]Piece, err error) {
	if len(occurrences) > 0 {
		err = f.Ask(ctx, &pieces, "takeText", occurrences, anyDigits)
	}
	for _, some := range pieces {
		f.own(some)
	}
	return pieces, err
}

func (f *Frame) own(pieces []Piece) []Piece {
	for i := range pieces {
		pieces[i].Frame = f
	}
	return pieces
}

// Reveal scrolls a piece's own document, and then each one around it, until one unit of the piece
// (a character, or a part of an element) is at height, a fraction of the window from its top.
func (p Piece) Reveal(ctx context.Context, unit int, height float64) (moved bool, err error) {
	windows, err := Windows(ctx, p.Frame)
	if err != nil {
		return false, err
	}
	var revealed struct {
		Moved bool
		Rect  Rect
	}
	err = p.Frame.Ask(ctx, &revealed, "reveal", p.ID, unit, height, windows[p.Frame].Locked)
	for f := p.Frame; err == nil && f.Parent != nil; f = f.Parent {
		moved = moved || revealed.Moved
		err = f.Parent.Ask(ctx, &revealed, "revealFrame", f.Index, revealed.Rect, height, windows[f.Parent].Locked)
	}
	return moved || revealed.Moved, err
}
