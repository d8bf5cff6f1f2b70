package asm_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/tools/recorder"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first mutant")
	mutants   = flag.Uint64("mutants", 150, "how many mutants to run")
	keep      = flag.String("keep", "", "write each mutant to this file before it runs, in case it ends the process")
)

// run returns what a program writes and raises, in a VM that prepare has set up. A fault fails the test.
func run(t *testing.T, program *asm.Program, prepare func(*vm.VM)) (output string, halted bool) {
	t.Helper()
	var out strings.Builder
	thread := vm.New(func(m *vm.VM) { host.Of(m).Stdout = &out }, core.Install)
	prepare(thread.VM)
	defer func() {
		if reason := recover(); reason != nil {
			t.Fatalf("%v\n%s", reason, debug.Stack())
		}
	}()
	_, err := thread.Run(program.ISeq, nil)
	_, halted = errors.AsType[*vm.Halt](err)
	ending := ""
	if e, raised := err.(*vm.Exception); raised {
		ending = thread.ClassName(e.Value())
	} else if err != nil && !halted {
		t.Errorf("%v has left the program", err)
	}
	thread.Leave()
	thread.Close(io.EOF, time.Second, system.Flush)
	return addresses.ReplaceAllString(out.String(), "") + ending, halted
}

var addresses = regexp.MustCompile(`0x[0-9a-f]+`)

func interpreted(*vm.VM) {}

// A mutator makes the slips that a person might, on the lines of a valid program.
type mutator struct {
	*rand.Rand
	lines []string
	pool  []string // the instructions of all the programs
}

func pick[T any](m *mutator, items []T) T { return items[m.IntN(len(items))] }

var tokens = regexp.MustCompile(`L\d+|\d+|[A-Z][A-Z_]+|:?[$@a-z][\w@!]*`)

// detours keep the depth of the stack, so most of them get past the verifier.
var detours = []string{
	"swap", "dup\npop", "dup\nswap\npop", "opt_reverse 1", "opt_reverse 3", "topn 1\nsetn 1\npop", "setn 0", "setn 1", "setn 2", "dupn 2\nswap\nadjuststack 2",
	"pop\nputnil", "pop\nputself", "pop\nputobject 1.5", "pop\nputspecialobject VMCORE", "pop\nputspecialobject CBASE", "pop\nduparray [1, 2]", "pop\nduphash {a: 1}",
	"pop\nputobject 4611686018427387904", "expandarray 1, 0", "expandarray 0, REST|POST", "newarray 1", "splatarray true", "putobject 1\nswap\npop",
	"dup\nbranchif L1", "dup\nbranchunless L2", "dup\nbranchnil L3", "jump L2", "dup\nthrow BREAK", "dup\nthrow NEXT|NO_ESCAPE", "dup\nthrow RETURN", "dup\nthrow RETRY",
	"dup\nthrow REDO", "dup\nthrow 0", "dup\nsetglobal :$kept", "pop\ngetglobal :$kept", "invokeblock <argc:1>", "invokesuper <argc:0, SUPER>", "opt_send_without_block <mid:call, argc:0>",
	"opt_send_without_block <mid:__original, argc:0>", "putself\ntopn 1\nopt_send_without_block <mid:p, argc:1, FCALL>\npop",
}

func (m *mutator) mutate() {
	i := m.IntN(len(m.lines))
	near := min(max(i+m.IntN(9)-4, 0), len(m.lines)-1)
	switch m.IntN(10) {
	case 0:
		m.lines = slices.Delete(m.lines, i, i+1)
	case 1:
		m.lines = slices.Insert(m.lines, i, m.lines[near])
	case 2:
		m.lines[i], m.lines[near] = m.lines[near], m.lines[i]
	case 3:
		m.lines[i] = pick(m, m.pool)
	case 4:
		m.lines[i] = m.lines[near]
	case 5, 6:
		m.lines = slices.Insert(m.lines, i, pick(m, detours))
	default:
		m.changeToken(i, pick(m, []string{m.lines[near], pick(m, m.pool), "0 1 2 3 70 L1 L2 L3 L4 L5 KW_SPLAT ARGS_SPLAT ARGS_BLOCKARG KW_SPLAT_MUT FCALL"}))
	}
}

