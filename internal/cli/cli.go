// Package cli is the garv command: a command line in, an exit status out.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/objectspace"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Main runs the command with the arguments that follow its name.
func Main(args []string) (status int) {
	o := options{verbose: object.False}
	if err := o.parse(args); err != nil {
		fmt.Fprintf(os.Stderr, "garv: %s (RuntimeError)\n", err)
		return 1
	}
	if o.help {
		fmt.Print(usage)
		return 0
	}
	if o.version {
		if fmt.Println(kernel.Description()); o.stopEarly || o.code == nil && len(o.operands) == 0 {
			return 0
		}
	}
	tuneCollector()
	t := vm.New(func(m *vm.VM) { host.Of(m).GrantAll() }, core.Install, stdlib.Install)
	stop, err := o.tuning.start(t)
	if err != nil {
		fmt.Fprintln(os.Stderr, "garv:", err)
		return 1
	}
	defer stop()
	defer system.Flush(t)
	return finish(t, run(t, &o))
}

func run(t *vm.Thread, o *options) error {
	settings := compiler.Options{Path: "-e", Inline: o.code != nil, CheckOnly: o.check}
	if o.code == nil {
		if settings.Path = "-"; len(o.operands) > 0 {
			settings.Path, o.operands = o.operands[0], o.operands[1:]
		}
	}
	t.Global("$0").Value = object.Str(settings.Path)
	system.Start(t.VM, settings.Path)
	for _, operand := range o.operands {
		system.Argv(t.VM).Push(object.Str(operand))
	}
	if t.Verbose = o.verbose; o.verbose.Truthy() {
		t.Warnings |= vm.WarnDeprecated
	}
	for _, directory := range append(o.loadPath, filepath.SplitList(os.Getenv("RUBYLIB"))...) {
		if absolute, err := filepath.Abs(directory); err == nil {
			kernel.LoaderOf(t.VM).Path.Push(object.Str(absolute))
		}
	}
	for _, library := range o.requires {
		if _, err := kernel.Require(t, library); err != nil {
			return err
		}
	}
	source, err := readProgram(o, &settings)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		reason := failure.Err.Error()
		t.Global("$0").Value = object.Str("garv")
		return t.NewError(t.Classes.LoadError, "%s -- %s", strings.ToUpper(reason[:1])+reason[1:], settings.Path)
	}
	program, err := t.Compile(source, settings)
	switch {
	case err != nil:
	case o.check:
		fmt.Println("Syntax OK")
	case o.dump:
		fmt.Print(disasm.Text(program.ISeq))
	default:
		_, err = t.Run(program.ISeq, nil)
	}
	return err
}

func readProgram(o *options, settings *compiler.Options) ([]byte, error) {
	switch {
	case o.code != nil:
		return []byte(strings.Join(o.code, "\n") + "\n"), nil
	case settings.Path == "-":
		return io.ReadAll(os.Stdin)
	}
	if real, err := filepath.EvalSymlinks(settings.Path); err == nil {
		settings.RealPath, _ = filepath.Abs(real)
	}
	return os.ReadFile(settings.Path)
}

// finish ends a program whose main file has ended with err, and returns its exit status.
func finish(t *vm.Thread, err error) int {
	err, failed := kernel.RunExitHandlers(t, cmp.Or(system.RunExitTrap(t), err))
	err = cmp.Or(err, thread.Shutdown(t))
	objectspace.RunFinalizers(t)
	e, raised := err.(*vm.Exception)
	switch {
	case raised && t.IsA(e.Value(), t.Classes.SystemExit):
		if status := e.Field("status"); status.IsInt() && (status.Int() != 0 || !failed) {
			return status.Int()
		}
	case raised:
		system.DieIfSignal(t, e, kernel.Report)
		kernel.Report(t, e)
		return 1
	}
	if failed {
		return 1
	}
	return 0
}
