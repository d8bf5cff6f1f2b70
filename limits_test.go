package garv_test

import (
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/garv-vm/garv"
)

func TestMaxSteps(t *testing.T) {
	vm := newVM(t, garv.MaxSteps(10_000))
	for _, source := range []string{
		"loop {}", "1 while true", "begin; raise; rescue Exception; retry; end", "Thread.new { loop {} }.join",
		"(1..).sum { 1 }", "(1..).each_slice(2).first(10**9)", "(1..).each(&:itself)", "(1..10**15).count(0)", "(1..10**15).inject(:|)",
		"1.step(&:itself)", "(10**15).times(&:abs)", "[1].cycle(&:to_s)", "[[1, 2]].cycle.each_with_index(&:push)", "('a'..).each(&:size)",
		"Enumerator.produce(1, &:succ).include?(0)", "(1..).lazy.select(&:nil?).first", "(1..).each(&method(:Integer))",
		"[*1..20].permutation(&:size)", "Struct.new(:a).then { [it.new].cycle(&:a) }", "(1.0..).step(0.5, &:floor)",
		"60.times.inject([]) { |a, _| [a, a] }.hash", "60.times.inject([]) { |a, _| [a, a] }.flatten", "('a'..'zzzzzzzzzz').include?('é')",
	} {
		if _, err := vm.Eval(t.Context(), source); !errors.Is(err, garv.ErrSteps) {
			t.Errorf("%s gives %v", source, err)
		}
		expect(t, vm, "(1..100).sum { it }", "5050")
	}
}

func TestMaxDepth(t *testing.T) {
	expect(t, newVM(t, garv.MaxDepth(100)), "def f(n) = n == 0 ? 0 : f(n - 1); f(90)", "0", "f(200)", "SystemStackError")
}

