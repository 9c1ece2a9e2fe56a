package capture

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// downloads keeps what a session's pages downloaded.
type downloads struct {
	// copies is the folder for copies of a remote browser's files, or "" for a local one.
	copies string

	mu       sync.Mutex
	begun    int
	finished []schema.Download
}

func (d *downloads) add(download playwright.Download) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.begun++; d.begun > limits.Downloads {
		go func() { _ = download.Cancel() }()
		return
	}
	go func() {
		record := schema.Download{Filename: download.SuggestedFilename()}
		if err := d.measure(download, &record); err != nil {
			record.Failure = tidy(err).Error()
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.finished = append(d.finished, record)
	}()
}

// measure waits for a download to end.
func (d *downloads) measure(download playwright.Download, record *schema.Download) error {
	path, err := d.fetch(download)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	digest := sha256.New()
	size, err := io.Copy(digest, file)
	record.Size, record.SHA256 = int(size), hex.EncodeToString(digest.Sum(nil))
	return err
}

func (d *downloads) fetch(download playwright.Download) (string, error) {
	if d.copies == "" {
		return download.Path()
	}
	path := filepath.Join(d.copies, rand.Text())
	return path, download.SaveAs(path)
}

func (d *downloads) observe() schema.Observation {
	d.mu.Lock()
	defer d.mu.Unlock()
	o := schema.Observation{Downloads: slices.Clone(d.finished)}
	if d.begun > len(d.finished) {
		o.Incomplete = "a download has not finished"
	}
	return o
}
