package spec

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCommand(t *testing.T) {
	directory := t.TempDir()
	for name, source := range map[string]string{
		"args.rb":   "p ARGV, $0",
		"saved.rb":  "\ufeff# coding: utf-8\r\nputs <<~TEXT\r\n  é\r\nTEXT\r\np __LINE__",
		"broken.rb": "a = 1\na + )\n",
		"raises.rb": "def a = raise('no')\n[1].each { a }\n",
	} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args  []string
		stdin string
		want  outcome
	}{
		{args: []string{"args.rb", "-x", "y"}, want: outcome{Stdout: "[\"-x\", \"y\"]\n\"args.rb\"\n"}},
		{args: []string{"saved.rb"}, want: outcome{Stdout: "é\n5\n"}},
		{args: []string{"-e", "a = 6", "-e", "p a * 7"}, want: outcome{Stdout: "42\n"}},
		{stdin: "p __FILE__", want: outcome{Stdout: "\"-\"\n"}},
		{args: []string{"-c", "raises.rb"}, want: outcome{Stdout: "Syntax OK\n"}},
		{args: []string{"-e", "at_exit { print 2 }; print 1; exit 3"}, want: outcome{Stdout: "12", Status: 3}},
		{args: []string{"-e", "def f = f; begin; f; rescue SystemStackError; puts $!.message; end"}, want: outcome{Stdout: "stack level too deep\n"}},
		{args: []string{"raises.rb"}, want: outcome{Status: 1, Stderr: "raises.rb:1:in 'Object#a': no (RuntimeError)\n" +
			"\tfrom raises.rb:2:in 'block in <main>'\n\tfrom raises.rb:2:in 'Array#each'\n\tfrom raises.rb:2:in '<main>'\n"}},
		{args: []string{"--dump=insns", "-e", "1"}, want: outcome{Stdout: "== disasm: #<ISeq:<main>@-e:1 (1,0)-(1,1)>\n" +
			"0000 putobject_INT2FIX_1_                                             (   1)[Li]\n0001 leave\n"}},
	} {
		if diff := cmp.Diff(c.want, garv(t, directory, c.stdin, c.args...)); diff != "" {
			t.Errorf("garv %q (-CRuby +garv):\n%s", c.args, diff)
		}
	}
	if got := garv(t, directory, "", "broken.rb"); got.Status != 1 || !strings.Contains(got.Stderr, "broken.rb:2:") || !strings.Contains(got.Stderr, "> 2 | a + )\n    |     ^") {
		t.Errorf("a syntax error gives %+v", got)
	}
}

func TestSignalRightAfterTheFirstOutput(t *testing.T) {
	for range 20 {
		command := garvCommand(t, "", "-e", "begin; STDOUT.syswrite 'ready '; sleep; ensure; print 'ensured'; end")
		output, err := command.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := io.ReadFull(output, make([]byte, len("ready "))); err != nil {
			t.Fatal(err)
		}
		if err := command.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		rest, _ := io.ReadAll(output)
		if err := command.Wait(); string(rest) != "ensured" || command.ProcessState.ExitCode() != -1 {
			t.Fatalf("printed %q and ended with %v, want \"ensured\" and death by the signal", rest, err)
		}
	}
}

func TestProfileNamesTheBusyMethod(t *testing.T) {
	directory := t.TempDir()
	const source = "def spin(stop) = (nil while Process.clock_gettime(Process::CLOCK_MONOTONIC) < stop)\nspin(Process.clock_gettime(Process::CLOCK_MONOTONIC) + 0.3)"
	garv(t, directory, "", "--profile", "-e", source)
	file, err := os.Open(filepath.Join(directory, "garv.pprof"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var profile strings.Builder
	unzipped, err := gzip.NewReader(file)
	if err == nil {
		_, err = io.Copy(&profile, unzipped)
	}
	if err != nil || !strings.Contains(profile.String(), "Object#spin") {
		t.Errorf("got %q, %v", profile.String(), err)
	}
}

func TestReportsOfTheNativeTier(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("this platform has no native tier")
	}
	const source = "def twice(x) = x + x\n3000.times { twice(1); 'a'.upcase }\n5.times { twice(1.5) }"
	for option, wanted := range map[string][]string{
		"--jit-stats":      {`units compiled: +[1-9]`, `code bytes: +[1-9]`, ` 5  -e:1:in 'twice': a guard of opt_plus :\+ has failed`},
		"--jit-dump=twice": {`== native: -e:1:in 'twice'`, `opt_plus`, `op plus in twice`, `add +r\d, r\d overflow L\d+ +\| adds? `, `  ; a guard of opt_plus`},
	} {
		got := garv(t, ".", "", "--jit-threshold=100", option, "-e", source)
		for _, pattern := range wanted {
			if !regexp.MustCompile(pattern).MatchString(got.Stderr) || got.Stdout != "" || got.Status != 0 {
				t.Errorf("%s: nothing matches %s in %v", option, pattern, got)
			}
		}
	}
	if got := garv(t, ".", "", "--no-jit", "--jit-stats", "-e", source); !strings.Contains(got.Stderr, "units compiled:  0\n") {
		t.Errorf("--no-jit has compiled something: %v", got)
	}
}
