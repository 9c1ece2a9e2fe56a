package cdp

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// downloads has a channel for each of a context's unfinished downloads, by id. The channel gets
// the file's path, or is closed without one. Only the goroutine that reads the connection uses the map.
type downloads map[string]chan string

func (c *browserContext) onDownload(m devtools.Message) {
	e := devtools.ParamsOf[struct{ GUID, SuggestedFilename, State, FilePath string }](m)
	switch done := c.downloads[e.GUID]; {
	case m.Method == "Browser.downloadWillBegin":
		done = make(chan string, 1)
		c.downloads[e.GUID] = done
		c.emit(engine.DownloadBegan{
			Filename: e.SuggestedFilename,
			Wait:     func() (string, error) { return c.awaitDownload(done) },
			Cancel: func() {
				engine.InBackground(func(ctx context.Context) {
					_ = c.browser.root.Call(ctx, "Browser.cancelDownload", c.named(devtools.Params{"guid": e.GUID}), nil)
				})
			},
		})
	case done != nil && e.State != "inProgress":
		if e.State == "completed" {
			done <- cmp.Or(e.FilePath, filepath.Join(c.browser.downloads, e.GUID))
		}
		close(done)
		delete(c.downloads, e.GUID)
	}
}

func (c *browserContext) awaitDownload(done chan string) (string, error) {
	select {
	case path, completed := <-done:
		if !completed {
			return "", errors.New("canceled")
		}
		return path, nil
	case <-c.browser.Closed():
		return "", engine.ErrClosed
	}
}

// abandon ends the wait for every download of a context that is gone.
func (d downloads) abandon() {
	for _, done := range d {
		close(done)
	}
	clear(d)
}
