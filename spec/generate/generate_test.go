// Package generate writes random Ruby programs, and checks that the interpreter,
// the native tier, the recorder and CRuby all make the same of them.
//
// For a long run: go test ./spec/generate -timeout 0 -programs 20000 -ruby PATH
package generate

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/garv-vm/garv/internal/cli"
)

var (
	first    = flag.Uint64("seed", 1, "the seed of the first program")
	programs = flag.Uint64("programs", 20, "how many programs to try")
	cruby    = flag.String("ruby", "", "a CRuby 4.0 to compare output and listings with")
)

// asGarv, when set, makes the test binary act as the garv command.
const asGarv = "GARV_SPEC_RUN"

func TestMain(m *testing.M) {
	if os.Getenv(asGarv) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

const (
	file    = "program.rb"
	listing = `puts RubyVM::InstructionSequence.compile_file("` + file + `").disasm`
)

// A comparison is two commands that must print the same.
type comparison struct{ want, got []string }

func comparisons(garv string) []comparison {
	interpreter := []string{garv, "--no-jit", file}
	all := []comparison{
		{interpreter, []string{garv, "--jit-threshold=1", file}},
		{interpreter, []string{garv, "--jit-threshold=3", file}},
		{interpreter, []string{garv, "trace", "-max-steps", "5000", "-o", os.DevNull, file}},
	}
	if *cruby != "" {
		all = append(all,
			comparison{[]string{*cruby, "--disable-gems", file}, interpreter},
			comparison{[]string{*cruby, "--disable-gems", "-W0", "-e", listing}, []string{garv, "-W0", "-e", listing}})
	}
	return all
}

// A trial runs commands on one program, each only once.
type trial struct {
	directory string
	outputs   map[string]string
}

func newTrial(t *testing.T, directory string, program *node) trial {
	if err := os.WriteFile(filepath.Join(directory, file), []byte(program.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return trial{directory, map[string]string{}}
}

func (r trial) run(args []string) string {
	key := strings.Join(args, " ")
	if _, done := r.outputs[key]; !done {
		ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
		defer cancel()
		command := exec.CommandContext(ctx, args[0], args[1:]...)
		command.Dir, command.Env = r.directory, append(os.Environ(), asGarv+"=1", "LANG=C.UTF-8", "LC_ALL=", "RUBYOPT=")
		output, err := command.Output()
		r.outputs[key] = fmt.Sprintf("%s%v", output, err)
	}
	return r.outputs[key]
}

// difference describes the first line that differs, if any.
func (r trial) difference(c comparison) string {
	want, got := strings.Split(r.run(c.want), "\n"), strings.Split(r.run(c.got), "\n")
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("line %d of the output:\n%q\n\t%.400s\n%q\n\t%.400s", i+1, c.want, want[i], c.got, got[i])
		}
	}
	return ""
}

func TestEveryTierAgrees(t *testing.T) {
	garv, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	all, directory, finished := comparisons(garv), t.TempDir(), uint64(0)
	for seed := *first; seed < *first+*programs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			program := generate(seed)
			whole := newTrial(t, directory, program)
			if strings.HasSuffix(whole.run(all[0].want), "\n<nil>") {
				finished++
			}
			for _, c := range all {
				if whole.difference(c) != "" {
					shrink(program, func() bool { return newTrial(t, directory, program).difference(c) != "" })
					t.Fatalf("%s\n%s", newTrial(t, directory, program).difference(c), strings.TrimPrefix(program.String(), preamble))
				}
			}
		})
	}
	t.Logf("%d of %d programs ran to their end", finished, *programs)
	if finished < *programs*3/4 {
		t.Error("too few programs are valid")
	}
}
