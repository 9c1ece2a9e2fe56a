package archive

import (
	"bufio"
	"compress/flate"
	"errors"
	"io"
)

// A strictInflater fails if anything follows the end of an entry's compressed data.
// A tool that unpacks a zip as a stream would take that for the next entry.
type strictInflater struct {
	io.ReadCloser
	// From a reader of single bytes, flate takes no more than it needs.
	compressed *bufio.Reader
}

func newStrictInflater(r io.Reader) io.ReadCloser {
	compressed := bufio.NewReader(r)
	return strictInflater{flate.NewReader(compressed), compressed}
}

func (s strictInflater) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		if rest, _ := s.compressed.Peek(1); len(rest) > 0 {
			return n, errors.New("there are bytes after the end of its compressed data")
		}
	}
	return n, err
}
