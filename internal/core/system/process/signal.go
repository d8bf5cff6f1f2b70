//go:build unix

package process

import (
	"cmp"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSignals(m *vm.VM) {
	m.Methods(m.DefineModule("Signal"), func(c *vm.Methods) {
		c.ModuleFunction("list", vm.Fixed0(signalList))
		c.ModuleFunction("signame", vm.Fixed1(signalSigname))
		c.ModuleFunction("trap", vm.Ranged(1, 2, signalTrap))
	})
	m.Methods(m.Classes.SignalException, func(c *vm.Methods) {
		c.Private("initialize", vm.Ranged(0, vm.Unlimited, signalExceptionInitialize))
		c.Define("signm", vm.Fixed0(signalExceptionSignm))
		c.Define("signo", vm.Fixed0(signalExceptionSigno))
	})
	m.Methods(m.Classes.Interrupt, func(c *vm.Methods) {
		c.Private("initialize", vm.Ranged(0, 1, interruptInitialize))
	})
}

const signalExit = syscall.Signal(0) // trapped like a signal, but runs as the program ends

// signalName returns the name of sig with no "SIG", or "" if it has none.
func signalName(sig syscall.Signal) string {
	name := strings.TrimPrefix(unix.SignalName(sig), "SIG")
	switch {
	case sig == signalExit:
		return "EXIT"
	case name == "STKFLT": // Ruby does not know it
		return ""
	}
	return name
}

func signalList(t *vm.Thread, _ Value) (Value, error) {
	list := object.NewHash(0)
	for sig := range syscall.Signal(signalCount) {
		names := []string{signalName(sig)}
		for alias, same := range signalAliases() {
			if same == sig {
				names = append(names, alias)
			}
		}
		for _, name := range names {
			if name != "" {
				_ = list.Set(t, object.ASCIIStr(name), object.Int(int(sig))) // Strings hash without fail
			}
		}
	}
	return list.Value(), nil
}

func signalSigname(t *vm.Thread, _, v Value) (Value, error) {
	n, err := t.ToInt32(v)
	if name := signalName(syscall.Signal(n)); name != "" {
		return object.ASCIIStr(name), err
	}
	return object.Nil, err
}

// toSignal converts the name of a signal. It reports whether there was a minus sign, as for a process group.
func toSignal(t *vm.Thread, v Value) (sig syscall.Signal, negative bool, err error) {
	var name string
	if symbol, ok := v.AsSymbol(); ok {
		name = symbol.Name()
	} else if s, err := t.CheckString(v); s != nil {
		name = s.String()
	} else {
		return 0, false, cmp.Or(err, t.ArgumentError("bad signal type %s", t.ClassName(v)))
	}
	name, negative = strings.CutPrefix(name, "-")
	name = strings.TrimPrefix(name, "SIG")
	if sig = cmp.Or(unix.SignalNum("SIG"+name), signalAliases()[name]); sig == 0 && name != "EXIT" {
		err = t.ArgumentError("unsupported signal 'SIG%s'", name)
	}
	return sig, negative, err
}

// toOneSignal converts the name or the number of a signal.
func toOneSignal(t *vm.Thread, v Value) (syscall.Signal, error) {
	if v.IsInt() {
		if v.Int() < 0 || v.Int() >= signalCount {
			return 0, t.ArgumentError("invalid signal number (%d)", v.Int())
		}
		return syscall.Signal(v.Int()), nil
	}
	sig, negative, err := toSignal(t, v)
	if negative {
		err = t.ArgumentError("negative signal name: -%s", signalName(sig))
	}
	return sig, err
}

func signalExceptionInitialize(t *vm.Thread, e *vm.Exception, args []Value) (_ Value, err error) {
	number, most := object.Nil, 1
	if len(args) > 0 {
		if number, err = t.CheckConvert(args[0], "Integer", object.Intern("to_int"), Value.IsInteger); !number.IsNil() {
			most = 2
		}
	}
	if err = cmp.Or(err, t.CheckArity(len(args), 1, most)); err != nil {
		return object.Nil, err
	}
	sig, err := toOneSignal(t, cmp.Or(number, args[0]))
	if err != nil {
		return object.Nil, err
	}
	message := object.Str("SIG" + cmp.Or(signalName(sig), strconv.Itoa(int(sig))))
	if len(args) > 1 {
		message = args[1]
	}
	e.With("signo", object.Int(int(sig)))
	return t.CallSuper(vm.Args{Values: []Value{message}})
}

func interruptInitialize(t *vm.Thread, _ Value, args []Value) (Value, error) {
	message := object.Str("Interrupt")
	if len(args) > 0 {
		message = args[0]
	}
	return t.CallSuper(vm.Args{Values: []Value{object.Int(int(unix.SIGINT)), message}})
}

func signalExceptionSignm(t *vm.Thread, e Value) (Value, error) {
	return t.Call(e, object.Intern("message"))
}

func signalExceptionSigno(_ *vm.Thread, e *vm.Exception) (Value, error) {
	return valueIf(!e.Field("signo").IsUndef(), e.Field("signo"))
}

func processKill(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	var sig syscall.Signal
	var group bool
	if n := args[0]; n.IsInt() {
		sig, group = syscall.Signal(max(n.Int(), -n.Int())), n.Int() < 0
	} else {
		sig, group, err = toSignal(t, n)
	}
	if err = cmp.Or(err, host.Require(t, host.Signals)); err != nil {
		return object.Nil, err
	}
	s := states.Of(t.VM)
	s.settle()
	for _, v := range args[1:] {
		pid, err := t.ToInt32(v)
		switch {
		case err != nil:
		case group:
			err = unix.Kill(-pid, sig)
		case pid == unix.Getpid() && s.catches(sig): // so that it is handled before kill returns
			post(t.VM, sig)
		default:
			err = unix.Kill(pid, sig)
		}
		if err != nil {
			return object.Nil, errno.Error(t, err, "")
		}
	}
	return object.Int(len(args) - 1), t.Poll()
}
