package runner

import (
	"context"
	"time"

	"browserproof/capture"
	"browserproof/schema"
)

// evidence is what a run gathers besides its report.
type evidence struct {
	// agentOutput is what an unattended agent printed.
	agentOutput string
	pictures    []capture.Picture
	// window is the window as it was last judged, for the card and the timeline.
	window []byte
	film   film
	// filming is the take of the step that is being done.
	filming take
	// events are those of the timeline that neither the session nor the report's steps hold.
	events []schema.Event
	// replay is the spec that does an agent's steps again, and stepsBefore how many it had done before this run.
	replay      *schema.Spec
	stepsBefore int
}

// keep adds albums to the evidence, and returns the path of the first one's first picture, if there is one.
func (r *run) keep(albums ...*capture.Album) (path string) {
	for i, album := range albums {
		if album == nil {
			continue
		}
		r.pictures, r.report.Notes = append(r.pictures, album.Pictures...), append(r.report.Notes, album.Notes...)
		first := album.Pictures[0]
		if first.Kind == "page" {
			r.report.ScreenshotPath, r.report.ScreenshotSHA256, r.window = first.Path, first.SHA256, album.Window
		}
		if i == 0 {
			path = first.Path
		}
	}
	return path
}

// completePictures takes from the browser what the evidence still lacks.
func (r *run) completePictures(ctx context.Context) {
	if r.session == nil {
		return
	}
	if !r.showFailedSignIn() {
		if r.report.ScreenshotPath == "" {
			r.pictureEarlyEnd(ctx)
		}
		r.report.Diagnostics = r.session.Diagnostics()
	}
	r.addTimeline(ctx)
}

// pictureEarlyEnd photographs the page on which a run ended early, if that can be done quickly.
func (r *run) pictureEarlyEnd(ctx context.Context) {
	budget := 10 * time.Second
	if r.failure != nil {
		budget = time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), budget+time.Second)
	defer cancel()
	var album *capture.Album
	var look *capture.Look
	var err error
	for try := 0; try < 3 && album == nil && err == nil; try++ {
		if look, err = r.session.Tab().Look(ctx, nil, capture.LookOptions{}); err == nil {
			album, err = look.Pictures(ctx, capture.PictureOptions{FullPage: true, FullPageUntil: time.Now().Add(budget / 2), Name: "final"})
		}
	}
	if len(r.report.Moments) == 0 {
		r.report.Moments = append(r.report.Moments, look.Moment)
	}
	if r.keep(album) == "" {
		r.note("No picture of the page could be taken.")
	}
}
