package garv_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A new method of these classes fails this test until it asks for its grant, or is listed as needing none.
func TestEveryBuiltInThatReachesTheSystemIsRefused(t *testing.T) {
	walk, harmless := must(filepath.Abs("testdata/ungranted.rb")), strings.Fields(string(must(os.ReadFile("testdata/ungranted.txt"))))
	t.Chdir(t.TempDir())
	var allowed []string
	if err := must(newVM(t).Load(t.Context(), walk)).As(&allowed); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(harmless, allowed); diff != "" {
		t.Errorf("methods that need no grant (-listed +found):\n%s", diff)
	}
	if left := must(os.ReadDir(".")); len(left) > 0 {
		t.Errorf("the script has made %v", left)
	}
}
