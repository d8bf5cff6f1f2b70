package spec

import (
	"runtime"
	"strings"
	"testing"
)

// These limits are garv's own, from docs/compatibility.md. CRuby runs on until time or memory ends it.
func TestLimits(t *testing.T) {
	for source, want := range map[string]string{
		`10**2**30`:                   "ArgumentError",
		`(2r / 3)**2**32`:             "ArgumentError",
		`Complex(1, 2)**2**32`:        "ArgumentError",
		`1r.round(2**30)`:             "ArgumentError",
		`1.5.ceil(-2**30)`:            "ArgumentError",
		`"1e1000000000".to_r`:         "ArgumentError",
		`format("%.*f", 2**30, 0.5r)`: "ArgumentError",

		`def f = Fiber.new { f }.resume; f`:          "FiberError",
		`def f = Enumerator.new { it << f }.next; f`: "FiberError",
		`code = "eval code"; eval code`:              "SystemStackError",
		`50_000.times { Thread.new { sleep } }`:      "ThreadError",
		`def f(n) = (raise "a" rescue n > 0 ? f(n - 1) : raise($!.backtrace.size <= 256 ? IndexError : $!)); f(999)`: "IndexError",
	} {
		t.Run(source, func(t *testing.T) {
			if got := garv(t, ".", "", "-e", "begin", "-e", source, "-e", "rescue Exception => e; print e.class; end"); got.Stdout != want {
				t.Errorf("got %+v, want %s", got, want)
			}
		})
	}
}

// withRoom runs source in a process that may map 100 MB more than it starts with.
func withRoom(t *testing.T, source string) outcome {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux applies the limit on data to mapped memory")
	}
	const start = `require "stringio"; Process.setrlimit(:DATA, File.read("/proc/self/status")[/VmData:\s*(\d+)/, 1].to_i * 1024 + (100 << 20))`
	return garv(t, ".", "", "-e", start, "-e", source)
}

func TestRefusedMemoryRaises(t *testing.T) {
	for _, source := range []string{
		`s = +"a"; loop { s << s }`, `a = [1]; loop { a += a }`, `a = []; loop { a << 1 }`, `a = []; loop { a.unshift(1) }`, `(1..).map { 1 }`,
		`a = []; loop { a << "a" * 20_000_000 }`, `a = []; loop { a << "a" * 50_000 }`, `io, text = StringIO.new, "a" * 1000; loop { io << text }`,
		`a = nil; a = [a] while true`, `h = {}; 1.step { h[it] = it }`, `q = Queue.new; loop { q << 1 }`, `("a" * 10_000_000).chars`,
		`a = []; loop { a << Class.new }`, `a = []; loop { a << Fiber.new { Fiber.yield }.tap(&:resume) }`,
	} {
		if got := withRoom(t, "begin; "+source+"; rescue NoMemoryError; print :refused; end"); got.Stdout != "refused" {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}

func TestOutputSurvivesTheEndOfMemory(t *testing.T) {
	got := withRoom(t, `print :before; a = []; loop { a << Object.new }`)
	if got.Stdout != "before" || got.Status != 1 || !strings.Contains(got.Stderr, "failed to allocate memory (NoMemoryError)") {
		t.Errorf("got %+v", got)
	}
}

func TestAProgramThatFitsRuns(t *testing.T) {
	for _, source := range []string{
		`a = Array.new(500_000) { "string #{it}" }; 2_000_000.times { a[it % a.size] = "churn #{it}" }`,
		`30.times { "a" * 20_000_000 }`,
		`begin; a = []; loop { a << [1] }; rescue NoMemoryError; a = nil; end; Array.new(300_000) { [it] }`,
	} {
		if got := withRoom(t, source+"; print :done"); got.Stdout != "done" {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}
