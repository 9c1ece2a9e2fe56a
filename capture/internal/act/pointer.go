package act

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/assert"
	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// This file has the steps for which we find the point ourselves. They hold on to elements by their
// handles, since a stand-in has no selector, and a list that is being sorted changes what one matches.

//go:embed pointer.js
var pointerScript string

// retry calls try until it names no obstacle, in the words of Playwright's log, or the step's time is up.
func (a action) retry(try func(count int) (obstacle string, err error)) error {
	end := time.Now().Add(time.Duration(*a.timeout()) * time.Millisecond)
	for count := 0; ; count++ {
		obstacle, err := try(count)
		if err != nil || obstacle == "" {
			return err
		} else if time.Now().After(end) {
			return &Refusal{log: "- " + obstacle, TimedOut: true}
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// argument returns a point as Playwright can pass it to a script.
func argument(p *schema.Point) any {
	if p == nil {
		return nil
	}
	return map[string]any{"x": p.X, "y": p.Y}
}

// number reads a script's number, which Playwright gives as an int if it is whole.
func number(value any) float64 {
	if whole, ok := value.(int); ok {
		return float64(whole)
	}
	fraction, _ := value.(float64)
	return fraction
}

// pointIn returns where in the tab's window a position in an element is, or nil if the element has no box.
func pointIn(element playwright.ElementHandle, position *schema.Point) (*schema.Point, error) {
	box, err := element.BoundingBox()
	if err != nil || box == nil || box.Width*box.Height == 0 {
		return nil, err
	}
	answer, err := element.Evaluate(calling(pointerScript, "aimAt"), argument(position))
	offset, _ := answer.([]any)
	if len(offset) != 2 {
		return nil, err
	}
	return &schema.Point{X: box.X + number(offset[0]), Y: box.Y + number(offset[1])}, nil
}

// obstacleAt returns what lies over an element, or over a frame that it is in, at a point of the tab's window.
func obstacleAt(element playwright.ElementHandle, at schema.Point) (string, error) {
	box, err := element.BoundingBox()
	if err != nil || box == nil {
		return "element is not visible", err
	}
	answer, err := element.Evaluate(calling(pointerScript, "obstacleAt"), argument(&schema.Point{X: at.X - box.X, Y: at.Y - box.Y}))
	if obstacle, _ := answer.(string); err != nil || obstacle != "" {
		return obstacle, err
	}
	frame, err := element.OwnerFrame()
	if err != nil || frame == nil || frame.ParentFrame() == nil {
		return "", err
	}
	owner, err := frame.FrameElement()
	if err != nil {
		return "", err
	}
	return obstacleAt(owner, at)
}

// bringIntoView waits until an element stands still. Later tries put it elsewhere in the window, to get it from under a fixed bar.
func (a action) bringIntoView(element playwright.ElementHandle, try int) error {
	if try > 0 {
		block := []string{"start", "center", "end"}[try%3]
		if _, err := element.Evaluate(`(el, block) => el.scrollIntoView({block, inline: "nearest", behavior: "instant"})`, block); err != nil {
			return err
		}
	}
	//nolint:staticcheck // see the top of the file
	return element.ScrollIntoViewIfNeeded(playwright.ElementHandleScrollIntoViewIfNeededOptions{Timeout: a.timeout()})
}

// tap does not use Playwright's checks for a click, which move the mouse and so open what only a mouse can.
func (a action) tap() error {
	return a.retry(func(try int) (string, error) {
		element, position, err := a.touched()
		if err != nil {
			return "", err
		}
		var at *schema.Point
		// An element that was drawn anew meanwhile has no box, and the next try finds its successor.
		if err := onlyTimeout(a.bringIntoView(element, try)); err != nil {
			return "", err
		} else if at, _ = pointIn(element, position); at == nil {
			return "element is not visible", nil
		}
		if obstacle, err := obstacleAt(element, *at); err != nil || obstacle != "" || a.trial {
			return obstacle, err
		}
		return "", a.touch(*at)
	})
}

// touched returns what a finger lands on, which for a hidden checkbox is its label or drawing.
func (a action) touched() (playwright.ElementHandle, *schema.Point, error) {
	s, err := a.findStandIn()
	if err != nil {
		return nil, nil, err
	} else if s != nil {
		return s.element, (*schema.Point)(s.position), nil
	}
	element, err := a.handleOf(a.target)
	return element, a.Position, err
}

func (a action) handleOf(target playwright.Locator) (playwright.ElementHandle, error) {
	return target.ElementHandle(playwright.LocatorElementHandleOptions{Timeout: a.timeout()}) //nolint:staticcheck // see the top of the file
}

func (t *Tab) touch(ctx context.Context, at schema.Point) error {
	screen, ok := t.tab.(engine.Touchscreen)
	if !ok {
		return fmt.Errorf("this browser cannot be touched: %w", errors.ErrUnsupported)
	}
	return screen.Tap(ctx, at.X, at.Y)
}

// A drag goes at a person's pace, since libraries ignore one that is over at once: they start after
// some pixels and a timer, look at the pointer now and then, and take no move during an animation.
const (
	dragThreshold = 10
	dragMoves     = 10
	dragPause     = 100 * time.Millisecond
	dropPause     = 250 * time.Millisecond
)

// drag works for HTML drag and drop too in Chromium: Playwright's mouse notices when the page starts one.
func (a action) drag() error {
	drop, mouse := a.page.Locator(selectorOf(a.Drop.Target)), a.page.Mouse()
	from, err := a.grip()
	if err != nil {
		return err
	}
	// What is dragged by a distance from its own place takes that place along.
	var to *schema.Point
	if same, _ := a.target.And(drop).Count(); same == 1 {
		if to, err = a.dropPoint(drop); err != nil {
			return err
		}
	}
	if err := mouse.Down(); err != nil {
		return err
	}
	time.Sleep(dragPause)
	if a.lacksHTMLDrag && a.gripsDraggable() {
		_ = mouse.Up()
		return &Refusal{log: `it has the attribute "draggable", and Firefox's automation cannot do HTML drag and drop`}
	}
	if err = a.glide(*from, schema.Point{X: from.X + dragThreshold, Y: from.Y}, 2); err == nil && to == nil {
		// A place to drop on may show only once the drag has begun.
		time.Sleep(dragPause)
		to, err = a.dropPoint(drop)
	}
	if err != nil {
		_, _, _ = a.page.Keyboard().Press("Escape"), mouse.Move(from.X, from.Y), mouse.Up()
		return err
	}
	return a.carry(schema.Point{X: from.X + dragThreshold, Y: from.Y}, *to)
}

// gripsDraggable is asked with the button down, since some libraries set the attribute only then.
func (a action) gripsDraggable() bool {
	answer, _ := a.target.Evaluate(`(el) => !!(el.closest("[draggable=true]") ?? el.querySelector("[draggable=true]:hover"))`, nil, playwright.LocatorEvaluateOptions{Timeout: a.timeout()})
	return answer == true
}

// grip puts the mouse on the target, and returns where that is.
func (a action) grip() (*schema.Point, error) {
	if err := a.hover(); err != nil {
		return nil, err
	}
	element, err := a.handleOf(a.target)
	if err != nil {
		return nil, err
	}
	at, err := pointIn(element, a.Position)
	if err != nil {
		return nil, err
	} else if at == nil {
		return nil, &Refusal{log: "it went away when the pointer came to it"}
	}
	return at, a.page.Mouse().Move(at.X, at.Y)
}

// dropPoint waits for the place to drop on, and brings it into view.
func (a action) dropPoint(drop playwright.Locator) (at *schema.Point, err error) {
	words := assert.TargetWords(a.Drop.Target)
	element, err := a.handleOf(drop)
	if errors.Is(err, playwright.ErrTimeout) {
		return nil, &Refusal{log: "there is nowhere to drop it: nothing matches " + words}
	} else if err != nil {
		if count, _ := drop.Count(); count > 1 {
			err = &Refusal{log: fmt.Sprintf("the place to drop it, %s, is ambiguous: it has %d matches; narrow it, or pick one with nth", words, count)}
		}
		return nil, err
	}
	if a.bringIntoView(element, 0) == nil {
		at, err = pointIn(element, a.Drop.Position)
	}
	if err == nil && at == nil {
		err = &Refusal{log: "there is nowhere to drop it: " + words + " is in the page, but it is not visible"}
	}
	return at, err
}

// carry moves the pressed mouse to a point, and lets go there.
func (a action) carry(from, to schema.Point) error {
	if err := a.glide(from, to, dragMoves); err != nil {
		return err
	}
	// An HTML drop needs a dragover after the dragenter, and only a further move sends one.
	for _, pause := range []time.Duration{dropPause, dragPause} {
		time.Sleep(pause)
		if err := a.glide(schema.Point{X: to.X - 2, Y: to.Y}, to, 2); err != nil {
			return err
		}
	}
	return a.page.Mouse().Up()
}

func (a action) glide(from, to schema.Point, moves int) error {
	for i := 1; i <= moves; i++ {
		share := float64(i) / float64(moves)
		if err := a.page.Mouse().Move(from.X+(to.X-from.X)*share, from.Y+(to.Y-from.Y)*share); err != nil {
			return err
		}
	}
	return nil
}
