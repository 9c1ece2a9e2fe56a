package judge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// Baselines says which baselines a run may write.
type Baselines int

// A baseline that matches is never written.
const (
	KeepBaselines Baselines = iota
	// AddBaselines writes those that are missing, and UpdateBaselines also those that differ.
	AddBaselines
	UpdateBaselines
)

// awaitsBaseline reports whether waiting cannot help an assertion, since its baseline is missing or is to be replaced.
func (b Baselines) awaitsBaseline(a schema.Assertion, o schema.Observation) bool {
	return o.Visual != nil && !a.Not && (o.Visual.Baseline == nil || b == UpdateBaselines)
}

// writeBaselines stores the pictures of a poll in which all else held. A picture of a wrong state is no baseline.
func (p *poll) writeBaselines() error {
	if p.baselines == KeepBaselines || p.album == nil || len(p.failures(p.look.observations)) > 0 {
		return nil
	}
	for i, a := range p.assertions {
		o := p.look.observations[i]
		if !p.baselines.awaitsBaseline(a, o) || assert.Judge(a, o).Status != schema.StatusFailed {
			continue
		}
		at := slices.IndexFunc(p.album.Pictures, func(picture capture.Picture) bool { return picture.Path == o.Visual.ActualPicture })
		if err := replaceFile(a.BaselineFile, p.album.Pictures[at].PNG); err != nil {
			return fmt.Errorf("the baseline %s could not be written: %w", a.Baseline, err)
		}
		o.Visual.Written = true
	}
	return nil
}

func replaceFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".baseline-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
