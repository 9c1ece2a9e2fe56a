package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
)

// frameTimeout bounds reading one frame, so that a stuck advertisement costs only itself.
const frameTimeout = 2 * time.Second

// A Concealment is a style that hides something. It is final if scrolling cannot reveal the thing.
type Concealment struct {
	Why   string
	Final bool
}

// An Owner is the element that holds a frame.
type Owner struct {
	Element string
	// Segment is its place among the segments of its own document.
	Segment int
	Hidden  *Concealment
}

// A Frame is one document as it was read. The tab's own is the root of a tree of them.
type Frame struct {
	Tab *Tab
	// Observer is nil if there is no document, or it could not be read. Unread then says why not.
	Observer engine.Realm
	Unread   string

	Parent   *Frame
	Children []*Frame
	// Index is the frame's place among its parent's children.
	Index int
	Owner

	URL, Title string
	Status     int
	Segments   []textmatch.Segment

	// reading is the number by which the observer knows this reading.
	reading int
	text    *textmatch.Page
}

// documentReading is what the observer returns of a reading.
type documentReading struct {
	URL, Title string
	Status     int
	// Texts and Flags have an entry for each segment, and Shown for those that a style shows in another case.
	Texts []string
	Flags []uint8
	Shown map[int]string
	// NeedsLayout is true if generated content has a counter or a quote, whose text only the engine can tell.
	NeedsLayout bool
	TookMs      int
	Passwords   []string
	Frames      []Owner
}

// A reader makes one reading of a tab's frames.
type reader struct {
	// ID numbers the reading, and Keep is the one earlier reading that is still in use.
	ID       int    `json:"id"`
	Keep     int    `json:"keep"`
	WithText bool   `json:"withText"`
	Channel  string `json:"channel"`
	frames   int
}

// Read reads the tab's document and its frames. The observers forget every earlier reading but keep, which may be nil.
func (t *Tab) Read(ctx context.Context, keep *Frame, withText bool) (*Frame, error) {
	observer, err := t.Observer(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{ID: t.nextSerial(), WithText: withText, Channel: t.Channel}
	if keep != nil {
		r.Keep = keep.reading
	}
	root := &Frame{Tab: t, Observer: observer}
	err = r.read(ctx, root)
	if t.LastURL = cmp.Or(root.URL, t.LastURL); err != nil {
		return nil, err
	}
	return root, nil
}

func (r *reader) read(ctx context.Context, f *Frame) error {
	d, err := r.readDocument(ctx, f.Observer)
	if err != nil {
		return err
	}
	r.fill(f, d)
	for _, child := range f.Children {
		if err := r.readChild(ctx, child); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			child.Observer, child.Unread = nil, fmt.Sprintf("the frame %s could not be read: %v", child.Element, err)
		}
	}
	return nil
}

func (r *reader) readDocument(ctx context.Context, observer engine.Realm) (d documentReading, err error) {
	if err := observer.FindClosedRoots(ctx, "addClosedRoot"); err != nil {
		return d, err
	}
	if err = observer.Call(ctx, &d, "read", r, false); err != nil || !d.NeedsLayout {
		return d, err
	}
	if err := observer.FindGeneratedText(ctx, "addLaidOut"); err != nil {
		return d, err
	}
	d = documentReading{}
	err = observer.Call(ctx, &d, "read", r, true)
	return d, err
}

func (r *reader) fill(f *Frame, d documentReading) {
	f.Tab.slowest = max(f.Tab.slowest, time.Duration(d.TookMs)*time.Millisecond)
	f.Tab.Secrets.AddTyped(d.Passwords...)
	f.Tab.Secrets.AddAddress(d.URL)
	f.reading, f.URL, f.Title, f.Status = r.ID, d.URL, d.Title, d.Status
	for i, flags := range d.Flags {
		f.Segments = append(f.Segments, textmatch.Segment{
			Text: d.Texts[i], Shown: d.Shown[i], Hidden: flags&1 != 0,
			InMarkup: textmatch.Join(flags >> 1 & 3), InSource: textmatch.Join(flags >> 3 & 3), OnScreen: textmatch.Join(flags >> 5 & 3),
		})
	}
	for i, owner := range d.Frames {
		if f.Hidden != nil && (owner.Hidden == nil || f.Hidden.Final) {
			owner.Hidden = f.Hidden
		}
		f.Children = append(f.Children, &Frame{Tab: f.Tab, Parent: f, Index: i, Owner: owner})
	}
}

func (r *reader) readChild(ctx context.Context, f *Frame) (err error) {
	if r.frames++; r.frames > limits.Frames {
		return fmt.Errorf("the page has more than %d frames", limits.Frames)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, frameTimeout, errors.New("it is not responding"))
	defer cancel()
	if f.Observer, err = f.Parent.Observer.Frame(ctx, "frameOwner", r.ID, f.Index); f.Observer == nil {
		return err
	}
	return r.read(ctx, f)
}

// Ask calls a method of the observer that takes the number of a reading as its first argument.
func (f *Frame) Ask(ctx context.Context, result any, method string, args ...any) error {
	return f.Observer.Call(ctx, result, method, append([]any{f.reading}, args...)...)
}

// Tree yields f and all the frames inside it, read or not.
func (f *Frame) Tree() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		for queue := []*Frame{f}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			queue = append(queue, queue[0].Children...)
		}
	}
}

// Documents yields the frames of the tree that were read.
func (f *Frame) Documents() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		for inner := range f.Tree() {
			if inner.Observer != nil && !yield(inner) {
				return
			}
		}
	}
}

// Text returns the document's text, ready to be searched.
func (f *Frame) Text() *textmatch.Page {
	if f.text == nil {
		f.text = textmatch.NewPage(f.Segments)
	}
	return f.text
}

// Restore undoes what a look did to the frames of the tree: scrolling, style sheets and stillness.
// It runs even when ctx is cancelled, unless failure says that the page does not answer.
func (f *Frame) Restore(ctx context.Context, failure error) error {
	if errors.Is(failure, engine.ErrUnresponsive) {
		return nil
	}
	ctx, cancel := f.Tab.Bound(context.WithoutCancel(ctx), f.Tab.Grace())
	defer cancel()
	for inner := range f.Documents() {
		if inner != f {
			_ = inner.Observer.Call(ctx, nil, "restore") // a frame that has gone needs no restoring
		}
	}
	return f.Observer.Call(ctx, nil, "restore")
}
