package main

import (
	"os"
	"testing"

	"browserproof/schema"
)

func TestTheTypesAreCurrent(t *testing.T) {
	want, err := generate(schema.SpecSchema())
	if err != nil {
		t.Fatal(err)
	}
	have, err := os.ReadFile("../../" + typesFile)
	if err != nil || string(have) != want {
		t.Errorf("%s is not what the spec's schema makes (%v)\nrun: go run ./scripts/spectypes", typesFile, err)
	}
}
