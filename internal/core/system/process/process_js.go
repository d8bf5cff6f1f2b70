package process

import (
	"syscall"

	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// pid is that of a browser's only process.
const pid = 1

// Install defines what can be said of processes in a browser: that there is this one, with its clocks, and no other.
func Install(m *vm.VM) {
	module := m.DefineModule("Process")
	module.DeferConstants(func() {
		stream.DefineNumbers(m, module, clocks)
		collection.DefineStruct(m, "Process::Tms", "utime", "stime", "cutime", "cstime")
	})
	m.Methods(module, func(c *vm.Methods) {
		c.ModuleFunction("clock_gettime", vm.Ranged(1, 2, processClockGettime))
		c.ModuleFunction("pid", vm.Fixed0(processPid))
		c.ModuleFunction("times", vm.Fixed0(processTimes))
		for _, name := range []string{"clock_getres", "exec", "fork", "kill", "spawn", "wait"} {
			c.Singleton().NotImplemented(name, object.Public)
		}
	})
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) {
		for _, name := range []string{"`", "exec", "exit!", "fork", "spawn", "syscall", "system", "trap"} {
			c.NotImplemented(name, object.Private)
		}
	})
	m.DefineGlobal(&vm.Global{Value: object.Int(pid), Set: vm.ReadOnly}, "$$")
}

func processPid(*vm.Thread, object.Value) (object.Value, error) { return object.Int(pid), nil }

// SetArgv0 does nothing in a browser.
func SetArgv0(*vm.VM, string) {}

// FollowProgramName does nothing in a browser.
func FollowProgramName(*vm.VM) {}

// CatchSignals does nothing in a browser.
func CatchSignals(*vm.VM) {}

// StopSignals does nothing in a browser.
func StopSignals(*vm.VM) {}

// RunExitTrap does nothing in a browser, where no trap can be set.
func RunExitTrap(*vm.Thread) error { return nil }

// Die does nothing in a browser.
func Die(syscall.Signal) {}

// SpawnOnTerminal fails in a browser.
func SpawnOnTerminal(t *vm.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
	return object.Nil, t.NotImplementedError("spawn() function is unimplemented on this machine")
}
