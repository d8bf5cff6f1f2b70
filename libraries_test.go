package garv_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garv-vm/garv"
)

func TestEveryLibraryLoadsWithNoGrant(t *testing.T) {
	names := []string{"net/http", "coverage", "objspace", "fcntl", "io/console"}
	for _, path := range must(filepath.Glob("internal/stdlib/lib/*.rb")) {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".rb"))
	}
	for _, name := range names {
		if _, err := newVM(t).Call(t.Context(), nil, "require", name); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestLibrariesWorkWithNoGrant(t *testing.T) {
	var out strings.Builder
	if _, err := newVM(t, garv.Stdout(&out), garv.Stderr(&out)).Load(t.Context(), "testdata/libraries.rb"); err != nil {
		t.Error(err)
	}
	if want := string(must(os.ReadFile("testdata/libraries.out"))); out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", out.String(), want)
	}
}
