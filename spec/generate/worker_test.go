package generate

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/tools/recorder"
	"github.com/garv-vm/garv/vm"
)

const (
	file     = "program.rb"
	finished = "finished" // ends the output of a program that raised nothing
	patience = 20 * time.Second
)

// A worker is a process that runs one program after another, since starting
// Ruby costs more than most programs do. It reads a line with a mode, runs the
// file in that mode, and writes the output and a NUL. A crash or a hang is one
// more kind of output, after which the worker starts again.
type worker struct {
	directory string
	args      []string

	command  *exec.Cmd
	requests io.Writer
	answers  *bufio.Reader
}

func (w *worker) start(t *testing.T) {
	w.command = exec.Command(w.args[0], w.args[1:]...)
	w.command.Dir, w.command.Stderr = w.directory, os.Stderr
	w.command.Env = append(os.Environ(), asWorker+"=1", "LANG=C.UTF-8", "LC_ALL=", "RUBYOPT=")
	w.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	w.requests, _ = w.command.StdinPipe()
	answers, _ := w.command.StdoutPipe()
	w.answers = bufio.NewReader(answers)
	if err := w.command.Start(); err != nil {
		t.Fatal(err)
	}
}

func (w *worker) stop() {
	if w.command != nil {
		killGroup(w.command.Process.Pid)
		_ = w.command.Wait() // it reports the kill
		w.command = nil
	}
}

func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

func (w *worker) ask(t *testing.T, mode string) string {
	if w.command == nil {
		w.start(t)
	}
	leader := w.command.Process.Pid
	defer time.AfterFunc(patience, func() { killGroup(leader) }).Stop()
	fmt.Fprintln(w.requests, mode)
	answer, err := w.answers.ReadString(0)
	if err != nil {
		w.stop()
		return answer + "\ncrashed or hung in the mode " + mode
	}
	return strings.TrimSuffix(answer, "\x00")
}

// asWorker, when set, makes the test binary act as garv's worker.
const asWorker = "GARV_GENERATE_WORKER"

func TestMain(m *testing.M) {
	if os.Getenv(asWorker) == "" {
		os.Exit(m.Run())
	}
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		fmt.Print(answer(requests.Text()), "\x00")
	}
}

func answer(mode string) string {
	source, err := os.ReadFile(file)
	if err != nil {
		panic(err)
	}
	program, err := compiler.Compile(source, compiler.Options{Path: file})
	if err != nil {
		return ""
	}
	if mode == "listing" {
		return disasm.Text(program.ISeq)
	}
	var output strings.Builder
	t := vm.New(func(m *vm.VM) { host.Of(m).Stdout = &output }, core.Install)
	switch mode {
	case "interpreted":
		native.Install(t.VM, native.Options{Threshold: 0})
	case "compiled at once":
		native.Install(t.VM, native.Options{Threshold: 1})
	case "compiled when warm":
		native.Install(t.VM, native.Options{Threshold: 3})
	case "recorded":
		(&recorder.Recorder{Limit: 1000}).Start(t.VM)
	}
	_, err = t.Run(program.ISeq, nil)
	t.Leave()
	t.Close(io.EOF, time.Second, system.Flush)
	if err == nil {
		output.WriteString(finished)
	}
	return output.String()
}
