package spec

import (
	"runtime"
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

func TestRefusedMemoryRaises(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux applies the limit on data to mapped memory")
	}
	const start = `require "stringio"; Process.setrlimit(:DATA, File.read("/proc/self/status")[/VmData:\s*(\d+)/, 1].to_i * 1024 + (300 << 20))`
	for _, source := range []string{
		`s = +"a"; loop { s << s }`, `a = [1]; loop { a += a }`, `a = []; loop { a << 1 }`, `(1..).map { 1 }`,
		`a = []; loop { a << "a" * 50_000_000 }`, `io, text = StringIO.new, "a" * 1000; loop { io << text }`,
	} {
		if got := garv(t, ".", "", "-e", start, "-e", "begin", "-e", source, "-e", "rescue NoMemoryError; print :refused; end"); got.Stdout != "refused" {
			t.Errorf("%s: got %+v", source, got)
		}
	}
}
