// Package cli is the garv command: a command line in, an exit status out.
package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/garv-vm/garv/disasm"
	_ "github.com/garv-vm/garv/ext/all" // the command has every gem's extension
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/objectspace"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/internal/tools/lineedit"
	"github.com/garv-vm/garv/internal/tools/repl"
	"github.com/garv-vm/garv/vm"
)

// Main runs the command with the arguments that follow its name.
func Main(args []string) (status int) {
	for i, arg := range args { // the originals lie where setting $0 writes the title
		args[i] = strings.Clone(arg)
	}
	if archive := ownArchive(); archive != nil {
		return runBuilt(archive, args)
	}
	if len(args) > 0 {
		if command, ok := findSubcommand(args[0]); ok {
			return command.run(args[1:])
		}
	}
	if len(args) == 0 && lineedit.IsTerminal(os.Stdin) {
		return irbCommand(nil)
	}
	return withVM(args, runScript)
}

// faultStatus is the exit status after a bug in garv: EX_SOFTWARE of sysexits.h.
const faultStatus = 70

// complain writes a message of the command itself.
func complain(format string, args ...any) { fmt.Fprintf(os.Stderr, "garv: "+format+"\n", args...) }

// withVM reads ruby's switches from args, gives body a new VM, and ends the
// program as body has. A subcommand that runs Ruby code starts here too.
func withVM(args []string, body func(t *vm.Thread, o *options) error) (status int) {
	o := &options{}
	err := o.parse(args)
	if err == nil {
		err = o.readEnvironment()
	}
	if err != nil {
		complain("%s (RuntimeError)", err)
		return 1
	}
	if o.help {
		fmt.Print(usage())
		return 0
	}
	if o.banner != "" {
		fmt.Print(o.banner)
	}
	if o.stopEarly || o.needsScript && o.code == nil && len(o.operands) == 0 {
		return 0
	}
	t := vm.New(func(m *vm.VM) { host.Of(m).GrantAll() }, core.Install, stdlib.Install, repl.Install)
	tuneCollector(t.VM, o.tuning.profile != "")
	stop, err := o.tuning.start(t)
	if err != nil {
		complain("%s", err)
		return 1
	}
	t.OnFault = func(reason any, report string) {
		if refusal, ok := reason.(heap.Refusal); ok {
			dieOfRefusal(t.Running(), refusal)
		}
		fmt.Fprint(os.Stderr, report)
		os.Exit(faultStatus)
	}
	defer func() {
		if reason := recover(); reason != nil {
			t.OnFault(reason, t.DescribeFault(reason))
		}
	}()
	defer stop()
	defer system.Flush(t)
	return finish(t, body(t, o))
}

func runScript(t *vm.Thread, o *options) error {
	program, err := o.load(t)
	switch {
	case err != nil:
	case o.check:
		fmt.Println("Syntax OK")
	case o.dump:
		fmt.Print(disasm.Dump(program.ISeq, program.Interned))
	default:
		_, err = t.Run(program.ISeq, nil)
	}
	return err
}

// finish ends a program whose main file has ended with err, and returns its exit status.
func finish(t *vm.Thread, err error) int {
	err, failed := kernel.RunExitHandlers(t, cmp.Or(system.RunExitTrap(t), err))
	err = cmp.Or(err, thread.Shutdown(t))
	objectspace.RunFinalizers(t)
	host.Close(t.VM)
	status := 0
	if exit := t.Rescue(err, t.Classes.SystemExit); exit != nil {
		if err = nil; exit.Field("status").IsInt() {
			status = exit.Field("status").Int()
		}
	}
	if e, raised := cmp.Or(err, stream.FinishEditing(t, err == nil && status == 0)).(*vm.Exception); raised {
		system.DieIfSignal(t, e, kernel.Report)
		kernel.Report(t, e)
		return 1
	}
	if failed {
		return cmp.Or(status, 1)
	}
	return status
}
