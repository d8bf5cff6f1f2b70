// Package session runs one program as the site does: under a recorder, with no files and no input.
//
// It runs anywhere, so the site's builder and the tests use the same code as the browser.
package session

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/objectspace"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/internal/tools/recorder"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// DefaultLimit is how many steps are recorded unless the reader asks for more.
const DefaultLimit = 10_000

// A Program is Ruby, or bytecode as text if Path ends in ".yarv".
type Program struct {
	Path   string `json:"path"`
	Source string `json:"source"`
}

// A Session is a VM for one program.
type Session struct {
	Program
	Recorder recorder.Recorder
	// Recorded, if set, is called once, as soon as the recording is complete. The program may run on.
	Recorded func()
	Main     *vm.Thread
	// Compiled is nil until Run has compiled the program.
	Compiled *compiler.Result

	recorded bool
}

// An Ending says how a program has ended.
type Ending struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed"`
}

// New returns a session that will record up to limit steps.
func New(program Program, limit int, stdout, stderr io.Writer) *Session {
	s := &Session{Program: program}
	s.Main = vm.New(func(m *vm.VM) {
		*host.Of(m) = host.Host{Stdout: stdout, Stderr: stderr, Grants: host.Environment}
	}, core.Install, stdlib.Install)
	s.Main.Global("$0").Value = object.Str(program.Path)
	s.Recorder.Limit, s.Recorder.AtLimit = limit, s.announce
	s.Recorder.Skip = func(path string) bool { return strings.HasPrefix(path, kernel.EmbeddedRoot) }
	out := stream.Standard(s.Main.VM, 1)
	_, _ = s.Main.Call(out.Value(), object.Intern("sync="), object.True) // so that Stop loses nothing
	return s
}

// Run runs the program to its end, and reports an exception as the garv command does.
func (s *Session) Run() Ending {
	t := s.Main
	s.Recorder.Start(t.VM)
	err := s.load()
	if err == nil {
		_, err = t.Run(s.Compiled.ISeq, nil)
	}
	s.EndRecording(err)
	err, handlerFailed := kernel.RunExitHandlers(t, err)
	err = cmp.Or(err, thread.Shutdown(t))
	objectspace.RunFinalizers(t)
	if exit := t.Rescue(err, t.Classes.SystemExit); exit != nil {
		if status := exit.Field("status"); status.IsInt() && status.Int() != 0 {
			return Ending{fmt.Sprintf("Exited with status %d.", status.Int()), true}
		}
	} else if e := t.Rescue(err, t.Classes.Exception); e != nil {
		kernel.Report(t, e)
		return Ending{"Ended with " + t.TypeName(e.Value()) + ".", true}
	}
	if handlerFailed {
		return Ending{"Ended with an error in at_exit.", true}
	}
	return Ending{Text: "Finished."}
}

func (s *Session) load() (err error) {
	if asm.IsAssembly(s.Path) {
		return s.assemble()
	}
	s.Compiled, err = s.Main.Compile([]byte(s.Source), compiler.Options{Path: s.Path, ListInterned: true})
	if err != nil || s.Compiled.DataOffset < 0 {
		return err
	}
	return s.defineData(s.Source, s.Compiled.DataOffset)
}

func (s *Session) assemble() error {
	t := s.Main
	program, err := asm.Assemble([]byte(s.Source), s.Path)
	if err != nil {
		return t.NewError(t.Classes.SyntaxError, "%s", err).With("path", object.Str(s.Path))
	}
	if program.Source != nil {
		t.ShowSource(program.ISeq, program.Source)
	}
	s.Compiled, t.Global("$0").Value = &compiler.Result{ISeq: program.ISeq}, object.Str(program.ISeq.Path)
	if program.Data == nil {
		return nil
	}
	return s.defineData(*program.Data, 0)
}

// defineData makes DATA a StringIO, since there are no files.
func (s *Session) defineData(text string, position int) error {
	t := s.Main
	_, err := t.Call(t.Main, object.Intern("require"), object.Str("stringio"))
	if err != nil {
		return err
	}
	data, err := t.New(t.Builtin("StringIO"), vm.Args{Values: []object.Value{object.Str(text).Freeze()}})
	if err == nil {
		t.DefineConstant(t.Classes.Object, "DATA", data)
		_, err = t.Call(data, object.Intern("seek"), object.Int(position))
	}
	return err
}

// EndRecording keeps the steps so far. err is what has ended the program, if anything has. Only the main thread may call it.
func (s *Session) EndRecording(err error) {
	if !s.recorded {
		s.Recorder.End(s.Main, err)
		s.announce()
	}
}

func (s *Session) announce() {
	s.recorded = true
	if s.Recorded != nil {
		s.Recorded()
	}
}

// Inspect evaluates Ruby at the top level after Run, and returns the value's inspect, or else the error.
func (s *Session) Inspect(source string) string {
	t := s.Main
	v, err := t.Eval(object.StringIn(source, t.DefaultExternal), vm.EvalOptions{Binding: t.TopBinding()})
	var text *object.String
	if err == nil {
		text, err = t.Inspect(v)
	}
	if err != nil {
		return err.Error()
	}
	return string(text.Bytes())
}
