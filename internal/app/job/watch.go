package job

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"browserproof/internal/app/suite"
	"browserproof/internal/app/watch"
	"browserproof/internal/app/workspace"
	"browserproof/internal/run/fault"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// Watch is [Job.Run], again after each change to what the specs are made from, until
// ctx ends. It returns the kind of the last round's error, which it has printed.
func (j *Job) Watch(ctx context.Context, args []string, s Suite) error {
	if err := j.checkWatch(args, s); err != nil {
		return err
	}
	watcher, err := watch.New(func() watch.Inputs { return j.inputs(args) }, j.Options.Out)
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	defer watcher.Close()
	for {
		last := j.round(ctx, args, s)
		if ctx.Err() != nil {
			return last
		}
		j.notice("watching for changes; Ctrl-C ends it")
		changed, err := watcher.Wait(ctx)
		if ctx.Err() != nil {
			return last
		} else if err != nil {
			return fault.CannotCheck.Wrap(err)
		}
		for i, file := range changed {
			changed[i] = filepath.Base(file)
		}
		j.notice("running again after a change to " + phrase.Shorten(strings.Join(changed, ", "), 200))
	}
}

// checkWatch finds the faults that no change to a file can mend.
func (j *Job) checkWatch(args []string, s Suite) error {
	if s.LastFailed {
		return errors.New("--last-failed does not go with --watch\nname the specs to watch, or choose them with --tag")
	}
	if file, err := j.Workspace.ProjectFile(); err != nil {
		return err
	} else if file == "" && len(args) == 0 {
		return workspace.ErrNoSpec
	}
	return errors.Join(s.check(), j.begin())
}

func (j *Job) round(ctx context.Context, args []string, s Suite) error {
	kind, cause := fault.Split(j.Run(ctx, args, s))
	if cause != nil {
		j.notice(cause.Error())
	}
	if kind == 0 {
		return nil
	}
	return kind
}

// inputs lists what a round reads, as far as that can be told while a file is broken.
func (j *Job) inputs(args []string) (in watch.Inputs) {
	in.Files = []string{workspace.ProjectFileName}
	load, _ := j.open(func(path string, _ []byte) { in.Files = append(in.Files, path) })
	paths, _ := workspace.Paths(args, load.Project)
	for _, path := range paths {
		files := []string{path}
		if suite.NamesMany(path) {
			files, _ = suite.Find(files)
			in.Trees = append(in.Trees, folderOf(path))
		}
		for _, file := range files {
			in.Files = append(append(in.Files, file), schema.SourceFiles(file, load)...)
		}
	}
	return in
}

// folderOf returns a folder itself, or the one in which a pattern starts.
func folderOf(path string) string {
	if _, err := os.Stat(path); err == nil {
		return path
	}
	base, _ := doublestar.SplitPattern(filepath.ToSlash(path))
	return filepath.FromSlash(base)
}
