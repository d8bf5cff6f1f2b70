package spec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garv-vm/garv/internal/native/backend"
)

// The programs of the native tier's tests reach every kind of op and exit.
func TestExploreJITChangesNothing(t *testing.T) {
	if backend.Host() == nil {
		t.Skip("there is no native tier here")
	}
	outputs, _ := filepath.Glob("native/*.out")
	if len(outputs) == 0 {
		t.Fatal("no programs")
	}
	for _, output := range outputs {
		name := strings.TrimSuffix(filepath.Base(output), ".out")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page := filepath.Join(t.TempDir(), "page.html")
			got := garv(t, "native", "", "explore", "--jit", "--jit-threshold=2", "--max-units=60", "-o", page, name+".rb")
			if _, err := os.Stat(page); err != nil || got.Status != 0 || got.Stdout != readText(t, output) {
				t.Errorf("%v: %+v", err, got)
			}
		})
	}
}

func TestExploreJITRefusesOptionsThatWouldDoNothing(t *testing.T) {
	for args, want := range map[string]string{
		"--jit --max-steps=5":     "--max-steps does not go with --jit",
		"--method m":              "--method needs --jit",
		"--jit --jit-threshold=0": "need a number from 1 up",
	} {
		if got := garv(t, t.TempDir(), "", strings.Fields("explore -e 1 "+args)...); got.Status != 2 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}
