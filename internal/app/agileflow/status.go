package agileflow

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// StatusFile is AgileFlow's record of its stories.
const StatusFile = "docs/09-agents/status.json"

// A story has the status of its worst scenario. Its exported fields are written as AgileFlow's agentic_test_details.
type story struct {
	status       string
	PassRate     float64   `json:"pass_rate"`
	ScenariosRun int       `json:"scenarios_run"`
	LastRun      time.Time `json:"last_run"`
	EvidencePath string    `json:"evidence_path"`
}

func (s *Summary) stories() map[string]story {
	stories := map[string]story{}
	for _, result := range s.Scenarios {
		worst, seen := stories[result.StoryID]
		if !seen {
			worst = story{status: validated, PassRate: 1, LastRun: s.Timestamp, EvidencePath: filepath.ToSlash(s.Dir) + "/"}
		}
		if slices.Index(bestToWorst, result.Status) > slices.Index(bestToWorst, worst.status) {
			worst.status = result.Status
		}
		worst.PassRate, worst.ScenariosRun = min(worst.PassRate, result.PassRate), worst.ScenariosRun+1
		stories[result.StoryID] = worst
	}
	delete(stories, "")
	return stories
}

// UpdateStatus records the run in the stories that the status file has, and
// returns them and those that it lacks. Without the file, it does nothing.
func (s *Summary) UpdateStatus(ctx context.Context) (updated, unknown []string, err error) {
	stories := s.stories()
	path, err := filepath.EvalSymlinks(StatusFile)
	if errors.Is(err, fs.ErrNotExist) || len(stories) == 0 {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	unlock, err := lock(ctx, StatusFile)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	if data, updated, unknown, err = withStories(data, stories, time.Now()); err != nil || len(updated) == 0 {
		return nil, unknown, err
	}
	if err := replace(path, data, info.Mode().Perm()); err != nil {
		return nil, unknown, err
	}
	return updated, unknown, nil
}

func withStories(data []byte, stories map[string]story, now time.Time) (changed []byte, updated, unknown []string, err error) {
	text := bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, nil, nil, errors.New("it is not JSON in UTF-8: " + err.Error())
	}
	d := newDocument(text)
	for _, id := range slices.Sorted(maps.Keys(stories)) {
		if d.set(stories[id].status, "stories", id, "agentic_test_status") && d.set(stories[id], "stories", id, "agentic_test_details") {
			updated = append(updated, id)
		} else {
			unknown = append(unknown, id)
		}
	}
	d.set(now.UTC().Format("2006-01-02T15:04:05.000Z"), "updated")
	return slices.Concat(data[:len(data)-len(text)], d.text), updated, unknown, nil
}
