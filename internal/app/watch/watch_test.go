package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyInputsEndTheWait(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(path string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(time.Now().String()), 0o644))
	}
	if err := write("qa/a.yaml"); err != nil {
		t.Fatal(err)
	}
	w, err := New(func() Inputs {
		deep, _ := filepath.Glob("qa/*/*/*.yaml")
		return Inputs{Files: append(deep, "qa/a.yaml", "flows/later/b.yaml"), Trees: []string{"qa"}}
	}, "qa/evidence")
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	byRename := func() error { return errors.Join(write("qa/.a.tmp"), os.Rename("qa/.a.tmp", "qa/a.yaml")) }
	for i, c := range []struct {
		change func() error
		want   string
	}{
		{byRename, "a.yaml"},
		{byRename, "a.yaml"},
		{func() error { return errors.Join(write("qa/evidence/report.json"), write("qa/server.log")) }, ""},
		{func() error { return write("qa/new/deep/c.yaml") }, "c.yaml"},
		{func() error { return write("flows/later/b.yaml") }, "b.yaml"},
		{func() error { return os.Remove("qa/a.yaml") }, "a.yaml"},
	} {
		limit := time.Minute
		if c.want == "" {
			limit = 4 * quietTime
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		changeErr := make(chan error, 1)
		time.AfterFunc(quietTime/3, func() { changeErr <- c.change() })
		changed, err := w.Wait(ctx)
		cancel()
		if err := <-changeErr; err != nil {
			t.Fatal(err)
		}
		if c.want == "" && err == nil || c.want != "" && (len(changed) != 1 || filepath.Base(changed[0]) != c.want) {
			t.Errorf("change %d: got %v and %v, want %q", i, changed, err, c.want)
		}
	}
}
