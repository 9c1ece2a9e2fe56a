package e2e

import (
	"fmt"
	"testing"

	"browserproof/internal/testapps"
)

// todoSpec adds two items, completes the first and shows only the active ones.
const todoSpec = `{
	"url": %q,
	"timeoutMs": 5000,
	"steps": [
		{"action": "fill", "selector": "#new-todo", "value": "Buy milk"},
		{"action": "press", "selector": "#new-todo", "key": "Enter"},
		{"action": "fill", "selector": "#new-todo", "value": "Water the plants"},
		{"action": "press", "selector": "#new-todo", "key": "Enter"},
		{"action": "click", "selector": "#todo-list li:has-text('Buy milk') .toggle"},
		{"action": "click", "role": "link", "name": "Active"}
	],
	"assertions": [
		{"type": "urlIncludes", "value": "#/active"},
		{"type": "text", "value": "1 item left"},
		{"type": "value", "selector": "#new-todo", "value": ""},
		{"type": "text", "value": %q}
	]
}`

func TestTodoMVC(t *testing.T) {
	t.Parallel()
	for _, implementation := range testapps.TodoMVCs {
		t.Run(implementation, func(t *testing.T) {
			t.Parallel()
			url := testapps.TodoMVC(t, implementation)
			browserproof(t, "run", writeSpec(t, fmt.Sprintf(todoSpec, url, "Water the plants"))).wantExit(t, 0)

			// The filter hides the completed item.
			report := browserproof(t, "run", writeSpec(t, fmt.Sprintf(todoSpec, url, "Buy milk"))).wantExit(t, 1).report(t)
			for i, want := range []bool{true, true, true, false} {
				if got := report.Assertions[i]; got.Passed != want {
					t.Errorf("%s is %s: %s", got.Expected, got.Status, got.Error)
				}
			}
		})
	}
}
