// Package spec holds Ruby programs beside the output that CRuby gives for them.
package spec

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/cli"
)

// asGarv, when set, makes the test binary act as the garv command.
const asGarv = "GARV_SPEC_RUN"

var emulator = flag.String("emulator", "", "what starts a program of this architecture, such as qemu-aarch64")

func TestMain(m *testing.M) {
	if os.Getenv(asGarv) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

type outcome struct {
	Stdout, Stderr string
	Status         int
}

func garvCommand(t *testing.T, directory string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	words := append(append(strings.Fields(*emulator), self), args...)
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Dir = directory
	command.Env = append(os.Environ(), asGarv+"=1", "LANG=C.UTF-8", "LC_ALL=", "TZ=UTC", "RUBYOPT=", "RUBYLIB=")
	return command
}

func garv(t *testing.T, directory, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := garvCommand(t, directory, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// needsLinux begins the first line of a program whose output holds only there.
const needsLinux = "# needs Linux"

// TestPrograms runs each NAME.rb that has a NAME.out, in its own folder: once
// interpreted, once with everything compiled as soon as it has run, and if that is its subject, as users do.
func TestPrograms(t *testing.T) {
	outputs, _ := filepath.Glob("*/*.out")
	if len(outputs) == 0 {
		t.Fatal("no programs")
	}
	for _, output := range outputs {
		name := strings.TrimSuffix(output, ".out")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if first, _, _ := strings.Cut(readText(t, name+".rb"), "\n"); strings.HasPrefix(first, needsLinux) && runtime.GOOS != "linux" {
				t.Skip(first)
			}
			want, err := os.ReadFile(output)
			if err != nil {
				t.Fatal(err)
			}
			tiers := []string{"--no-jit", "--jit-threshold=1"}
			if filepath.Dir(name) == "native" {
				tiers = append(tiers, "--jit-threshold=20", "--jit")
			}
			for _, tier := range tiers {
				got := garv(t, filepath.Dir(name), "", tier, filepath.Base(name)+".rb")
				if diff := cmp.Diff(string(want), got.Stdout); diff != "" || got.Status != 0 {
					t.Errorf("%s: exit status %d; output (-CRuby +garv):\n%s\n%s", tier, got.Status, diff, got.Stderr)
				}
			}
		})
	}
}
