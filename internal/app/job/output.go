package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"syscall"

	"browserproof/internal/leaf/plain"
)

// PrintJSON prints a command's result as --json asks.
func PrintJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(plain.JSON(w))
	encoder.SetIndent("", "  ")
	return unlessReaderLeft(encoder.Encode(value))
}

// Notice prints a message of the program's own, with its further lines indented.
func Notice(w io.Writer, text string) { fmt.Fprintln(w, "browserproof:", plain.Lines(text, "  ")) }

// unlessReaderLeft drops the error of printing to a closed pipe, which must not replace the verdict's exit code.
func unlessReaderLeft(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
