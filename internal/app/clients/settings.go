package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/jsonedit"
	"browserproof/internal/leaf/limits"
)

// An Installation says what [Install] did.
type Installation struct {
	// Changed is false if the file already held this very hook.
	Changed bool
	// Replaced is the spec's earlier command, if it had another.
	Replaced string
	// Notices name what else in the file bears on the hook.
	Notices []string
}

// Install puts a hook into a settings file, in the place of one that was installed
// for the same spec. The rest of the file stays as it is. With an error, all of it does.
func Install(path string, hook Hook) (Installation, error) {
	old, err := readSettings(path)
	if err != nil {
		return Installation{}, fmt.Errorf("cannot read the settings: %w", err)
	}
	merged, done, err := merge(old, hook)
	if err != nil {
		return Installation{}, fmt.Errorf("%s: %w\nnothing was changed; mend the file, which must be JSON with no comments, and try again", path, err)
	}
	if done.Changed = !bytes.Equal(merged, old); done.Changed {
		if err := replaceFile(path, merged); err != nil {
			return Installation{}, fmt.Errorf("cannot write the settings: %w", err)
		}
	}
	return done, nil
}

func readSettings(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limits.HookSettingsBytes+1))
	if len(data) > limits.HookSettingsBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, limits.HookSettingsBytes>>20)
	}
	return data, err
}

// These are the parts of the settings that both clients share.
type (
	events struct {
		Stop []group `json:"Stop"`
	}
	group struct {
		Hooks []handler `json:"hooks"`
	}
	handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Seconds int    `json:"timeout"`
	}
)

func merge(settings []byte, hook Hook) (merged []byte, done Installation, err error) {
	// Codex reads no file with a byte order mark, so the result is plain UTF-8.
	if settings, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), settings); err != nil {
		return nil, done, err
	}
	if len(bytes.TrimSpace(settings)) == 0 {
		settings = []byte("{}\n")
	}
	root, err := jsonedit.Parse(settings)
	if err != nil {
		return nil, done, err
	}
	done.Notices = notices(root, hook)
	ours := handler{"command", hook.Command(), int(hook.Timeout.Seconds())}
	groups := []group{{[]handler{ours}}}
	hooks := root.Get("hooks")
	stop := hooks.Get("Stop")
	switch {
	case !root.IsObject():
		err = errors.New("it does not hold an object")
	case hooks.IsNull():
		merged = root.Set("hooks", events{groups})
	case !hooks.IsObject():
		err = errors.New(`"hooks" is not an object`)
	case stop.IsNull():
		merged = hooks.Set("Stop", groups)
	case !stop.IsArray():
		err = errors.New(`"Stop" is not a list`)
	case installed(root, hook) == nil:
		merged = stop.Append(groups[0])
	default:
		if old := commandOf(installed(root, hook)); old != ours.Command {
			done.Replaced = old
		}
		merged, err = update(root, hook)
	}
	return merged, done, err
}

// update edits the installed hook where it stands, since Codex knows the hooks that the
// user approved by their positions. A longer timeout and keys that the user added are kept.
func update(root *jsonedit.Value, hook Hook) ([]byte, error) {
	settings := installed(root, hook).Set("command", hook.Command())
	root, err := jsonedit.Parse(settings)
	if err != nil {
		return nil, err
	}
	entry, seconds := installed(root, hook), int(hook.Timeout.Seconds())
	if jsonedit.As[float64](entry.Get("timeout")) < float64(seconds) {
		settings = entry.Set("timeout", seconds)
	}
	return settings, nil
}

func stopHandlers(root *jsonedit.Value) (handlers []*jsonedit.Value) {
	if stop := root.Get("hooks").Get("Stop"); stop != nil {
		for _, group := range stop.Items {
			if list := group.Get("hooks"); list != nil {
				handlers = append(handlers, list.Items...)
			}
		}
	}
	return handlers
}

func commandOf(handler *jsonedit.Value) string { return jsonedit.As[string](handler.Get("command")) }

// installed returns the handler that hook replaces, or nil.
func installed(root *jsonedit.Value, hook Hook) *jsonedit.Value {
	for _, handler := range stopHandlers(root) {
		if hook.replaces(commandOf(handler)) {
			return handler
		}
	}
	return nil
}

func notices(root *jsonedit.Value, hook Hook) (found []string) {
	if jsonedit.As[bool](root.Get("disableAllHooks")) {
		found = append(found, `the settings have "disableAllHooks": true, so the hook will NOT run`+"\nremove that key")
	}
	for _, handler := range stopHandlers(root) {
		command := commandOf(handler)
		byHand := strings.Contains(command, "browserproof hook ") && !strings.Contains(command, " --dir ")
		if byHand && strings.Contains(command, filepath.Base(hook.Spec)) {
			found = append(found, "a hook that was written by hand was kept, and may prove the same spec: "+command+"\nif it does, remove it")
		}
	}
	return found
}

// replaceFile never leaves half a file. It keeps the file's mode, and a link to it stays a link.
func replaceFile(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".settings-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
