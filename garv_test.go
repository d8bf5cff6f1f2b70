package garv_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv"
)

func newVM(t testing.TB, options ...garv.Option) *garv.VM {
	vm := must(garv.New(options...))
	t.Cleanup(func() { vm.Close() })
	return vm
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// expect checks the inspect of each source's value, or the class of its exception.
func expect(t *testing.T, vm *garv.VM, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		v, err := vm.Eval(t.Context(), pairs[i])
		got := fmt.Sprint(v)
		if e, ok := errors.AsType[*garv.Error](err); ok {
			got = e.Class
		} else if err != nil {
			got = err.Error()
		}
		if got != pairs[i+1] {
			t.Errorf("%s gives %s (%v), want %s", pairs[i], got, err, pairs[i+1])
		}
	}
}

func TestClassesAndArities(t *testing.T) {
	vm := newVM(t)
	must(vm.Module("Zoo"))
	animal := must(vm.Class("Zoo::Animal", nil))
	cat := must(vm.Class("Zoo::Cat", animal))
	if again := must(vm.Class("Zoo::Cat", nil)); again.Value() != cat.Value() {
		t.Error("a second Class made another class")
	}
	if _, err := vm.Class("Zoo::Animal", cat); err == nil || !strings.Contains(err.Error(), "superclass mismatch") {
		t.Errorf("got %v", err)
	}
	count := func(c *garv.Call) (garv.Value, error) { return garv.Int(int64(len(c.Args))), nil }
	for name, arity := range map[string]int{"two": 2, "any": -1, "packed": -2} {
		animal.Define(name, arity, count)
	}
	if err := animal.Define("many", 16, count); err == nil || !strings.Contains(err.Error(), "arity out of range: 16 for -2..15") {
		t.Errorf("got %v", err)
	}
	expect(t, vm, "cat = Zoo::Cat.new; [cat.two(1, 2), cat.any(1, 2, 3), cat.packed(1, 2, 3)]", "[2, 3, 1]", "cat.two(1)", "ArgumentError")
}

func TestCallsNestAndExitsPassThroughGo(t *testing.T) {
	vm := newVM(t)
	vm.Func("down", func(ctx context.Context, n int) (garv.Value, error) { return vm.Call(ctx, nil, "again", n-1) })
	vm.Func("unrelated", func(v garv.Value) (string, error) {
		_, err := vm.Eval(context.Background(), "$seen = true")
		return v.String(), err
	})
	vm.Func("thrice", func(fn func(int)) {
		for i := range 3 {
			fn(i)
		}
	})
	must(vm.Class("Object", nil)).Define("both", 0, func(c *garv.Call) (garv.Value, error) { return c.Yield(1, "b") })
	expect(t, vm,
		"def again(n) = n == 0 ? caller.size : down(n); again(500)", "1001",
		"def again(n) = down(n); again(1)", "SystemStackError",
		"[unrelated([:a]), $seen]", `["[:a]", true]`,
		"thrice { |i| break i * 10 if i == 1 }", "10",
		"catch(:out) { thrice { throw :out, it } }", "0",
		"thrice { raise IOError }", "IOError",
		"both { |a, b| [b, a] }", `["b", 1]`)
}

func TestErrorsCrossBothWays(t *testing.T) {
	vm := newVM(t)
	vm.Func("missing", func() error { return fmt.Errorf("config: %w", fs.ErrNotExist) })
	vm.Func("refuse", func() error { return &garv.Error{Class: "KeyError", Message: "no"} })
	vm.Func("crash", func() { panic("boom") })
	expect(t, vm, "missing rescue [$!.class, $!.message]", `[GoError, "config: file does not exist"]`, "refuse", "KeyError", "crash rescue $!.message", `"panic: boom"`)
	_, err := vm.Eval(t.Context(), "def a\n missing\nrescue\n raise 'wrapped'\nend\na")
	if e, _ := errors.AsType[*garv.Error](err); !errors.Is(err, fs.ErrNotExist) || e.Message != "wrapped" || e.Backtrace[0] != "(eval):4:in 'Object#a'" {
		t.Errorf("got %#v", err)
	}
	if _, err := newVM(t).Call(t.Context(), vm.Main(), "itself"); err == nil {
		t.Error("a value has crossed to another VM")
	}
}

type node struct {
	Name     string
	Position struct{ X, Y int }
	Next     *node
	Secret   string `ruby:"-"`
}

