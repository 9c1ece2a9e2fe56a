package agileflow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const lockPatience = 10 * time.Second

// lock takes the lock that AgileFlow's own scripts take: a file beside path
// that is made exclusively, and names its holder's process.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	name := path + ".lock"
	for {
		if err := create(name); !errors.Is(err, fs.ErrExist) {
			return func() { _ = os.Remove(name) }, err
		}
		breakAbandoned(name)
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another process holds %s", name)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func create(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, os.Getpid())
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}

// breakAbandoned looks and removes under a second lock, or one run could remove the lock that another has just taken.
func breakAbandoned(name string) {
	guard := name + ".break"
	if !isAbandoned(name) {
		return
	}
	if create(guard) != nil {
		if isAbandoned(guard) {
			_ = os.Remove(guard)
		}
		return
	}
	if isAbandoned(name) {
		_ = os.Remove(name)
	}
	_ = os.Remove(guard)
}

// isAbandoned gives a holder a second to write its process's id.
func isAbandoned(name string) bool {
	data, err := os.ReadFile(name)
	if err != nil {
		return false
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil || pid <= 0 {
		info, err := os.Stat(name)
		return err == nil && time.Since(info.ModTime()) > time.Second
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return true
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