// changeToken puts a token of donor in the place of a like one in line i.
func (m *mutator) changeToken(i int, donor string) {
	kind := func(token string) int {
		return slices.IndexFunc([]byte("$9:@KLZz"), func(c byte) bool { return token[0] <= c })
	}
	if places := tokens.FindAllStringIndex(m.lines[i], -1); places != nil {
		at := pick(m, places)
		like := slices.DeleteFunc(tokens.FindAllString(donor, -1), func(token string) bool { return kind(token) != kind(m.lines[i][at[0]:]) })
		if len(like) > 0 {
			m.lines[i] = m.lines[i][:at[0]] + pick(m, like) + m.lines[i][at[1]:]
		}
	}
}

func seeds(t *testing.T) (programs [][]string, pool []string) {
	paths, _ := filepath.Glob("testdata/seeds/*.rb")
	noise := regexp.MustCompile(`(?m) +@\d+ \d+\.\.\.\d+|^ *\.(file|range|stack) .*\n|^\n`)
	for _, path := range paths {
		for _, off := range []compiler.Passes{0, compiler.AllPasses} {
			program, err := asm.Load([]byte(read(t, path)), compiler.Options{Path: path, Disable: off})
			if err != nil {
				t.Fatal(err)
			}
			if output, _ := run(t, program, interpreted); strings.HasSuffix(output, "Error") {
				t.Fatalf("%s ends with an error:\n%s", path, output)
			}
			text, _ := asm.Format(program)
			lines := strings.Split(noise.ReplaceAllString(text, ""), "\n")
			programs, pool = append(programs, lines), append(pool, lines...)
		}
	}
	if programs == nil {
		t.Fatal("no seeds")
	}
	return programs, pool
}

// nextMutant mutates a program until it has taken a few changes, and checks each refusal on the way.
func (m *mutator) nextMutant(t *testing.T) (program *asm.Program, text string) {
	for changes := 1 + m.IntN(4); changes > 0; {
		before := slices.Clone(m.lines)
		for range 1 + m.IntN(5)/4 {
			m.mutate()
		}
		if slices.Equal(before, m.lines) {
			continue
		}
		text = strings.Join(m.lines, "\n")
		var err error
		if program, err = asm.Assemble([]byte(text), "mutant.yarv"); err == nil {
			changes--
			continue
		}
		if refusal, ok := err.(*asm.Error); !ok || refusal.Line < 1 || refusal.Line > 1+strings.Count(text, "\n") {
			t.Fatalf("%v names no line of:\n%s", err, text)
		}
		m.lines = before
	}
	return program, text
}

// touchesKeptValues reports whether code under a rescue reaches below its sp. What the rescue then finds there is left open.
func touchesKeptValues(s *iseq.ISeq) bool {
	depths, _ := s.Depths()
	for _, entry := range s.Catch {
		for i := entry.Start; i < entry.End && entry.Type == iseq.CatchRescue; i++ {
			if pops, _ := s.Insns[i].Effect(); depths[i] >= 0 && depths[i]-pops < entry.SP {
				return true
			}
		}
	}
	return slices.ContainsFunc(slices.Collect(s.Children()), touchesKeptValues)
}

// Whatever passes the verifier must end without a fault, and alike in every tier.
func TestMutantsCannotFault(t *testing.T) {
	programs, pool := seeds(t)
	for seed := *firstSeed; seed < *firstSeed+*mutants; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := &mutator{Rand: rand.New(rand.NewPCG(seed, 0)), pool: pool}
			original := pick(m, programs)
			m.lines = slices.Clone(original)
			program, text := m.nextMutant(t)
			if *keep != "" {
				os.WriteFile(*keep, []byte(text), 0o666)
			}
			defer func() {
				if t.Failed() {
					t.Logf("(-valid +mutant):\n%s", cmp.Diff(original, m.lines))
				}
			}()
			roundTrip(t, program.ISeq)
			want, halted := run(t, program, func(m *vm.VM) { m.Limit(vm.Budget{Steps: 3000, Bytes: 8 << 20}) })
			if halted {
				return
			}
			for _, tier := range []struct {
				name    string
				prepare func(*vm.VM)
			}{
				{"interpreted", interpreted},
				{"compiled at once", func(m *vm.VM) { native.Install(m, native.Options{Threshold: 1}) }},
				{"compiled when warm", func(m *vm.VM) { native.Install(m, native.Options{Threshold: 3}) }},
				{"recorded", (&recorder.Recorder{Limit: 300}).Start},
			} {
				if got, _ := run(t, program, tier.prepare); got != want && !touchesKeptValues(program.ISeq) {
					t.Errorf("%s (-metered +this):\n%s", tier.name, cmp.Diff(want, got))
				}
			}
		})
	}
}
