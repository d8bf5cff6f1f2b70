package cli

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A script is the main program's text.
type script struct {
	path  string // "-e", "-" or a file
	text  []byte
	start int // where the Ruby code begins, which -x moves
}

// load finds the main program, readies the VM for it, and compiles it.
func (o *options) load(t *vm.Thread) (*compiler.Result, error) {
	for _, directory := range o.directories {
		if os.Chdir(directory) != nil {
			return nil, t.NewError(t.Classes.Fatal, "Can't chdir to %s", directory)
		}
	}
	s, err := o.readScript(t)
	if err != nil {
		return nil, err
	}
	settings := compiler.Options{
		Path: s.path, LineOffset: bytes.Count(s.text[:s.start], []byte("\n")), Encoding: iseq.Encoding(o.source),
		Inline: o.code != nil, Loop: o.loop, Print: o.print, Chomp: o.chomp, Split: o.split, CheckOnly: o.check,
		ListInterned: o.dump,
	}
	if o.code == nil && s.path != "-" {
		settings.RealPath = kernel.RealPath(t.VM, s.path)
	}
	if err := o.apply(t, s.path); err != nil {
		return nil, err
	}
	if iseq.IsEncoded(s.text) {
		return s.decode(t)
	}
	if asm.IsAssembly(s.path) {
		return s.assemble(t)
	}
	program, err := t.Compile(s.text[s.start:], settings)
	if err == nil && program.DataOffset >= 0 && o.code == nil {
		err = s.defineData(t, program)
	}
	return program, err
}

func (o *options) readScript(t *vm.Thread) (s script, err error) {
	if o.code != nil {
		return script{path: "-e", text: []byte(strings.Join(o.code, "\n") + "\n")}, nil
	}
	if s.path = "-"; len(o.operands) > 0 {
		s.path, o.operands = o.operands[0], o.operands[1:]
	}
	if o.searchPath {
		s.path = findOnPath(s.path)
	}
	if s.path == "-" {
		s.text, err = io.ReadAll(os.Stdin)
	} else {
		s.text, err = disk.ReadFile(disk.Available(t.VM), s.path)
	}
	if failure, ok := errno.Of(err); ok {
		reason := failure.Error()
		return s, t.NewError(t.Classes.LoadError, "%s -- %s", strings.ToUpper(reason[:1])+reason[1:], s.path)
	}
	if !o.embedded && !bytes.HasPrefix(s.text, []byte("#!")) {
		return s, nil
	}
	for line := range bytes.Lines(s.text) { // a #! line for another program implies -x
		if switches, ok := shebangSwitches(string(line)); ok {
			operands := o.operands
			if err = o.parse(switches); err != nil {
				return s, t.RuntimeError("%s", err)
			}
			o.operands = operands
			return s, nil
		}
		s.start += len(line)
	}
	return s, t.NewError(t.Classes.LoadError, "no Ruby script found in input")
}

// shebangSwitches reports whether line is a #! line that names a Ruby, and returns the switches on it.
func shebangSwitches(line string) ([]string, bool) {
	at := strings.Index(line, "ruby")
	if at < 0 {
		at = strings.Index(line, "garv")
	}
	if at < 0 || !strings.HasPrefix(line, "#!") {
		return nil, false
	}
	_, switches, found := strings.Cut(line[at:], " -")
	if !found || strings.HasPrefix(switches, "*-") { // an editor's mode line
		return nil, true
	}
	switches, _, _ = strings.Cut(switches, " -*-")
	return strings.Fields("-" + switches), true
}

func findOnPath(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	directories := filepath.SplitList(os.Getenv("RUBYPATH"))
	for _, home := range stdlib.GemPath() { // before PATH, where a script of that name may be another Ruby's
		directories = append(directories, filepath.Join(home, "bin"))
	}
	for _, directory := range append(directories, filepath.SplitList(os.Getenv("PATH"))...) {
		if info, err := os.Stat(filepath.Join(directory, name)); err == nil && !info.IsDir() {
			return filepath.Join(directory, name)
		}
	}
	return name
}

// defineData makes DATA an IO that reads on from __END__.
func (s *script) defineData(t *vm.Thread, program *compiler.Result) (err error) {
	offset := s.start + program.DataOffset
	data, seekable := stream.Standard(t.VM, 0), false
	if s.path != "-" {
		path := os.DevNull
		if info, err := os.Stat(s.path); err == nil && info.Mode().IsRegular() {
			path, seekable = s.path, true
		}
		if data, err = stream.OpenFile(t, object.Str(path), object.Nil, object.Nil, nil); err != nil {
			return err
		}
	}
	t.DefineConstant(t.Classes.Object, "DATA", data.Value())
	if seekable {
		_, err = t.Call(data.Value(), object.Intern("seek"), object.Int(offset))
	} else { // a pipe has been read to its end
		_, err = t.Call(data.Value(), object.Intern("ungetbyte"), object.Str(string(s.text[offset:])))
	}
	if err == nil {
		_, err = t.Call(data.Value(), object.Intern("set_encoding"), object.Str(string(program.Encoding)))
	}
	return err
}
