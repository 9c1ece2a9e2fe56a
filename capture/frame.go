package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
)

// frameTimeout bounds reading one frame, so that a stuck advertisement costs only itself.
const frameTimeout = 2 * time.Second

// A concealment is a style that hides something. It is final if scrolling cannot reveal it.
type concealment struct {
	Why   string
	Final bool
}

// An owner is the element that holds a frame.
type owner struct {
	Element string
	// Segment is its place among the segments of its own document.
	Segment int
	Hidden  *concealment
}

// A frame is one document as it was read.
type frame struct {
	world   *world
	reading int
	parent  *frame
	// index is the frame's place among its parent's owners.
	index int
	owner
	children []*frame
	// unread says why the document could not be read.
	unread string

	URL, Title string
	Status     int
	segments   []textmatch.Segment
	page       *textmatch.Page
}

type documentReading struct {
	URL, Title  string
	Status      int
	Texts       []string
	Flags       []uint8
	Shown       map[int]string
	NeedsLayout bool
	TookMs      int
	Passwords   []string
	Frames      []owner
}

// A readRequest names a reading, and the one earlier reading that is still in use.
type readRequest struct {
	id, keep int
	withText bool
}

func (t *Tab) readFrames(ctx context.Context, request readRequest) (*frame, error) {
	w, err := t.mainWorld(ctx)
	if err != nil {
		return nil, err
	}
	root, budget := &frame{world: w}, limits.Frames
	err = t.readFrame(ctx, root, request, &budget)
	t.lastRead = cmp.Or(root.URL, t.lastRead)
	return root, err
}

func (t *Tab) readFrame(ctx context.Context, f *frame, request readRequest, budget *int) error {
	d, err := f.world.read(ctx, request, t.session.browser.channel)
	if err != nil {
		return err
	}
	t.slowest = max(t.slowest, time.Duration(d.TookMs)*time.Millisecond)
	t.session.secrets.AddTyped(d.Passwords...)
	t.session.secrets.AddAddress(d.URL)
	f.reading, f.URL, f.Title, f.Status = request.id, d.URL, d.Title, d.Status
	for i, flags := range d.Flags {
		f.segments = append(f.segments, textmatch.Segment{
			Text: d.Texts[i], Shown: d.Shown[i], Hidden: flags&1 != 0,
			InMarkup: textmatch.Join(flags >> 1 & 3), InSource: textmatch.Join(flags >> 3 & 3), OnScreen: textmatch.Join(flags >> 5 & 3),
		})
	}
	for i, o := range d.Frames {
		child := &frame{parent: f, index: i, owner: o}
		if f.Hidden != nil && (o.Hidden == nil || f.Hidden.Final) {
			child.Hidden = f.Hidden
		}
		f.children = append(f.children, child)
		if err := t.readChild(ctx, child, request, budget); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			child.world, child.unread = nil, fmt.Sprintf("the frame %s could not be read: %v", o.Element, err)
		}
	}
	return nil
}

func (t *Tab) readChild(ctx context.Context, f *frame, request readRequest, budget *int) (err error) {
	if *budget--; *budget < 0 {
		return fmt.Errorf("the page has more than %d frames", limits.Frames)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, frameTimeout, errors.New("it is not responding"))
	defer cancel()
	if f.world, err = t.frameWorld(ctx, f.parent, f.index); f.world == nil {
		return err
	}
	return t.readFrame(ctx, f, request, budget)
}

func (w *world) read(ctx context.Context, request readRequest, channel string) (d documentReading, err error) {
	if err := w.findClosedRoots(ctx); err != nil {
		return d, err
	}
	if err = w.call(ctx, &d, "read", request.id, request.keep, request.withText, channel, false); err != nil || !d.NeedsLayout {
		return d, err
	}
	if err := w.findLaidOutText(ctx); err != nil {
		return d, err
	}
	d = documentReading{}
	return d, w.call(ctx, &d, "read", request.id, request.keep, request.withText, channel, true)
}

// tree yields f and all the frames inside it, read or not.
func (f *frame) tree() iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for queue := []*frame{f}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			queue = append(queue, queue[0].children...)
		}
	}
}

// documents yields the frames of the tree that were read.
func (f *frame) documents() iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for inner := range f.tree() {
			if inner.world != nil && !yield(inner) {
				return
			}
		}
	}
}

func (f *frame) text() *textmatch.Page {
	if f.page == nil {
		f.page = textmatch.NewPage(f.segments)
	}
	return f.page
}
