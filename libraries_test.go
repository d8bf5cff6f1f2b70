package garv_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/garv-vm/garv"
)

func TestEveryLibraryLoadsWithNoGrant(t *testing.T) {
	// These are of no use without files, processes or the network, and may say so at once.
	outside := []string{"adapters", "garv", "rubygems", "io/", "pty", "expect"}
	err := fs.WalkDir(os.DirFS("internal/stdlib/lib"), ".", func(path string, _ fs.DirEntry, err error) error {
		name, isRuby := strings.CutSuffix(path, ".rb")
		for _, prefix := range outside {
			isRuby = isRuby && !strings.HasPrefix(name, prefix)
		}
		if isRuby {
			top, _, _ := strings.Cut(name, "/")
			vm := newVM(t)
			_, _ = vm.Call(t.Context(), nil, "require", top) // a part may need its whole, if there is one
			if _, err := vm.Call(t.Context(), nil, "require", name); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			vm.Close()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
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
