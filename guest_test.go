//go:build unix

package garv_test

import (
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/garv-vm/garv"
)

func TestTrapLeavesTheHostItsSignals(t *testing.T) {
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGUSR1)
	defer signal.Stop(received)
	check := func(after string) {
		t.Helper()
		if err := syscall.Kill(os.Getpid(), syscall.SIGUSR1); err != nil {
			t.Fatal(err)
		}
		select {
		case <-received:
		case <-time.After(10 * time.Second):
			t.Fatalf("the host hears no signal after %s", after)
		}
	}
	for _, command := range []string{"'IGNORE'", "nil", "'SYSTEM_DEFAULT'", "'DEFAULT'", "proc {}"} {
		vm := newVM(t, garv.Allow(garv.Signals))
		expect(t, vm, "trap('USR1', "+command+")", `"DEFAULT"`)
		check("a trap of " + command)
		vm.Close()
		check("Close")
	}
}

func TestWaitLeavesTheHostItsChildren(t *testing.T) {
	own := exec.Command("sh", "-c", "exit 7")
	if err := own.Start(); err != nil {
		t.Fatal(err)
	}
	expect(t, newVM(t, garv.Allow(garv.Processes)),
		"spawn('sleep 0.05; exit 3'); Process.waitall.map { it.last.exitstatus }", "[3]",
		"spawn('true') == Process.wait(0)", "true",
		"Process.wait", "Errno::ECHILD")
	_ = own.Wait() // it reports the status as an error
	if own.ProcessState.ExitCode() != 7 {
		t.Errorf("the host's child ended with %v", own.ProcessState)
	}
}

func TestLoggerNeedsNoGrant(t *testing.T) {
	var output strings.Builder
	vm := newVM(t, garv.Stdout(&output))
	expect(t, vm, "require 'logger'; require 'stringio'; Logger.new($stdout).info('one'); $stdout.flush; 1", "1",
		"Logger.new(io = StringIO.new).warn('two'); io.string[/WARN.*/]", `"WARN -- : two"`,
		"Logger.new('log')", "SecurityError",
		"require 'zlib'; require 'timeout'; Timeout.timeout(9) { Zlib.gunzip(Zlib.gzip('three')) }", `"three"`)
	if !strings.HasSuffix(output.String(), "INFO -- : one\n") {
		t.Errorf("the log has %q", output.String())
	}
}

func TestTemporaryFilesUnderARoot(t *testing.T) {
	root := must(os.OpenRoot(t.TempDir()))
	defer root.Close()
	expect(t, newVM(t, garv.Root(root)), "require 'tempfile'; require 'logger'; $file = Tempfile.new; $file << 'abc'; $file.size", "3",
		"$file.chmod(0o4700); $file.stat.mode.to_s(8)", `"100700"`, "$file.chown(0, 0)", "SecurityError", "$file.close!", "true",
		"Tempfile.create(anonymous: true) { it << 'a'; it.rewind; it.read }", `"a"`,
		"Dir.mktmpdir { |d| File.write(d + '/a', 'x'); FileUtils.cp(d + '/a', d + '/b'); Dir.children(d).size }", "2",
		"Dir.children('/')", "[]",
		"log = Logger.new('log', 2, 10); 2.times { log.info('a') }; Dir['*']", `["log", "log.0"]`,
		"$stdout.stat", "SecurityError")
}
