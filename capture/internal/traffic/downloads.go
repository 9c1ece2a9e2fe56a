package traffic

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/filetext"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

type downloads struct {
	begun    int
	finished []Download
}

// A Download is one that has ended.
type Download struct {
	schema.Download
	// File is nil if the download failed.
	File *filetext.File
}

func (l *Log) download(e engine.DownloadBegan) {
	if l.downloads.begun++; l.downloads.begun > limits.Downloads {
		e.Cancel()
		return
	}
	go func() {
		record := Download{Download: schema.Download{Filename: e.Filename}}
		if err := measure(e, &record); err != nil {
			record.Failure = err.Error()
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.downloads.finished = append(l.downloads.finished, record)
	}()
}

// measure waits for a download to end, and fills in its size and digest.
func measure(e engine.DownloadBegan, record *Download) error {
	path, err := e.Wait()
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	record.File = filetext.New(path)
	digest := sha256.New()
	size, err := io.Copy(digest, file)
	record.Size, record.SHA256 = int(size), hex.EncodeToString(digest.Sum(nil))
	return err
}

// Downloads returns the downloads that have ended, and whether any other has begun.
func (l *Log) Downloads() (finished []Download, unfinished bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.downloads.finished), l.downloads.begun > len(l.downloads.finished)
}
