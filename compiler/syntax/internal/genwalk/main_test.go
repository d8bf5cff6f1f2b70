package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWalkIsCurrent(t *testing.T) {
	want, err := generate("../..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../../walk.go")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("walk.go is stale: run go generate\n%s", diff)
	}
}
