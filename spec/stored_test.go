package spec

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each folder under stored has what one release made of its program.rb. The
// programs beside the folders, which TestPrograms runs, load its Marshal data.
func TestWhatReleasesStoredStillHolds(t *testing.T) {
	programs, _ := filepath.Glob("stored/*/program.rb")
	if len(programs) == 0 {
		t.Fatal("no releases")
	}
	for _, program := range programs {
		release := filepath.Dir(program)
		if got, want := garv(t, release, "", "program.iseq"), garv(t, release, "", "program.rb"); got != want || got.Stdout == "" {
			t.Errorf("%s: the compiled program gives %v, want %v", release, got, want)
		}

		trace := filepath.Join(t.TempDir(), "trace")
		garv(t, release, "", "trace", "--json", "program.rb", "-o", trace)
		if lost := firstLoss(readJSON(t, filepath.Join(release, "trace.jsonl")), readJSON(t, trace)); lost != "" {
			t.Errorf("%s: the trace has changed at %s", release, lost)
		}

		disasm := exec.Command("go", "run", module+"/cmd/disasm", "--json", "program.rb")
		disasm.Dir = release
		listing, err := disasm.Output()
		if err != nil {
			t.Fatal(err)
		}
		if lost := firstLoss(readJSON(t, filepath.Join(release, "disasm.json")), decodeAll(t, string(listing))); lost != "" {
			t.Errorf("%s: the listing has changed at %s", release, lost)
		}
	}
}

func readJSON(t *testing.T, path string) any {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return decodeAll(t, string(text))
}

func decodeAll(t *testing.T, text string) (values []any) {
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var v any
		if err := decoder.Decode(&v); err != nil {
			t.Fatal(err)
		}
		values = append(values, v)
	}
	return values
}

// firstLoss returns the place of something in old that now lacks. New fields are allowed, and so is new wording.
func firstLoss(old, now any) string {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for name, v := range old {
			if _, worded := fields[name].(string); worded && name == "text" {
				continue
			}
			if lost := firstLoss(v, fields[name]); lost != "" {
				return "." + name + lost
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			return fmt.Sprintf(": %d items, not %d", len(items), len(old))
		}
		for i := range old {
			if lost := firstLoss(old[i], items[i]); lost != "" {
				return fmt.Sprintf("[%d]%s", i, lost)
			}
		}
	default:
		if old != now {
			return fmt.Sprintf(": %v, not %v", now, old)
		}
	}
	return ""
}
