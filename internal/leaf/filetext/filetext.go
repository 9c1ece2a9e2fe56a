// Package filetext reads the text of a downloaded file, plain or PDF, and finds the part of it that decides a comparison.
package filetext

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
)

// A reading is as much of a file's text as could be read.
type reading struct {
	Text string
	// Unread says why some of the text, or all, is missing.
	Unread string
	// LaidOut is true if the spaces were guessed from where the letters are.
	LaidOut bool
}

// A File is read when it is first searched. Several goroutines may use it at once.
type File struct {
	read     func() reading
	searches sync.Map // of a textmatch.Pattern to its *search
}

type search struct {
	done    chan struct{}
	excerpt Excerpt
}

// An Excerpt is enough of a file to judge one comparison again.
type Excerpt struct {
	// Text is all of a short text. Of a long one it is a part that meets the comparison, or "" if none does.
	Text *string
	// Cut is true if more of the file than Text could bear on the comparison.
	Cut bool
	// Unreadable says why some of the text, or all, could not be searched.
	Unreadable string
}

// New returns the file at a path.
func New(path string) *File {
	return &File{read: sync.OnceValue(func() reading { return read(path) })}
}

// Search looks for a pattern. If ctx ends first, the search goes on, and a later call gets its result.
func (f *File) Search(ctx context.Context, pattern textmatch.Pattern) Excerpt {
	stored, begun := f.searches.LoadOrStore(pattern, &search{done: make(chan struct{})})
	s := stored.(*search)
	if !begun {
		go func() {
			defer close(s.done)
			s.excerpt = f.read().excerpt(pattern)
		}()
	}
	select {
	case <-s.done:
	case <-ctx.Done():
	}
	select {
	case <-s.done:
		return s.excerpt
	default:
		return Excerpt{Unreadable: "it is still being read; raise timeoutMs"}
	}
}

func (r reading) excerpt(pattern textmatch.Pattern) Excerpt {
	if r.Text == "" && r.Unread != "" {
		return Excerpt{Unreadable: r.Unread}
	}
	e := Excerpt{Text: &r.Text, Cut: r.Unread != "", Unreadable: r.Unread}
	part, found := pattern.FindInFile(r.Text)
	switch {
	case len(r.Text) <= limits.TextBytes:
	case !found:
		e.Text = new("")
	case len(part) > limits.FileMatchBytes:
		return Excerpt{Unreadable: fmt.Sprintf("the text that matches is longer than %d KiB, which is too long to record", limits.FileMatchBytes>>10)}
	default:
		e.Text, e.Cut = new(strings.Clone(part)), e.Cut || pattern.Mode != textmatch.Equals
	}
	if !found && r.LaidOut && pattern.Mode != textmatch.Matches {
		pattern.Text = withoutSpace(pattern.Text)
		if _, found := pattern.FindInFile(withoutSpace(r.Text)); found {
			e.Unreadable = "it has those letters, but spaced in another way"
		}
	}
	return e
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// read goes by a file's content, since its name may say anything.
func read(path string) reading {
	file, err := os.Open(path)
	if err != nil {
		return reading{Unread: "the browser did not keep the file"}
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limits.FileTextBytes+1))
	switch {
	case err != nil:
		return reading{Unread: "the browser did not keep the file"}
	case bytes.HasPrefix(bytes.TrimLeft(data, "\ufeff \t\r\n"), []byte("%PDF-")):
		return readInChild(path)
	}
	return readPlain(data)
}

func readPlain(data []byte) (r reading) {
	long := len(data) > limits.FileTextBytes
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if long {
		// Half a line could end in half a character, or meet a $ that the whole line would not.
		end := bytes.LastIndexByte(data, '\n')
		if end < 0 {
			end = max(0, bytes.LastIndexAny(data, " ,"))
		}
		data, r.Unread = data[:end], tooLong
	}
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return reading{Unread: "it is neither a PDF nor text in UTF-8, or in UTF-16 with a byte order mark"}
	}
	r.Text = string(data)
	return r
}

var tooLong = fmt.Sprintf("only the first %d MiB of its text were read", limits.FileTextBytes>>20)