func (n *node) IsLast() bool                 { return n.Next == nil }
func (n *node) Rename(name string, _ ...int) { n.Name = name }

func TestGoObjectsCrossByReference(t *testing.T) {
	vm := newVM(t, garv.Allow(garv.Processes)) // for GC.start
	first := &node{Name: "a", Next: &node{Name: "b"}}
	must(vm.Class("Node", nil)).Bind(first)
	vm.SetGlobal("$first", first)
	vm.Func("fresh", func() *node { return new(node) })
	expect(t, vm,
		"$first.next.rename('c', 1, 2); $first.position.x = 7; [$first.next.is_last?, $first.next.equal?($first.next), Node.new.name]", `[true, true, ""]`,
		"def ($first.next).shout = name.upcase; 5000.times { fresh }; GC.start; $first.next.shout", `"C"`,
		"class Node; def method_missing(name) = name; end; $first.secret", ":secret",
		"module Loud; refine(Node) { def name = super * 2 }; end; Module.new { using Loud; $loud = $first.name }; $loud", `"aa"`,
		"$first.name = 1", "TypeError")
	var back *node
	if must(vm.Eval(t.Context(), "$first")).As(&back); back != first || first.Next.Name != "c" || first.Position.X != 7 {
		t.Errorf("got %+v", back)
	}
}

func TestDataConvertsBothWays(t *testing.T) {
	vm := newVM(t)
	data := map[string]any{"list": []any{1, 2.5, "é", garv.Symbol("s"), nil, true}, "big": new(big.Int).Lsh(big.NewInt(1), 70), "at": time.Unix(86400, 5).UTC(), "map": map[any]any{1: "a"}}
	var back any
	if err := must(vm.ValueOf(data)).As(&back); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(data, back, cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })); diff != "" {
		t.Error(diff)
	}
	for source, target := range map[string]any{"300": new(int8), "-1": new(uint), "'a'": new(int), "1.5": new(string), "a = []; a << a": new(any), "{ x: 1 }": new(node), "{ [1] => 2 }": new(any)} {
		if _, ok := errors.AsType[*garv.Error](must(vm.Eval(t.Context(), source)).As(target)); !ok {
			t.Errorf("%s has been converted to %T", source, target)
		}
	}
}

func TestCancellingStopsAnyScript(t *testing.T) {
	const nest = "a, b = Array.new(2) { 60.times.inject([]) { |inner, _| [inner, inner] } }; "
	for _, source := range []string{
		"loop {}", "i = 0; i += 1 while true", "sleep", "Queue.new.pop", "(1..).each(&:itself)", "Fiber.new { loop {} }.resume",
		"Thread.new { loop {} }.join", "Thread.new { loop {} }; sleep", "Thread.handle_interrupt(Object => :never) { loop {} }",
		"begin; sleep; rescue Exception; retry; ensure; $ran = true; end", `("a" * 60 + "!") =~ /\A(a*)*\1b/`, "loop { 7**300_000 }",
		"7**100_000_000", "3.pow(7**100_000, 11**100_000)", "((1 << 90_000_000) - 1).to_s",
		nest + "a.hash", nest + "a == b", nest + "a.eql?(b)", nest + "a <=> b", nest + "a.join", nest + "a.flatten", nest + "a.inspect", nest + "puts a",
		"Array.new(2) { 60.times.inject({}) { |h, _| { a: h, b: h } } }.inject(:==)", "c = Struct.new(:a, :b); 60.times.inject(0) { c.new(_1, _1) }.hash",
		"list = (1..50_000).map { Rational(it * 7919 % 10007, 3) }; loop { list.sort }",
	} {
		vm := newVM(t)
		must(vm.Eval(context.Background(), "Thread.new { sleep 1000 }"))
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := vm.Eval(ctx, source); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gives %v", source, err)
		}
		cancel()
		expect(t, vm, "sleep 0.001 until (Thread.list - [Thread.main, Thread.current]).size == 1; $ran", "nil")
	}
}

