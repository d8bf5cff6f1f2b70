package system_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/vm"
)

func run(t *vm.Thread, source string) error {
	program, err := t.Compile([]byte(source), compiler.Options{Path: "test.rb"})
	if err == nil {
		_, err = t.Run(program.ISeq, nil)
	}
	system.Flush(t)
	return err
}

func TestClosedByDefault(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("f", []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	thread := vm.New(core.Install)
	for call := range strings.SplitSeq(`File.read("f"); File.write("f", ""); File.open("f"); open("f"); IO.sysopen("f");
		IO.readlines("f"); IO.copy_stream("f", "g"); IO.for_fd(1); IO.pipe; File.exist?("f"); File.readable?("f");
		File.stat("f"); File.symlink?("f"); File.readlink("f"); File.realpath("f"); File.expand_path("f"); File.delete("f");
		File.chmod(0o600, "f"); File.rename("f", "g"); File.truncate("f", 0); File.umask; File.mkfifo("g"); test(?e, "f");
		Dir.pwd; Dir.children("."); Dir.glob("*"); Dir.mkdir("d"); Dir.chdir("."); Dir.home; Dir.for_fd(0); Dir.empty?(".");
		Pathname("f").read; Pathname("d").mkpath; STDOUT.reopen("f"); STDOUT.stat; STDOUT.fcntl(1); ARGF.class.new("f").read;
		ENV["HOME"]; ENV["GARV_TEST"] = "1"; ENV.to_h; ENV.each {}; system("true"); spawn("true"); %x(true); IO.popen("true");
		exec("no-such-command"); $$; Process.uid; Process.wait; Process.getrlimit(:CORE); Process.kill(0, 0); trap(:USR1) {}`, ";") {
		if err := run(thread, call); thread.Rescue(err, thread.Classes.SecurityError) == nil {
			t.Errorf("%s: got %v, want SecurityError", strings.TrimSpace(call), err)
		}
	}
	if left, _ := filepath.Glob("*"); len(left) != 1 {
		t.Errorf("the directory now holds %v", left)
	}
	if err := run(thread, `puts File.basename("a/b"), Time.now; raise if gets`); err != nil {
		t.Errorf("what needs no grant: %v", err)
	}
}

func TestHostStreams(t *testing.T) {
	var stdout, stderr bytes.Buffer
	thread := vm.New(core.Install)
	*host.Of(thread.VM) = host.Host{Stdin: strings.NewReader("one\ntwo"), Stdout: &stdout, Stderr: &stderr}
	if err := run(thread, `print gets.upcase, $stdin.read, STDOUT.tty?; warn "careful"`); err != nil {
		t.Fatal(err)
	}
	if got := stdout.String() + "|" + stderr.String(); got != "ONE\ntwofalse|careful\n" {
		t.Errorf("got %q", got)
	}
}

func TestFlushWritesFilesLeftOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	thread := vm.New(core.Install)
	host.Of(thread.VM).Grants = host.Files
	if err := run(thread, `File.open("a", "w").write("kept"); (File.open("b", "w") << "kept").freeze`); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a", "b"} {
		if got, err := os.ReadFile(name); string(got) != "kept" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestErrorKeepsTheGoError(t *testing.T) {
	thread := vm.New(core.Install)
	_, failure := os.Open(filepath.Join(t.TempDir(), "missing"))
	err := system.Error(thread, failure, "missing")
	if want := "No such file or directory - missing (Errno::ENOENT)"; err.Error() != want || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want %s", err, want)
	}
}
