package process

import (
	"syscall"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Install defines what can be said of processes in a browser: that there are none.
func Install(m *vm.VM) {
	m.Methods(m.DefineModule("Process"), func(c *vm.Methods) {
		for _, name := range []string{"clock_gettime", "exec", "fork", "kill", "pid", "spawn", "times", "wait"} {
			c.Singleton().NotImplemented(name, object.Public)
		}
	})
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) {
		for _, name := range []string{"`", "exec", "exit!", "fork", "spawn", "syscall", "system", "trap"} {
			c.NotImplemented(name, object.Private)
		}
	})
}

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