func TestStreamsAndGrants(t *testing.T) {
	t.Setenv("GARV_GREETING", "hello")
	var warnings strings.Builder
	vm := newVM(t, garv.Stdin(strings.NewReader("one\ntwo\n")), garv.Stderr(&warnings), garv.Allow(garv.Environment), garv.NoJIT())
	expect(t, vm, "$stdin.readlines", `["one\n", "two\n"]`, "warn ENV['GARV_GREETING']", "nil", "File.read('go.mod')", "SecurityError")
	if warnings.String() != "hello\n" {
		t.Errorf("standard error has %q", warnings.String())
	}
	if v, err := vm.Call(t.Context(), garv.Float(1.5), "finite?"); v != garv.Bool(true) {
		t.Errorf("got %v, %v", v, err)
	}
}

func TestFiles(t *testing.T) {
	files := fstest.MapFS{"lib/a.rb": {Data: []byte("require_relative 'b'")}, "lib/b.rb": {Data: []byte("B = File.readlines('../data.txt')")}, "data.txt": {Data: []byte("x\ny")}}
	expect(t, newVM(t, garv.FS(files), garv.LoadPath("/lib")), "require 'a'; B", `["x\n", "y"]`, "Dir['**/*.rb']", `["lib/a.rb", "lib/b.rb"]`,
		"Dir.children('/').sort", `["data.txt", "lib"]`, "File.write('data.txt', '')", "Errno::EROFS", "File.read('go.mod')", "Errno::ENOENT", "IO.new(0)", "SecurityError")

	directory := t.TempDir()
	inner := filepath.Join(directory, "inner")
	if err := errors.Join(os.Mkdir(inner, 0o755), os.WriteFile(filepath.Join(directory, "outside"), nil, 0o644), os.Symlink("../outside", filepath.Join(inner, "link"))); err != nil {
		t.Fatal(err)
	}
	root := must(os.OpenRoot(inner))
	defer root.Close()
	expect(t, newVM(t, garv.Root(root)), "Dir.mkdir('d'); File.write('d/a', 'hi'); File.rename('d/a', '/b'); Dir['*']", `["b", "d", "link"]`,
		"File.read('../outside')", "Errno::ENOENT", "File.read('link')", "Errno::EACCES")
	if got := must(os.ReadFile(filepath.Join(inner, "b"))); string(got) != "hi" {
		t.Errorf("got %q", got)
	}
	expect(t, newVM(t), "File.read('go.mod')", "SecurityError", "require './go.mod'", "LoadError", "exit", "SystemExit", "exit!", "SecurityError")
}

func TestOneProgramInManyVMsAndManyCallsInOne(t *testing.T) {
	program := must(garv.Compile("sum.rb", "class Integer; def twice = self * 2; end; (1..2000).sum { it.twice + :a.size }"))
	shared := newVM(t)
	var all sync.WaitGroup
	for range 64 {
		all.Go(func() {
			for _, vm := range []*garv.VM{newVM(t), shared} {
				if v, err := vm.Run(t.Context(), program); v != garv.Int(4004000) {
					t.Errorf("got %v, %v", v, err)
				}
			}
		})
	}
	all.Wait()
}

// Under -race, this shows that the walk of the heap keeps off the line of waiting threads.
func TestEachObjectWhileCallsArrive(t *testing.T) {
	vm := newVM(t)
	must(vm.Eval(t.Context(), "class Kept; end; KEPT = Array.new(3) { Kept.new }"))
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			for range 5 {
				if got := fmt.Sprint(must(vm.Eval(t.Context(), "ObjectSpace.each_object(Kept).count"))); got != "3" {
					t.Errorf("got %s objects, want 3", got)
				}
			}
		})
	}
	calls.Wait()
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	const cycles = 10_000
	cycle := func(source string) {
		vm := must(garv.New())
		must(vm.Eval(context.Background(), source))
		vm.Close()
		if _, err := vm.Eval(context.Background(), "1"); !errors.Is(err, garv.ErrClosed) {
			t.Fatalf("got %v", err)
		}
	}
	liveBytes := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	goroutines, before := runtime.NumGoroutine(), liveBytes()
	for range 20 {
		cycle("Thread.new { sleep }; Thread.new { Fiber.new { Queue.new.pop }.resume }; Thread.pass; $e = loop.lazy.map { 1 }; $e.next; ObjectSpace.define_finalizer($e, proc {}); Thread.new { loop {} }")
	}
	for range cycles {
		cycle("1")
	}
	if after := liveBytes(); runtime.NumGoroutine() > goroutines || after > before+2<<20 {
		t.Errorf("goroutines: %d, then %d; live bytes: %d, then %d", goroutines, runtime.NumGoroutine(), before, after)
	}
}

