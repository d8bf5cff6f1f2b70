// Package generate writes random Ruby programs, and checks that the interpreter,
// the native tier, the recorder and CRuby all make the same of them.
package generate

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	first    = flag.Uint64("seed", 1, "the seed of the first program")
	programs = flag.Uint64("programs", 50, "how many programs to try")
	emulator = flag.String("emulator", "", "what starts a program of this architecture, such as qemu-aarch64")
	cruby    = flag.String("ruby", "", "a CRuby 4.0 to compare output and listings with")
)

//go:embed worker.rb
var crubyWorker string

// A run is one way to get output from a program.
type run struct {
	*worker
	mode string
}

func (r run) String() string { return filepath.Base(r.args[0]) + ", " + r.mode }

// A comparison is two runs that must print the same.
type comparison struct{ want, got run }

func comparisons(t *testing.T, directory string) []comparison {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	garv := &worker{directory: directory, args: append(strings.Fields(*emulator), self)}
	t.Cleanup(garv.stop)
	interpreter := run{garv, "interpreted"}
	all := []comparison{
		{interpreter, run{garv, "compiled at once"}},
		{interpreter, run{garv, "compiled when warm"}},
		{interpreter, run{garv, "recorded"}},
	}
	if *cruby == "" {
		return all
	}
	ruby := &worker{directory: directory, args: []string{*cruby, "--disable-gems", "-e", crubyWorker}}
	t.Cleanup(ruby.stop)
	return append(all, comparison{run{ruby, "interpreted"}, interpreter}, comparison{run{ruby, "listing"}, run{garv, "listing"}})
}

// A trial makes runs of one program, each only once.
type trial struct {
	t       *testing.T
	outputs map[run]string
}

func newTrial(t *testing.T, directory string, program *node) trial {
	if err := os.WriteFile(filepath.Join(directory, file), []byte(program.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return trial{t, map[run]string{}}
}

func (tr trial) output(r run) string {
	if _, done := tr.outputs[r]; !done {
		tr.outputs[r] = r.ask(tr.t, r.mode)
	}
	return tr.outputs[r]
}

// difference describes the first line that differs, if any.
func (tr trial) difference(c comparison) string {
	const end = "\n(the end)"
	want, got := strings.Split(tr.output(c.want)+end, "\n"), strings.Split(tr.output(c.got)+end, "\n")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("line %d of the output:\n%v\n\t%.400s\n%v\n\t%.400s", i+1, c.want, want[i], c.got, got[i])
		}
	}
	return ""
}

// miscompiled matches a return under rescue and ensure, which docs/compatibility.md lists.
var miscompiled = regexp.MustCompile(`(?s)\nreturn .*\nrescue.*\nensure\n`)

func TestEveryTierAgrees(t *testing.T) {
	directory, valid := t.TempDir(), uint64(0)
	all := comparisons(t, directory)
	for seed := *first; seed < *first+*programs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			program := generate(seed)
			whole := newTrial(t, directory, program)
			if strings.HasSuffix(whole.output(all[0].want), finished) {
				valid++
			}
			tried := all
			if *emulator != "" { // it is slow, and more programs find more than more runs of each
				tried = all[seed%2:][:1]
			}
			for _, c := range tried {
				if whole.difference(c) != "" {
					shrink(program, func() bool { return newTrial(t, directory, program).difference(c) != "" })
					least := strings.TrimPrefix(program.String(), preamble)
					if c.want.worker != c.got.worker && miscompiled.MatchString(least) {
						t.Skip("CRuby miscounts the stack")
					}
					t.Fatalf("%s\n%s", newTrial(t, directory, program).difference(c), least)
				}
			}
		})
	}
	t.Logf("%d of %d programs ran to their end", valid, *programs)
	if valid < *programs*3/4 {
		t.Error("too few programs are valid")
	}
}
