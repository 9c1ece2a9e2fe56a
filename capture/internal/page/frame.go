package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
)

// frameTimeout bounds reading one frame, so that a stuck advertisement costs only itself.
const frameTimeout = 2 * time.Second

// framesAtOnce is how many frames are read at a time. More would use up each other's frameTimeout.
const framesAtOnce = 8

// A Concealment is a style that hides something. It is final if scrolling cannot reveal the thing.
type Concealment struct {
	Why   string
	Final bool
}

// IsFinal reports whether c hides a thing wherever the page is scrolled. A nil c hides nothing.
func (c *Concealment) IsFinal() bool { return c != nil && c.Final }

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
	text    func() *textmatch.Page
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
	// Unchanged is true if the segments are those of the document's latest reading, and are left out.
	Unchanged bool
	TookMs    int
	Passwords []string
	Frames    []Owner
}

// A reader makes one reading of a tab's frames.
type reader struct {
	// ID numbers the reading, and Keep is the one earlier reading that is still in use.
	ID       int    `json:"id"`
	Keep     int    `json:"keep"`
	WithText bool   `json:"withText"`
	Channel  string `json:"channel"`

	// earlier has the latest reading of each document.
	earlier map[engine.Realm]*Frame
	// turns has an entry for each frame that is being read.
	turns chan struct{}
	// mu guards frames, which counts them, and the tab.
	mu     sync.Mutex
	frames int
}

// Read reads the tab's document and its frames. The observers forget every earlier reading but keep, which may be nil.
func (t *Tab) Read(ctx context.Context, keep *Frame, withText bool) (*Frame, error) {
	observer, err := t.Observer(ctx)
	if err != nil {
		return nil, err
	}
	r := &reader{ID: t.nextSerial(), WithText: withText, Channel: t.Channel, turns: make(chan struct{}, framesAtOnce), earlier: map[engine.Realm]*Frame{}}
	if t.latest != nil {
		for f := range t.latest.Documents() {
			r.earlier[f.Observer] = f
		}
	}
	if keep != nil {
		r.Keep = keep.reading
	}
	root := &Frame{Tab: t, Observer: observer}
	if err = r.read(ctx, root); err == nil {
		r.readChildren(ctx, root)
		t.frames, err = r.frames, context.Cause(ctx)
	}
	if engine.IsBlank(root.URL) {
		root.Status = t.BlankStatus
	}
	if t.LastURL = cmp.Or(root.URL, t.LastURL); err != nil {
		return nil, err
	}
	t.latest = root
	return root, nil
}

// AwaitChange returns once something has happened that may change the page since it was last read, or after patience.
func (t *Tab) AwaitChange(ctx context.Context, patience time.Duration) (changed bool) {
	if t.latest == nil {
		return true
	}
	// The tab's own document does the waiting, and each frame is asked after it.
	for f := range t.latest.Documents() {
		if f.Observer.Call(ctx, &changed, "awaitChange", patience.Milliseconds()) != nil || changed {
			return true
		}
		patience = 0
	}
	return false
}

func (r *reader) read(ctx context.Context, f *Frame) error {
	d, err := r.readDocument(ctx, f.Observer, r.earlier[f.Observer])
	if err != nil {
		return err
	}
	r.fill(f, d)
	return nil
}

// readChildren reads all the frames inside f, side by side.
func (r *reader) readChildren(ctx context.Context, f *Frame) {
	var children sync.WaitGroup
	for _, child := range f.Children {
		if !r.hasRoom() {
			child.Unread = fmt.Sprintf("the frame %s could not be read: the page has more than %d frames", child.Element, limits.Frames)
			continue
		}
		children.Go(func() {
			if err := r.readChild(ctx, child); err != nil {
				child.Observer, child.Unread = nil, fmt.Sprintf("the frame %s could not be read: %v", child.Element, err)
			}
			r.readChildren(ctx, child)
		})
	}
	children.Wait()
}

// hasRoom counts one more frame, and reports whether that is within the limit.
func (r *reader) hasRoom() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frames++
	return r.frames <= limits.Frames
}

func (r *reader) readDocument(ctx context.Context, observer engine.Realm, earlier *Frame) (d documentReading, err error) {
	known := 0
	if earlier != nil {
		known = earlier.reading
	}
	if err := observer.FindClosedRoots(ctx, "addClosedRoot"); err != nil {
		return d, err
	}
	if err = observer.Call(ctx, &d, "read", r, false, known); err != nil || !d.NeedsLayout {
		return d, err
	}
	if err := observer.FindGeneratedText(ctx, "addLaidOut"); errors.Is(err, errors.ErrUnsupported) {
		return d, nil
	} else if err != nil {
		return d, err
	}
	d = documentReading{}
	err = observer.Call(ctx, &d, "read", r, true, 0)
	return d, err
}

func (r *reader) fill(f *Frame, d documentReading) {
	r.mu.Lock()
	defer r.mu.Unlock()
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
	segments := f.Segments
	f.text = sync.OnceValue(func() *textmatch.Page { return textmatch.NewPage(segments) })
	if earlier := r.earlier[f.Observer]; d.Unchanged {
		f.Segments, f.text = earlier.Segments, earlier.text
	}
	for i, owner := range d.Frames {
		if f.Hidden != nil && (owner.Hidden == nil || f.Hidden.Final) {
			owner.Hidden = f.Hidden
		}
		f.Children = append(f.Children, &Frame{Tab: f.Tab, Parent: f, Index: i, Owner: owner})
	}
}

func (r *reader) readChild(ctx context.Context, f *Frame) (err error) {
	r.turns <- struct{}{}
	defer func() { <-r.turns }()
	ctx, cancel := context.WithTimeoutCause(ctx, frameTimeout+f.Tab.extraPatience(), errors.New("it is not responding"))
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
	return f.text()
}

// Restore undoes what a look did to the frames of the tree: scrolling, style sheets and stillness.
// It runs even when ctx is cancelled, unless failure says that the page does not answer.
func (f *Frame) Restore(ctx context.Context, failure error) error {
	if errors.Is(failure, engine.ErrUnresponsive) {
		return nil
	}
	ctx, cancel := f.Tab.Bound(context.WithoutCancel(ctx), f.Tab.Grace())
	defer cancel()
	var frames sync.WaitGroup
	for inner := range f.Documents() {
		if inner != f {
			frames.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, frameTimeout)
				defer cancel()
				_ = inner.Observer.Call(ctx, nil, "restore") // a frame that has gone needs no restoring
			})
		}
	}
	frames.Wait()
	return f.Observer.Call(ctx, nil, "restore")
}