func BenchmarkNew(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		must(garv.New()).Close()
	}
}

func BenchmarkGoCallsRuby(b *testing.B) {
	vm, ctx := newVM(b), context.Background()
	must(vm.Eval(ctx, "def add(a, b) = a + b"))
	b.ReportAllocs()
	for main := vm.Main(); b.Loop(); {
		must(vm.Send(ctx, main, "add", garv.Int(1000), garv.Int(2)))
	}
}

func BenchmarkRubyCallsGo(b *testing.B) {
	vm := newVM(b)
	must(vm.Class("Object", nil)).Define("add", 2, func(c *garv.Call) (garv.Value, error) {
		x, _ := c.Args[0].Int()
		y, _ := c.Args[1].Int()
		return garv.Int(x + y), nil
	})
	b.ReportAllocs()
	must(vm.Eval(context.Background(), fmt.Sprintf("%d.times { |i| add(i, 2) }", b.N)))
}

// BenchmarkCancel gives the time from the deadline to the return of Eval, and until the VM is idle.
func BenchmarkCancel(b *testing.B) {
	const long = "x = Random.rand(1 << 40_000_000); y = Random.rand(1 << 20_000_000)"
	for name, sources := range map[string][2]string{
		"loop": {"", ""}, "regexp": {"", `("a" * 60 + "!") =~ /\A(a*)*\1b/`}, "power": {"", "7**100_000_000"},
		"product": {long, "x * y"}, "quotient": {long, "x / y"}, "digits": {long, "x.to_s"},
		"root": {long, "Integer.sqrt(x)"}, "gcd": {long, "x.gcd(y)"}, "modular": {long, "3.pow(x, y)"},
		"copies":  {"a = Array.new(2_000_000) { rand }", "(a * 2).reverse + a"},
		"floats":  {"a = Array.new(2_000_000) { rand }", "a.sort"},
		"keys":    {"a = Array.new(2_000_000) { rand }", "a.sort_by(&:itself)"},
		"strings": {"a = Array.new(2_000_000) { rand.to_s }", "a.sort"},
	} {
		b.Run(name, func(b *testing.B) {
			var returned, idle time.Duration
			vm := newVM(b)
			must(vm.Eval(context.Background(), sources[0]))
			for b.Loop() {
				ctx, cancel := context.WithTimeout(context.Background(), time.Duration(50+rand.IntN(200))*time.Millisecond)
				deadline, _ := ctx.Deadline()
				vm.Eval(ctx, "loop { "+sources[1]+" }")
				returned = max(returned, time.Since(deadline))
				must(vm.Eval(context.Background(), "nil"))
				idle = max(idle, time.Since(deadline))
				cancel()
			}
			b.ReportMetric(float64(returned)/1e6, "worst-ms-to-return")
			b.ReportMetric(float64(idle)/1e6, "worst-ms-to-idle")
		})
	}
}

func TestSendAllocatesNothing(t *testing.T) {
	vm := newVM(t)
	must(vm.Eval(t.Context(), "def two(a, b) = b; def six(a, b, c, d, e, f) = f"))
	one, ctx := garv.Int(1), context.Background()
	if n := testing.AllocsPerRun(100, func() {
		must(vm.Send(ctx, vm.Main(), "two", one, one))
		must(vm.Send(ctx, vm.Main(), "six", one, one, one, one, one, one))
	}); n != 0 {
		t.Errorf("got %v allocations", n)
	}
	if _, err := newVM(t).Send(ctx, one, "==", vm.Main()); err == nil {
		t.Error("a value has crossed to another VM")
	}
}

func TestDataFormatsNeedNoGrant(t *testing.T) {
	expect(t, newVM(t),
		"require 'optparse'; OptionParser.new { it.on('-n N', Integer) }.parse(%w[a -n 1], into: found = {}) << found", `["a", {n: 1}]`,
		"require 'yaml'; YAML.load([:a, 1].to_yaml)", "[:a, 1]",
		"require 'csv'; CSV.parse([1, 'a'].to_csv, converters: :all)", `[[1, "a"]]`,
		"require 'json'; JSON.load(JSON.dump([1]))", "[1]",
		"require 'erb'; ERB.new('<%= 1 %>').result", `"1"`,
		"require 'bigdecimal'; BigMath.exp(0, 5)", "0.1e1",
		"require 'pp'; [1].pretty_inspect", `"[1]\n"`)
}
