// Package watch waits for files to change.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime lets an editor finish a save, which may take a removal, a write and a rename.
const quietTime = 150 * time.Millisecond

// Inputs are what some work is made from.
type Inputs struct {
	// Files need not exist.
	Files []string
	// Trees are the folders in or below which more files may appear.
	Trees []string
}

// A Watcher compares the inputs with how they were at the last change. The system's
// events only tell it when to look, so no other file's change can set it off.
type Watcher struct {
	list   func() Inputs
	output string
	events *fsnotify.Watcher
	seen   snapshot
}

// A snapshot has nil for a file that is missing.
type snapshot map[string]fs.FileInfo

func (s snapshot) equal(other snapshot) bool { return maps.EqualFunc(s, other, unchanged) }

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}

// New begins to watch the inputs that list returns. It leaves out the folder output. The caller must close it.
func New(list func() Inputs, output string) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	w := &Watcher{list: list, output: absolute(output), events: events}
	if w.seen, err = w.look(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close ends the watch.
func (w *Watcher) Close() { _ = w.events.Close() }

// Wait returns the files that have changed, come or gone since it last returned, or since [New].
func (w *Watcher) Wait(ctx context.Context) ([]string, error) {
	for previous := w.seen; ; {
		now, err := w.look()
		switch {
		case err != nil:
			return nil, err
		case now.equal(w.seen):
			err = w.awaitEvent(ctx)
		case now.equal(previous):
			changed := differences(w.seen, now)
			w.seen = now
			return changed, nil
		}
		if err = errors.Join(err, w.pause(ctx)); err != nil {
			return nil, err
		}
		previous = now
	}
}

func differences(before, after snapshot) (files []string) {
	for _, file := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if !unchanged(before[file], after[file]) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (w *Watcher) awaitEvent(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.events.Errors:
			// Events were lost, and looking makes up for that.
			return nil
		case event := <-w.events.Events:
			// A server's log or database may be written all the time.
			_, isInput := w.seen[event.Name]
			if isInput || !event.Has(fsnotify.Write) || slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(event.Name))) {
				return nil
			}
		}
	}
}

// pause drops the events that come meanwhile, since a look follows it.
func (w *Watcher) pause(ctx context.Context) error {
	for over := time.After(quietTime); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.events.Events:
		case <-over:
			return nil
		}
	}
}

// look watches folders and not files, because a file that is saved by a rename is a new one.
func (w *Watcher) look() (snapshot, error) {
	inputs, watched := w.list(), len(w.events.WatchList())
	var err error
	for _, tree := range inputs.Trees {
		err = errors.Join(err, w.addTree(absolute(tree)))
	}
	now := snapshot{}
	for _, file := range inputs.Files {
		file = absolute(file)
		err = errors.Join(err, w.add(filepath.Dir(file)))
		if target, linkErr := filepath.EvalSymlinks(file); linkErr == nil && target != file {
			err = errors.Join(err, w.add(filepath.Dir(target)))
		}
		now[file], _ = os.Stat(file)
	}
	// A file may have come to a new folder between the listing and the watch.
	if err == nil && len(w.events.WatchList()) > watched {
		return w.look()
	}
	return now, err
}

func (w *Watcher) addTree(top string) error {
	if err := w.add(filepath.Dir(top)); err != nil {
		return err
	}
	top += string(filepath.Separator)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // What cannot be read holds no input.
		case path != top && (path == w.output || entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		}
		return w.add(path)
	})
}

// add watches a folder or, while that is missing, the nearest one above it.
func (w *Watcher) add(dir string) error {
	switch err := w.events.Add(dir); {
	case errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir:
		return w.add(filepath.Dir(dir))
	case err != nil && !errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot watch %s: %w\nname a smaller folder of specs, or raise the system's limit on watched files", dir, err)
	}
	return nil
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}
