package bidi

import (
	"context"
	"errors"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// downloads are a context's unfinished ones, oldest first.
type downloads []*download

type download struct {
	downloadEvent
	// path gets the file's, or is closed without one.
	path chan string
}

// downloadEvent has no id of the download's own, and a link with the attribute "download" gives no navigation either.
type downloadEvent struct{ Context, Navigation, URL, SuggestedFilename, Filepath string }

func (c *browserContext) beginDownload(m wire.Message) {
	d := &download{wire.ParamsOf[downloadEvent](m), make(chan string, 1)}
	c.downloads = append(c.downloads, d)
	if f := c.frame(d.Context); f != nil && f.parent == nil {
		f.tab.update(func() { f.tab.loading.diverted++ })
	}
	// The protocol cannot cancel a download. It ends with its context.
	c.emit(engine.DownloadBegan{Filename: d.SuggestedFilename, Wait: func() (string, error) { return d.await(c.life) }, Cancel: func() {}})
}

func (c *browserContext) endDownload(m wire.Message) {
	e := wire.ParamsOf[downloadEvent](m)
	at := slices.IndexFunc(c.downloads, func(d *download) bool { return d.Navigation == e.Navigation && d.URL == e.URL })
	if at < 0 {
		return
	}
	if e.Filepath != "" {
		c.downloads[at].path <- e.Filepath
	}
	close(c.downloads[at].path)
	c.downloads = slices.Delete(c.downloads, at, at+1)
}

func (d *download) await(life context.Context) (string, error) {
	select {
	case path, completed := <-d.path:
		if completed {
			return path, nil
		}
	case <-life.Done():
	}
	return "", errors.New("canceled")
}
