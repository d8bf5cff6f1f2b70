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

func TestTraceSaysWhatIsSo(t *testing.T) {
	const deep = "def deep(n) = n == 0 ? raise : deep(n - 1)\n"
	for _, c := range []struct{ events, source, want string }{
		{"switch", "Fiber.new { Fiber.yield }.resume", "main thread pauses in Fiber#resume, and fiber 1 starts|on fiber 1|fiber 1 pauses in Fiber.yield, and main thread goes on"},
		{"switch", "Enumerator.new { it << 1 }.next", "pauses in Enumerator#next, and fiber 1 (of an Enumerator) starts"},
		{"switch,raise", "Thread.report_on_exception = false\nThread.new { Thread.current.name = 'w'; raise }.join rescue 0", `is raised|thread 1 "w" ends, and main thread goes on|is raised`},
		{"switch,return", "class E < StandardError; def message = 'm'; end\nThread.new { raise E }.join rescue 0", "on thread 1|message returns|thread 1 ends"},
		{"catch", deep + "deep(40) rescue 0", "pops 20 more frames|reaches <main>"},
		{"catch,rescue", "begin; begin; 1 / 0; rescue IOError; end; rescue; end", "will test the class|does not match|is thrown again|the class matches"},
		{"define", "class A; def self.x = 1; end\no = A.new\ndef o.y = 1", "x goes into #<Class:A>|y goes into #<Class:#<A>>"},
		{"define", "module M; module_function; def x = 1; end", "x goes into M, as a private|x goes into #<Class:M>"},
		{"cache", "class A; def m = 1; end\nclass B < A; def m = super; end\nb = B.new; b.m; b.m\nclass A; def m = 2; end\nb.m",
			"super misses on B#m: it is still empty|super hits on B#m|super misses on B#m: what it held was invalidated at -e:4"},
		{"cache,invalidate", "A = 1\ndef a = A\na\nclass B; A = 2; end\na", "every cache of a constant named A|a constant named A was changed at -e:4"},
		{"cache", "3.times { class << Object.new; p String; end }", "it was filled under another CREF"},
		{"cache,invalidate", "module L; refine(String) { def m = 1 }; end\nusing L\ndef g = ''.m\ng\nmodule L; refine(String) { def m = 2 }; end\ng", "no call's cache is invalidated|m hits on String"},
		{"shape", "o = Object.new\no.instance_variable_set(:@a, 1)\no.remove_instance_variable(:@a)", "from the shape [] to the shape [@a]|from the shape [@a] to the shape []"},
		{"return", "S = Struct.new(:x); D = Data.define(:y); def m = [S.new(1), D.new(2), Set[3]]; m", "[#<struct S x=1>, #<data D y=2>, Set[3]]"},
		{"return", "def m = [/a(?<b>.)/i, 'ab'.match(/a(.)(c)?/), 3r/4, Complex(1, -2), Time.utc(2020, 1, 2)]; m", `[/a(?<b>.)/i, #<MatchData "ab" 1:"b" 2:nil>, (3/4), (1-2i), 2020-01-02 00:00:00 UTC]`},
		{"return", "def m = [Time, Regexp, Set, Struct.new(:a), Thread::Queue, Fiber, Range].map(&:allocate); m", "m returns [#<Time>, #<Regexp>, Set[], #<struct a=nil>"},
		{"return", "def m = (a = []; a << a); m", "m returns [[[…]]]"},
		{"return", "# coding: shift_jis\ndef \x95\x5c = :\x95\x5c\n\x95\x5c", "in 表: def 表 = :表|表 returns :表"},
	} {
		all := garv(t, ".", "", "trace", "--events="+c.events, "-e", c.source)
		rest := all.Stdout
		for want := range strings.SplitSeq(c.want, "|") {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Errorf("%s\nlacks %q, in its place:\n%s%s", c.source, want, all.Stdout, all.Stderr)
				break
			}
		}
	}
}

func TestTraceAsJSONKeepsLaterKindsInAField(t *testing.T) {
	const source = "Fiber.new { 1 / 0 rescue 0 }.resume"
	got := garv(t, ".", "", "trace", "--json", "-e", source).Stdout
	for _, want := range []string{`"further":[{"kind":"switch"`, `"fiber":"fiber 1","exit":"raise"`} {
		if !strings.Contains(got, want) || strings.Contains(got, `"event":"switch"`) {
			t.Errorf("want %s, and no record of a switch, in:\n%s", want, got)
		}
	}
	if got := garv(t, ".", "", "trace", "--json", "--events=switch", "-e", source).Stdout; strings.Count(got, `"event":"switch"`) != 2 {
		t.Errorf("want two switches in:\n%s", got)
	}
}

func TestRecordingKeepsNoObjectAlive(t *testing.T) {
	const source = "seen = ObjectSpace::WeakMap.new\n200.times { seen[[it]] = 1 }\n3.times { GC.start }\np seen.size < 20"
	if got := garv(t, ".", "", "explore", "-o", filepath.Join(t.TempDir(), "page.html"), "-e", source); got != (outcome{Stdout: "true\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestStepperKeepsToAFiber(t *testing.T) {
	const source = "f = Fiber.new do\n  Fiber.yield 1\n  2\nend\nf.resume\nThread.new { 3 }.join\nf.resume\nabort 'no'"
	for commands, want := range map[string]string{
		"b 5\nc\no\no":                       "-e:5 in <main>: 0011 pop [1]",
		"b 5\nc\nn\nn":                       "-e:7 in <main>",
		"b 7\nc\nN":                          "-e:6 in <main>",
		"b 2\nc\nn":                          "-e:3 in block in <main>, on fiber 1",
		"b 3\nc\nu":                          "-e:7 in <main>: 0024 pop [2]",
		"b 2\nc\nU":                          "mid:resume",
		"b 6\nc\nshow":                       "fiber 1 is suspended:\ncfunc  Fiber.yield",
		"b 7\nc\nback 99\nb 7\nb 3\nc\nshow": "main thread is suspended:\ncfunc  Fiber#resume",
		"end":                                "no (SystemExit), status 1",
	} {
		got := garv(t, ".", commands+"\n", "step", "-e", source).Stdout
		if last := got[strings.LastIndex(got, "\nstep "):]; !strings.Contains(last, want) {
			t.Errorf("%q does not end at %q:%s", commands, want, last)
		}
	}
}
