//go:build unix

// Package process is Process and Signal, and the Kernel functions that run
// other programs. All of it is particular to Unix, so it makes its system calls itself.
package process

import (
	"cmp"
	"os"
	"runtime"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

type state struct {
	lastStatus map[*vm.Thread]Value // $?
	argv0      Value
	maxGroups  int
	children   []int // those not yet reaped, in a VM that is a guest
	traps
}

var states = vm.NewState[state]()

// Install defines Process and Signal.
func Install(m *vm.VM) {
	module := m.DefineModule("Process")
	module.DeferConstants(func() { defineConstants(m, module) })
	m.Methods(module, func(c *vm.Methods) {
		defineRunning(c.Singleton())
		defineWaiting(c)
		defineClocks(c)
		defineLimits(c)
		defineIdentity(c)
		c.ModuleFunction("argv0", vm.Fixed0(processArgv0))
		c.ModuleFunction("kill", vm.Ranged(2, vm.Unlimited, processKill))
		c.ModuleFunction("setproctitle", vm.Fixed1(processSetproctitle))
		c.ModuleFunction("warmup", vm.Fixed0(processWarmup))
		for _, name := range []string{"abort", "exit", "exit!"} {
			c.Singleton().Define(name, vm.Ranged(0, 1, asKernel))
		}
		for _, name := range []string{"_fork", "daemon", "fork"} {
			c.Singleton().NotImplemented(name, object.Public)
		}
	})
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) {
		c.ModuleFunction("`", vm.Fixed1(kernelBackquote))
		c.ModuleFunction("exec", vm.Ranged(1, vm.Unlimited, processExec))
		c.ModuleFunction("exit!", vm.Ranged(0, 1, kernelExitNow))
		c.ModuleFunction("spawn", vm.Ranged(1, vm.Unlimited, processSpawn))
		c.ModuleFunction("system", vm.Ranged(1, vm.Unlimited, kernelSystem))
		c.ModuleFunction("trap", vm.Ranged(1, 2, signalTrap))
		for _, name := range []string{"fork", "syscall"} {
			c.NotImplemented(name, object.Private)
			c.Singleton().NotImplemented(name, object.Public)
		}
	})
	m.Methods(m.Builtin("IO"), func(c *vm.Methods) { c.Singleton().Define("popen", vm.Ranged(1, 4, ioPopen)) })
	m.DefineGlobal(&vm.Global{Get: lastStatus, Set: vm.ReadOnly}, "$?")
	m.DefineGlobal(&vm.Global{Get: ownPid, Set: vm.ReadOnly}, "$$")
	defineSignals(m)
}

func defineConstants(m *vm.VM, module *object.Class) {
	stream.DefineNumbers(m, module, slices.Concat(clocks(), resources(), []posix.Constant{
		{Name: "WNOHANG", Value: unix.WNOHANG}, {Name: "WUNTRACED", Value: unix.WUNTRACED},
		{Name: "PRIO_PROCESS", Value: unix.PRIO_PROCESS}, {Name: "PRIO_PGRP", Value: unix.PRIO_PGRP},
		{Name: "PRIO_USER", Value: unix.PRIO_USER},
	}))
	for _, name := range unlimitedNames {
		m.DefineConstant(module, "RLIM_"+name, object.Uint64(unix.RLIM_INFINITY))
	}
	defineStatus(m)
	defineIdentityModules(m)
	defineWaiter(m)
	collection.DefineStruct(m, "Process::Tms", "utime", "stime", "cutime", "cstime")
}

// asKernel has Kernel answer for the method of the same name.
func asKernel(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return t.Call(t.Classes.Kernel.Value(), t.Method().Def.OriginalName, args...)
}

func kernelExitNow(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	status := 1
	if len(args) > 0 {
		status, err = kernel.ExitStatus(t, args[0])
	}
	if err = cmp.Or(err, host.Require(t, host.Exit)); err == nil {
		os.Exit(status) // as in CRuby, what is still buffered is lost
	}
	return object.Nil, err
}

// SetArgv0 records the name of the main program for Process.argv0.
func SetArgv0(m *vm.VM, name string) { states.Of(m).argv0 = object.Str(name).Freeze() }

// FollowProgramName has the title of the process change with $0.
func FollowProgramName(m *vm.VM) {
	global := m.Global("$0")
	set := global.Set
	global.Set = func(t *vm.Thread, name *object.Symbol, v Value) error {
		if err := set(t, name, v); err != nil {
			return err
		}
		_, err := processSetproctitle(t, object.Nil, global.Value)
		return err
	}
}

func processArgv0(t *vm.Thread, _ Value) (Value, error) { return states.Of(t.VM).argv0, nil }

func processSetproctitle(t *vm.Thread, _, v Value) (Value, error) {
	title, err := disk.CString(t, v)
	if err = cmp.Or(err, host.Require(t, host.Processes)); err == nil && states.Of(t.VM).ownsProcess {
		setTitle(title)
	}
	return v, err
}

func processWarmup(t *vm.Thread, _ Value) (Value, error) {
	if host.Of(t.VM).Has(host.Processes) { // the collector is the host's
		runtime.GC()
	}
	return object.True, nil
}

// withInts declares a method that passes n integers to a system call.
func withInts(n int, call func(args []int) (int, error)) vm.CFunc {
	fn, _ := vm.WithArity(n, func(t *vm.Thread, _ Value, args []Value) (Value, error) { return callWithInts(t, args, call) })
	return fn
}

func callWithInts(t *vm.Thread, args []Value, call func(args []int) (int, error)) (_ Value, err error) {
	numbers := make([]int, len(args))
	for i := 0; i < len(args) && err == nil; i++ {
		numbers[i], err = t.ToInt32(args[i])
	}
	if err = cmp.Or(err, host.Require(t, host.Processes)); err != nil {
		return object.Nil, err
	}
	result, err := call(numbers)
	return object.Int(result), errno.Error(t, err, "")
}
