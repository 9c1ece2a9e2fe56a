// Tasksets counts how many checks of WebArena and WebArena-Verified can be written as assertions.
// A check counts if its translation loads as a spec and, where it is of an answer, accepts the reference.
//
//	go run ./scripts/tasksets test.raw.json webarena-verified.json
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/schema"
)

type object = map[string]any

// A check is one of a task's conditions, as assertions.
type check struct {
	assertions []any
	// answer is a right answer, if the check is of one.
	answer *string
	// lacking says why it cannot be written, and caveat how it differs if it can.
	lacking, caveat string
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: tasksets test.raw.json webarena-verified.json")
	}
	count("WebArena", os.Args[1], webArenaChecks)
	count("WebArena-Verified", os.Args[2], verifiedChecks)
}

// placeholder matches what the task files have in the place of a site's address.
var placeholder = regexp.MustCompile(`__(GITLAB|REDDIT|SHOPPING|SHOPPING_ADMIN|MAP|WIKIPEDIA)__`)

func count[T any](name, file string, translate func(T) []check) {
	var tasks []T
	data, err := os.ReadFile(file) //nolint:gosec // The user names the file.
	if err == nil {
		err = json.Unmarshal(placeholder.ReplaceAll(data, []byte("http://site.test")), &tasks)
	}
	if err != nil {
		log.Fatal(err)
	}
	var checks, writable, wholeTasks int
	remarks := map[string]int{}
	for _, task := range tasks {
		whole := true
		for _, c := range translate(task) {
			if checks++; c.lacking == "" {
				c.lacking = c.try()
			}
			if c.lacking != "" {
				remarks["not writable: "+c.lacking]++
				whole = false
			} else if writable++; c.caveat != "" {
				remarks["writable, but "+c.caveat]++
			}
		}
		if whole {
			wholeTasks++
		}
	}
	share := func(n, of int) string { return fmt.Sprintf("%d of %d (%.1f%%)", n, of, 100*float64(n)/float64(of)) }
	fmt.Printf("%s: checks %s, whole tasks %s\n", name, share(writable, checks), share(wholeTasks, len(tasks)))
	for _, remark := range slices.Sorted(maps.Keys(remarks)) {
		fmt.Printf("%6d %s\n", remarks[remark], remark)
	}
}

// try says what is wrong with a translation, or "".
func (c check) try() string {
	// A check that something did not happen needs a companion, as in its task.
	text, _ := json.Marshal(object{"url": "http://site.test", "assertions": append(c.assertions, object{"type": "status", "equals": 200})})
	token := func(string) (string, bool) { return "token", true }
	spec, err := schema.Parse(text, "task.json", schema.LoadOptions{Env: token})
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return "refused: " + cause
	}
	for _, a := range spec.Assertions[:len(c.assertions)] {
		if c.answer == nil {
			break
		}
		o := schema.Observation{Text: c.answer}
		if a.Traits().HasBranches {
			o = schema.Observation{Branches: slices.Repeat([]schema.Observation{o}, len(a.Assertions))}
		}
		if result := assert.Judge(a, o); !result.Passed {
			return fmt.Sprintf("the reference fails: %.200s", result.Error)
		}
	}
	return ""
}

func anyOf(alternatives []any) any {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return object{"type": "anyOf", "assertions": alternatives}
}

func with(o, more object) object {
	joined := maps.Clone(o)
	maps.Copy(joined, more)
	return joined
}
