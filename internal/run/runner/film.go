package runner

import (
	"context"
	"slices"
	"time"

	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// This file takes the pictures of the replay. A step that acts costs one, taken once its target
// is there. That picture is also the result of the steps before it, so a result costs nothing.

// A film is the pictures of a timeline, and what each step has in them.
type film struct {
	// frames become files. When they grow past their caps, those that tell least are dropped.
	frames  []still
	bytes   int
	dropped int
	// shots has each time that the window was pictured, even if it looked as before.
	shots []shot
	// takes has one entry for each step that was begun. Those from open on still wait for a picture of their result.
	takes []take
	open  int
	// fromMs is when the timeline starts. Earlier events belong to an agent's earlier tasks.
	fromMs int
	// ended is true once the timeline is in the report.
	ended bool
}

type still struct {
	capture.Picture
	atMs int
}

// A shot is a picture of the window that was taken between two times. Only one that the evidence holds anyway has a path.
type shot struct {
	fromMs, toMs int
	path, sha256 string
}

// A view is a shot, and a step's target in it. The zero value stands for no picture.
type view struct {
	shot
	target capture.Spot
}

// A take is what the film has of one step.
type take struct {
	atMs   int
	target schema.Target
	// page is where the target was. On another page, the same selector may mean something else.
	page          pageID
	value         string
	before, after view
}

type pageID struct {
	tab       *capture.Tab
	documents int
	address   string
}

func (r *run) currentPage() pageID {
	t := r.session.Tab()
	return pageID{t, t.Documents(), t.URL()}
}

// add records a picture, and keeps it as a frame unless the evidence has it under a path.
func (f *film) add(picture capture.Picture, fromMs, toMs int) shot {
	s := shot{fromMs, toMs, picture.Path, picture.SHA256}
	f.shots = append(f.shots, s)
	if s.path == "" && (len(f.frames) == 0 || f.frames[len(f.frames)-1].SHA256 != s.sha256) {
		f.frames, f.bytes = append(f.frames, still{picture, toMs}), f.bytes+len(picture.PNG)
		f.thin()
	}
	return s
}

func (f *film) thin() {
	for len(f.frames) > 2 && (len(f.frames) > limits.TimelineFrames || f.bytes > limits.TimelineBytes) {
		// The first and the last stay; of the others, the one whose neighbours are closest goes.
		least := 1
		for i := 2; i < len(f.frames)-1; i++ {
			if f.frames[i+1].atMs-f.frames[i-1].atMs < f.frames[least+1].atMs-f.frames[least-1].atMs {
				least = i
			}
		}
		f.bytes -= len(f.frames[least].PNG)
		f.frames, f.dropped = slices.Delete(f.frames, least, least+1), f.dropped+1
	}
}

func (r *run) elapsed() int { return int(time.Since(r.started).Milliseconds()) }

// shootFrame adds the current tab to the timeline, if it can be pictured at once.
func (r *run) shootFrame(ctx context.Context) {
	r.shootResult(ctx, schema.Target{})
}

// shootResult takes a frame as the result of the steps so far, and finds the next step's target in it.
func (r *run) shootResult(ctx context.Context, next schema.Target) view {
	began := r.elapsed()
	picture := r.session.Tab().Still(ctx)
	if picture == nil {
		// Any later picture would also show what is done next.
		r.film.open = len(r.film.takes)
		return view{}
	}
	return r.addResult(ctx, *picture, began, next)
}

// addResult gives a picture that was just taken to the steps that wait for their result.
func (r *run) addResult(ctx context.Context, picture capture.Picture, beganMs int, next schema.Target) view {
	f, here := &r.film, r.currentPage()
	ahead := view{shot: f.add(picture, beganMs, r.elapsed())}
	var targets []schema.Target
	var views []*view
	for ; f.open < len(f.takes); f.open++ {
		t := &f.takes[f.open]
		if t.after = (view{shot: ahead.shot}); t.target.IsSet() && t.page == here && r.failure == nil {
			targets, views = append(targets, t.target), append(views, &t.after)
		}
	}
	if next.IsSet() {
		targets, views = append(targets, next), append(views, &ahead)
	}
	for i, spot := range r.session.Tab().Locate(ctx, picture.Width, targets...) {
		// A cover explains why a step cannot be done. After a step, it hides what the outline would point at.
		if !spot.Covered || views[i] == &ahead {
			views[i].target = spot
		}
	}
	return ahead
}

// filmBefore pictures the page that a step is about to act on.
func (r *run) filmBefore(ctx context.Context, step schema.Step) {
	if r.film.ended {
		return
	}
	r.filming.before, r.filming.page = r.shootResult(ctx, step.Target), r.currentPage()
	// A click may leave the page, so this is the one chance to picture its target. It would scroll there itself.
	if r.filming.before.target.ScrolledAway && step.Traits().UsesPointer && step.Drop == nil && r.session.Tab().ScrollTo(ctx, step.Target) {
		r.filming.before = r.shootResult(ctx, step.Target)
	}
}

// filmAwaited takes the pictures that a waitFor step needed to see its target, in which it has a place.
func (r *run) filmAwaited(ctx context.Context, album *capture.Album, seen schema.Observation) {
	at := slices.IndexFunc(seen.Matches, func(m schema.Match) bool { return m.Seen && m.Place != nil })
	if r.film.ended || album == nil || at < 0 {
		return
	}
	place, now := seen.Matches[at].Place, r.elapsed()
	r.addResult(ctx, capture.NewPicture("", "frame", "", album.Window), now, schema.Target{})
	for _, picture := range album.Pictures {
		if picture.Path == place.Picture {
			r.filming.after = view{r.film.add(capture.NewPicture("", "frame", "", picture.PNG), now, now), capture.Spot{Rect: rectOf(place)}}
		}
	}
}

// filmDone adds a step that has ended to the film.
func (r *run) filmDone(ctx context.Context, step schema.Step, result *schema.StepResult, typedSecret bool) {
	f, t := &r.film, r.filming
	if r.filming = (take{}); f.ended {
		return
	}
	t.atMs, t.target = result.AtMs, step.Target
	if t.page.tab == nil {
		t.page = r.currentPage()
	}
	// What a step did not get to type may have been meant for a password field.
	if step.Traits().Types && step.Value != "" && result.Status == schema.StatusPassed {
		if t.value = step.Value; typedSecret || step.Source.Secret {
			t.value = secret.Mark
		}
	}
	f.takes = append(f.takes, t)
	if own := slices.IndexFunc(r.pictures, func(p capture.Picture) bool { return p.Path == result.Picture }); own >= 0 {
		r.addResult(ctx, r.pictures[own], r.elapsed(), schema.Target{})
	} else if t.after.sha256 != "" {
		f.open = len(f.takes)
	}
}
