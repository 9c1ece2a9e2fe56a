package agent

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"browserproof/internal/leaf/limits"
)

// countFile names the file that grows by a byte with each block. The name is a digest, since a session's id may be any text.
func (h Hook) countFile() (string, error) {
	cache, err := os.UserCacheDir()
	name := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", h.Session, h.Subagent, h.Spec))
	return filepath.Join(cache, "browserproof", "blocks", fmt.Sprintf("%x", name)), err
}

// Begin starts the count again if this stop is the first of a turn.
func (h Hook) Begin() {
	if !*h.Continued {
		h.forget()
	}
}

func (h Hook) forget() {
	if path, err := h.countFile(); err == nil {
		_ = os.Remove(path)
	}
}

// count records a block, and returns how many there are now. With an error it returns 1.
func (h Hook) count() (int, error) {
	path, err := h.countFile()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err != nil {
		return 1, err
	}
	removeOld(filepath.Dir(path))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 1, err
	}
	defer func() { _ = file.Close() }()
	if _, err := file.WriteString("."); err != nil {
		return 1, err
	}
	info, err := file.Stat()
	if err != nil {
		return 1, err
	}
	return int(info.Size()), nil
}

// removeOld drops the counts of sessions that ended without a pass.
func removeOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > limits.HookMemory {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