// greedy scripts would each keep far more than a few megabytes.
var greedy = []string{
	"'a' * 10**9", "s = +''; loop { s << 'abc' }", "a = []; loop { a << 1 }", `s = 'a'; loop { s = "#{s}#{s}" }`, "h = {}; 1.step { h[it] = 1 }",
	"Array.new(10**8)", "o = nil; loop { o = [o] }", "c = Struct.new(:a); o = nil; loop { o = c.new(o) }", "f = nil; loop { g = f; f = -> { g } }",
	"(1..).tally", "(1..).group_by { it % 100 }", "(1..).sort_by(&:-@)", "(1..).each.to_set", "(1..).each.to_a", "(1..).map(&:to_s)", "(1..).uniq",
	"(1..).each_slice(10**9).first", "(1..).each_cons(10**9).first", "(1..).zip([])", "(1..).partition(&:odd?)", "(1..).chunk_while { true }.next",
	"(1..).max_by(10**9, &:abs)", "(1..).each_with_object([]) { |n, a| a.unshift(n) }", "(1..).flat_map { [it] }", "(1..).to_h { [it, it] }",
	"[*1..20].permutation.to_a", "q = Queue.new; loop { q << 1 }", "a = []; 1.step { a << :\"s#{it}\" }", "o = Object.new; 1.step { o.instance_variable_set(\"@a#{it}\", 1) }",
	"('a' * 2_000_000).chars", "('a' * 2_000_000).scan(/./)", "('a,' * 1_000_000).split(',')", "('a' * 2_000_000).bytes", "('a' * 2_000_000).unpack('C*')",
	"s = 'a' * 100_000; s.gsub('a', s)", "s = 'a' * 100_000; s.gsub(/a/) { s }", "s = 'a' * 100_000; s.gsub(/a/, \"\\\\'\")", "(['a' * 100_000] * 10_000).join",
	"(['a' * 100_000] * 10_000).inspect", "(['a' * 100_000] * 10_000).pack('a*' * 10_000)", "[].pack('x1000000' * 1000)", "format('%1$s' * 10_000, 'a' * 100_000)",
	"format('%1$900000d' * 1000, 1)", "require 'json'; (['a' * 100_000] * 10_000).to_json", "require 'json'; ([[1] * 30_000] * 30_000).to_json",
	"require 'stringio'; io = StringIO.new; loop { io << 'abc' }", "n = 3; loop { n *= n }", "a = []; loop { a << Class.new }",
	"a = []; loop { a << Fiber.new { Fiber.yield }.tap(&:resume) }", "a = []; loop { a << loop.tap(&:next) }", "loop { Thread.new { sleep } }",
	"Thread.new { (1..).tally }.join", "Fiber.new { ('a' * 2_000_000).chars }.resume",
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMaxBytesStopsWhateverGrows(t *testing.T) {
	const limit = 3 << 20
	for _, source := range append(greedy, "loop { Object.new }") {
		vm := newVM(t, garv.MaxBytes(limit))
		taken := allocatedBy(func() {
			if _, err := vm.Eval(t.Context(), source); !errors.Is(err, garv.ErrBytes) {
				t.Errorf("%s gives %v", source, err)
			}
		})
		if taken > 12*limit {
			t.Errorf("%s has taken %d MB", source, taken>>20)
		}
		expect(t, vm, "(1..100).sum { it }", "5050")
		vm.Close()
	}
}

func TestMaxMemoryStopsWhateverGrows(t *testing.T) {
	for _, source := range greedy {
		vm := newVM(t, garv.MaxMemory(3<<20))
		if _, err := vm.Eval(t.Context(), source); !errors.Is(err, garv.ErrMemory) {
			t.Errorf("%s gives %v", source, err)
		}
		vm.Close()
	}
}

func TestMaxBytesCountsOnlyItsOwnVM(t *testing.T) {
	vm, other := newVM(t, garv.MaxBytes(4<<20)), newVM(t)
	churn := func() { must(other.Eval(t.Context(), "100.times { 'a' * 100_000 }")) }
	vm.Func("churn", churn)
	var stop atomic.Bool
	done := make(chan struct{})
	go func() {
		defer close(done)
		for !stop.Load() {
			churn()
		}
	}()
	expect(t, vm, "churn; a = Array.new(150_000, 0); a.each_index { a[it] = it }; a.map!(&:succ); a[0, 1] = 5; a.sum", "11250075004")
	stop.Store(true)
	<-done
}

func TestARefusalLeavesAHashUsable(t *testing.T) {
	vm := newVM(t, garv.MaxBytes(4<<20))
	must(vm.Eval(t.Context(), "H = {}"))
	for range 4 {
		must(vm.Eval(t.Context(), "8000.times { H[H.size] = 1 }"))
	}
	if _, err := vm.Eval(t.Context(), "s = 'a' * 4_000_000; H.to_a"); !errors.Is(err, garv.ErrBytes) {
		t.Errorf("got %v", err)
	}
	expect(t, vm, "H[:new] = 1", "1")
}

func TestMaxMemoryHoldsAcrossCalls(t *testing.T) {
	const limit = 8 << 20
	for _, c := range []struct {
		keep string
		each int // about how many bytes that is
	}{
		{"$kept << 'a' * 100_000", 100_000},
		{"1000.times { $kept << Object.new }", 40_000},
		{"$kept << (1..1000).to_h { [it, it.to_s] }", 110_000},
		{"s = 'a' * 100_000; $kept << s.dup.then { |own| own << 'b'; -> { own } }", 200_000},
	} {
		vm := newVM(t, garv.MaxMemory(limit))
		expect(t, vm, "$kept = []; 300.times { 'a' * 100_000 }", "300") // garbage does not count
		calls := 0
		var err error
		for ; err == nil && calls < 10*limit/c.each; calls++ {
			_, err = vm.Eval(t.Context(), c.keep)
		}
		if kept := calls * c.each; !errors.Is(err, garv.ErrMemory) || kept < limit/2 || kept > limit*3/2 {
			t.Errorf("%s gives %v after %d calls", c.keep, err, calls)
		}
		expect(t, vm, "$kept = nil", "nil", "('a' * 5_000_000).size", "5000000")
	}
}

func TestMaxMemoryCountsCode(t *testing.T) {
	vm := newVM(t, garv.MaxMemory(2<<20))
	var err error
	for i := 0; err == nil && i < 10_000; i++ {
		_, err = vm.Eval(t.Context(), fmt.Sprintf("def m%d(a, b) = [a, b].map { it + 1 }.sum; m%[1]d(1, 2)", i))
	}
	if !errors.Is(err, garv.ErrMemory) {
		t.Errorf("got %v", err)
	}
}
