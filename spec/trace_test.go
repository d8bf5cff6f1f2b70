package spec

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRecordingChangesNoResultAndShowsTheMechanism(t *testing.T) {
	for name, mechanism := range map[string]string{
		"optional_entry_points": "optional arguments were given",
		"block_arguments":       "is asked for to_proc",
		"refinements":           "a REFINED entry in",
		"method_entries":        "BMETHOD entry",
		"definition_targets":    "is found in #<Class:",
	} {
		want, err := os.ReadFile(filepath.Join("machine", name+".out"))
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "trace")
		if diff := cmp.Diff(outcome{Stdout: string(want)}, garv(t, "machine", "", "trace", name+".rb", "-o", path)); diff != "" {
			t.Errorf("%s (-CRuby +garv):\n%s", name, diff)
		}
		if trace, _ := os.ReadFile(path); !strings.Contains(string(trace), mechanism) {
			t.Errorf("the trace of %s never says %q", name, mechanism)
		}
	}
}

func TestTraceAsJSON(t *testing.T) {
	type record struct {
		Event, Insn, ISeq string
		Version, PC, Line int
		Stack             []string
		Stopped           bool
	}
	var got []record
	source := "def inspect = raise\n\n1 + 2\n"
	for line := range strings.Lines(garv(t, ".", "", "trace", "--json", "--events=insn", "--line=3", "--max-steps=4", "-e", source).Stdout) {
		var r record
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		got = append(got, r)
	}
	want := []record{
		{Event: "start", Version: 1},
		{Event: "insn", Insn: "putobject_INT2FIX_1_", ISeq: "<main>", PC: 3, Line: 3, Stack: []string{"1"}},
		{Event: "insn", Insn: "putobject", ISeq: "<main>", PC: 4, Line: 3, Stack: []string{"1", "2"}},
		{Event: "insn", Insn: "opt_plus", ISeq: "<main>", PC: 6, Line: 3, Stack: []string{"3"}},
		{Event: "end", Stopped: true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTraceKeepsEscapeCodesAsText(t *testing.T) {
	if got := garv(t, ".", "", "trace", "-e", "a = \"\x1b[2J\" # \x1b[31m"); got.Status != 0 || strings.Contains(got.Stdout, "\x1b") || !strings.Contains(got.Stdout, `\x1b[31m`) {
		t.Errorf("got %+v", got)
	}
}

func TestTraceShowsWhatIsMadeOnDemand(t *testing.T) {
	got := garv(t, ".", "", "trace", "--events=singleton,capture", "-e", "def keep(x) = -> { x }\nkeep(1).instance_eval { 1 }\nObject.new.instance_eval { def a = 1 }").Stdout
	if strings.Count(got, "is made only now") != 1 || !strings.Contains(got, "the environment of keep moves to the heap") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTraceFollowsTheCacheOfAClassVariable(t *testing.T) {
	got := garv(t, ".", "", "trace", "--events=cache,invalidate", "-e", "class A; @@n = 1; def self.n = @@n; end\nA.n; A.n\nclass B; @@m = 2; end\nA.n").Stdout
	for _, want := range []string{
		"@@n misses on A: it is still empty", "@@n hits on A", "every cache of a class variable is invalidated",
		"@@n misses on A: class variables or ancestors were changed at -e:3",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
