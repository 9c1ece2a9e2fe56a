package check

import (
	"fmt"
	"io/fs"

	"browserproof/proof/internal/layout"
)

// ReadFiles is [Verification.ReadFile] for many files, which it hands to use one by one. It opens the evidence only once.
func (v *Verification) ReadFiles(names []string, use func(name string, content []byte) error) error {
	folder, closer, signed, err := Reopen(v)
	if err != nil {
		return err
	}
	defer func() { _ = closer.Close() }()
	for _, name := range names {
		if !v.Authentic || signed[name] == "" {
			return fmt.Errorf("%s is not a signed file of an authentic proof: %w", name, fs.ErrNotExist)
		}
		content, err := layout.ReadFile(folder, name, signed[name])
		if err == nil {
			err = use(name, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
