package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
)

// readAnswer returns what the agent wrote to the file at path, or nil if that is nothing.
// A long answer is refused and never cut, since a part of a wrong answer may be a right one.
func readAnswer(path string) (*string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		// Opening a pipe would wait for ever.
		return nil, errors.New("it is not a plain file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limits.AnswerFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limits.AnswerFileBytes {
		return nil, fmt.Errorf("it is longer than the limit of %d KiB", limits.AnswerFileBytes>>10)
	}
	text := strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(string(data), "\uFFFD"), "\r\n", "\n"))
	if text == "" {
		return nil, nil
	}
	return &text, nil
}
