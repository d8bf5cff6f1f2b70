package spec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// What a page shows is tested in package browser.

func TestExploreChangesNoResult(t *testing.T) {
	outputs, _ := filepath.Glob("machine/*.out")
	for _, output := range outputs {
		page := filepath.Join(t.TempDir(), "page.html")
		got := garv(t, "machine", "", "explore", strings.TrimSuffix(filepath.Base(output), ".out")+".rb", "-o", page)
		if diff := cmp.Diff(outcome{Stdout: readText(t, output)}, got); diff != "" {
			t.Errorf("%s (-CRuby +garv):\n%s", output, diff)
		}
		if !strings.Contains(readText(t, page), `data-recording="H4sI`) {
			t.Errorf("the page of %s holds no gzipped recording", output)
		}
	}
}

func TestExploreWithBadInput(t *testing.T) {
	for _, c := range []struct {
		source, args   string
		stdout, stderr string
		status         int
		page           bool
	}{
		{source: "def inspect = raise\ndef to_s = raise\np 1", stdout: "1\n", page: true},
		{source: "p 1\nraise 'no'", stdout: "1\n", stderr: "no (RuntimeError)", status: 1, page: true},
		{source: "system('echo hi')\np $stdout.stat.ftype", stdout: "hi\n\"fifo\"\n", page: true},
		{source: "File.open('b', 'w') { it << 'buffered'; p File.read('b') }", stdout: "\"\"\n", page: true},
		{source: "a + )", stderr: "a.rb:1:", status: 1, page: true},
		{source: "Dir.chdir('..')\nexit 3", status: 3, page: true},
		{source: "9.times { }\np 2\n$stdout.flush\nexit!(0)", args: "--max-steps=3", stdout: "2\n", stderr: "the first 3 steps", page: true},
		{source: "$stdout.reopen(File::NULL)\n9999.times { puts 'a' * 4000 }", stderr: "the first", page: true},
		{source: "Process.kill(:INT, $$)\nsleep", stderr: "Interrupt", status: -1, page: true},
		{source: "p 1", args: "-o a.rb", stderr: "would replace a.rb", status: 1},
		{source: "p 1", args: "-o absent/page.html", stderr: "no such file", status: 1},
		{source: "p 1", args: "--max-steps=0", stderr: "from 1 up", status: 2},
	} {
		directory := t.TempDir()
		program := filepath.Join(directory, "a.rb")
		if err := os.WriteFile(program, []byte(c.source), 0o644); err != nil {
			t.Fatal(err)
		}
		got := garv(t, directory, "", strings.Fields("explore a.rb "+c.args)...)
		_, err := os.Stat(filepath.Join(directory, "page.html"))
		if got.Stdout != c.stdout || !strings.Contains(got.Stderr, c.stderr) || got.Status != c.status || (err == nil) != c.page || readText(t, program) != c.source {
			t.Errorf("%q with %q gives %+v, and for the page: %v", c.source, c.args, got, err)
		}
	}
}

func TestTraceRoutesArgumentsToSlots(t *testing.T) {
	for source, routes := range map[string]string{
		"def m(a, b = 1, *c, d, e:, **f) = 0; m(1, 2, 3, 4, 5, x: 6, e: 7)": "[[0,0],[1,1],[2,2],[3,2],[4,3],[5,6],[6,4]]",
		"def m(a, b = 1, c) = 0; m(1, 2)":                                   "[[0,0],[1,2]]",
		"def m(a, b) = 0; m(1, x: 2, y: 3)":                                 "[[0,0],[1,1],[2,1]]",
		"def m = yield([1, 2]); m { |a, b| }":                               "[[0,0],[0,1]]",
		"def m = yield(1, 2, 3); m { |a, b| }":                              "[[0,0],[1,1]]",
	} {
		if got := garv(t, ".", "", "trace", "--json", "--events=bind", "-e", source).Stdout; !strings.Contains(got, `"routes":`+routes) {
			t.Errorf("%s: want the routes %s in\n%s", source, routes, got)
		}
	}
}
