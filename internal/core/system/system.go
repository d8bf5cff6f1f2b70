// Package system is the family of classes that reach the operating system.
// What each VM may reach is decided by package host.
package system

import (
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/clock"
	"github.com/garv-vm/garv/internal/core/system/environ"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/file"
	"github.com/garv-vm/garv/internal/core/system/memory"
	"github.com/garv-vm/garv/internal/core/system/pathname"
	"github.com/garv-vm/garv/internal/core/system/process"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	errno.Install(m)
	stream.Install(m)
	clock.Install(m)
	environ.Install(m)
	file.Install(m)
	pathname.Install(m)
	memory.Install(m)
	process.Install(m)
}

// Flush writes what any IO still has buffered. Call it on every way out of a program.
func Flush(t *vm.Thread) {
	_ = stream.FlushAll(t) // nobody is left to tell
}

// Argv returns ARGV, for the command to fill.
func Argv(m *vm.VM) *object.Array { return stream.Argv(m) }

// Error turns a Go error that has an error number, such as one from package os,
// into its Errno exception, and returns any other as it is. The detail, usually
// a path, may be empty.
func Error(t *vm.Thread, err error, detail string) error { return errno.Error(t, err, detail) }

// Start readies a VM that has the process to itself to run the program called
// name: signals that would end the process raise exceptions instead.
func Start(m *vm.VM, name string) {
	process.SetArgv0(m, name)
	process.FollowProgramName(m)
	process.CatchSignals(m)
}

// RunExitTrap runs what trap was given for EXIT. It comes before the blocks of at_exit.
func RunExitTrap(t *vm.Thread) error { return process.RunExitTrap(t) }

// DieIfSignal ends the process by the signal that the unrescued e stands for,
// if any, so that the parent can tell. Of these, only an Interrupt or a
// program's own subclass is worth a report.
func DieIfSignal(t *vm.Thread, e *vm.Exception, report func(*vm.Thread, *vm.Exception)) {
	if signo := e.Field("signo"); signo.IsInt() {
		if t.IsA(e.Value(), t.Classes.SignalException) && t.RealClassOf(e.Value()) != t.Classes.SignalException {
			report(t, e)
		}
		Flush(t)
		process.Die(syscall.Signal(signo.Int()))
	}
}
