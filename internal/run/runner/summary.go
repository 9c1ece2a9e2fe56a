package runner

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/schema"
)

// summary puts a step in words. It leaves out what is typed or sent, which may be a password.
func summary(step schema.Step) string {
	words := []string{step.Action, step.Method, assert.TargetWords(step.Target), step.URL, step.Session}
	switch step.Action {
	case "press":
		words = slices.Insert(words, 1, step.Key)
	case "select":
		words = slices.Insert(words, 1, fmt.Sprintf("%q in", step.Value+strings.Join(step.Values, ", ")))
	case "upload":
		for _, file := range step.Files {
			words = append(words, "← "+filepath.Base(file))
		}
	case "waitFor":
		if words[0] = "wait for"; step.Text != "" {
			words = slices.Insert(words, 1, `text "`+step.Text+`"`)
		}
		if step.State != "visible" {
			words = append(words, "to be "+step.State)
		}
	case "scroll":
		if words = append(words, step.To); step.By != nil {
			words = append(words, fmt.Sprintf("by %g, %g", step.By.X, step.By.Y))
		}
		if step.Until != "" {
			words = append(words, `until "`+step.Until+`"`)
		}
	case "drag":
		words = append(words, "to", assert.TargetWords(step.Drop.Target))
	case "type":
		if step.IsSet() {
			words[0] = "type in"
		}
	case "resize":
		words = append(words, fmt.Sprintf("to %d×%d", step.Viewport.Width, step.Viewport.Height))
	case "switchTab":
		words = append(words, step.Title)
	case "switchSession":
		words[0] = "switch to the session"
	case "remember":
		if step.From == "url" || step.From == "title" {
			words = append(words, "the "+step.From)
		} else if !step.IsSet() {
			words = append(words, "/"+step.Matches+"/")
		}
		words = append(words, "as "+step.As)
	case "assert":
		words[0] = "checkpoint"
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}
