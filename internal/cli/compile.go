package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// encodeProgram compiles or assembles a main program, which is to call itself path, to the binary format.
func encodeProgram(source []byte, path, realPath string) ([]byte, error) {
	program, err := asm.Load(source, compiler.Options{Path: path, RealPath: realPath})
	if err != nil {
		return nil, err
	}
	return program.Encode()
}

// decode reads a script that encodeProgram has written.
func (s *script) decode(t *vm.Thread) (*compiler.Result, error) {
	program, err := asm.Decode(s.text)
	if err == nil && program.ISeq.Type != iseq.Main && program.ISeq.Type != iseq.Top {
		err = errors.New("it is only part of a program")
	}
	if err != nil {
		return nil, t.NewError(t.Classes.LoadError, "%s -- %s", err, s.path)
	}
	return adopt(t, program)
}

// assemble reads a script that is bytecode in text.
func (s *script) assemble(t *vm.Thread) (*compiler.Result, error) {
	program, err := asm.Assemble(s.text, s.path)
	if err != nil {
		return nil, t.NewError(t.Classes.SyntaxError, "%s", err).With("path", object.Str(s.path))
	}
	if program.Source != nil {
		t.ShowSource(program.ISeq, program.Source)
	}
	if t.KeepsSource {
		program.ISeq.Source = string(program.Source)
	}
	return adopt(t, program)
}

// adopt readies the VM for a main program that it has not compiled.
func adopt(t *vm.Thread, program *asm.Program) (*compiler.Result, error) {
	t.Global("$0").Value = object.Str(program.ISeq.Path) // so that it equals __FILE__
	if program.Data != nil {
		reader, err := t.Eval(object.StringIn(`require "stringio"; StringIO`, t.DefaultExternal), vm.EvalOptions{})
		if err == nil {
			reader, err = t.Call(reader, object.Intern("new"), object.Str(*program.Data))
		}
		if err != nil {
			return nil, err
		}
		t.DefineConstant(t.Classes.Object, "DATA", reader)
	}
	return &compiler.Result{ISeq: program.ISeq}, nil
}

// parseAround reads the options before and after a command's one file.
func parseAround(flags *flag.FlagSet, args []string) (path string, status int, ok bool) {
	flags.Usage = func() {
		fmt.Fprintf(flags.Output(), "Usage: %s FILE [options]\n\n", flags.Name())
		flags.PrintDefaults()
	}
	err := flags.Parse(args)
	if path = flags.Arg(0); err == nil && path != "" {
		err = flags.Parse(flags.Args()[1:])
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		return "", 0, false
	case err == nil && (path == "" || flags.NArg() > 0):
		flags.Usage()
		return "", 2, false
	}
	return path, 2, err == nil
}

// writeOutput makes the file whole or not at all, and never in place of its source.
func writeOutput(path, source string, contents []byte, mode os.FileMode) error {
	if old, err := os.Stat(path); err == nil {
		if input, err := os.Stat(source); err == nil && os.SameFile(old, input) {
			return fmt.Errorf("%s would overwrite its own source; name another file with -o", path)
		}
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".garv")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(contents)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func exitStatus(err error) int {
	if err != nil {
		complain("%s", strings.TrimSpace(err.Error()))
		return 1
	}
	return 0
}

func compileCommand(args []string) int {
	flags := flag.NewFlagSet("garv compile", flag.ContinueOnError)
	output := flags.String("o", "", "write to `FILE` (default: the program's name, ending in .iseq)")
	path, status, ok := parseAround(flags, args)
	if !ok {
		return status
	}
	if *output == "" {
		*output = strings.TrimSuffix(strings.TrimSuffix(path, ".rb"), ".yarv") + ".iseq"
	}
	contents, err := os.ReadFile(path)
	if err == nil {
		realPath, _ := filepath.Abs(path)
		contents, err = encodeProgram(contents, path, realPath)
	}
	if err == nil {
		err = writeOutput(*output, path, contents, 0o644)
	}
	return exitStatus(err)
}
