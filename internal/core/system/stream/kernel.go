package stream

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineKernel(c *vm.Methods) {
	c.Define("display", vm.Ranged(0, 1, kernelDisplay))
	c.ModuleFunction("gets", vm.Ranged(0, vm.Unlimited, kernelGets))
	c.ModuleFunction("open", vm.Ranged(0, vm.Unlimited, kernelOpen))
	c.ModuleFunction("p", vm.Ranged(0, vm.Unlimited, kernelP))
	c.ModuleFunction("print", vm.Ranged(0, vm.Unlimited, kernelPrint))
	c.ModuleFunction("printf", vm.Ranged(0, vm.Unlimited, kernelPrintf))
	c.ModuleFunction("putc", vm.Fixed1(kernelPutc))
	c.ModuleFunction("puts", vm.Ranged(0, vm.Unlimited, kernelPuts))
	c.ModuleFunction("readline", vm.Ranged(0, vm.Unlimited, kernelReadline))
	c.ModuleFunction("readlines", vm.Ranged(0, vm.Unlimited, kernelReadlines))
	c.ModuleFunction("select", vm.Ranged(1, 4, ioSelect))
}

func defineGlobals(m *vm.VM) {
	s := states.Of(m)
	s.newline = object.StringIn("\n", charset.USASCII).Value().Freeze()
	s.stdin = m.DefineGlobal(&vm.Global{Value: newStandard(m, 0, "STDIN", Readable).Value()}, "$stdin")
	s.stdout = m.DefineGlobal(&vm.Global{Value: newStandard(m, 1, "STDOUT", Writable).Value(), Set: setOutput}, "$stdout", "$>")
	s.stderr = m.DefineGlobal(&vm.Global{Value: newStandard(m, 2, "STDERR", Writable|Sync).Value(), Set: setOutput}, "$stderr")
	s.recordSeparator = m.DefineGlobal(&vm.Global{Value: s.newline, Set: setSeparator}, "$/", "$-0")
	s.outputSeparator = m.DefineGlobal(&vm.Global{Set: setSeparator}, `$\`)
	s.fieldSeparator = m.DefineGlobal(&vm.Global{Set: setSeparator}, "$,")
	m.DefineGlobal(&vm.Global{Get: getLineno, Set: setLineno}, "$.")
	m.DefineGlobal(&vm.Global{Get: getLastLine, Set: setLastLine}, "$_")
}

func setOutput(t *vm.Thread, name *object.Symbol, v Value) error {
	responds, err := t.RespondTo(v, idWrite, false)
	if responds {
		t.Global(name.Name()).Value = v
	} else if err == nil {
		err = t.TypeError("%s must have write method, %s given", name, t.ClassName(v))
	}
	return err
}

func setSeparator(t *vm.Thread, name *object.Symbol, v Value) error {
	global := t.Global(name.Name())
	if !v.IsNil() {
		s, ok := v.AsString()
		if !ok {
			return t.TypeError("value of %s must be String", name)
		}
		if err := t.WarnIn(vm.WarnDeprecated, "non-nil '%s' is deprecated", name); err != nil {
			return err
		}
		if state := states.Of(t.VM); global == state.recordSeparator {
			if s.View() == "\n" && !v.Frozen() {
				v = state.newline
			} else if !v.Frozen() || !s.IsPlain(object.KindString) || s.Shape() != 0 {
				v = s.Dup().Value().Freeze()
			}
		}
	}
	global.Value = v
	return nil
}

func getLineno(t *vm.Thread) (Value, error) { return object.Int(states.Of(t.VM).lastLineno), nil }

func setLineno(t *vm.Thread, _ *object.Symbol, v Value) error {
	_, err := argfSetLineno(t, states.Of(t.VM).argf, v)
	return err
}

func getLastLine(t *vm.Thread) (Value, error) { return t.LastLine(), nil }

func setLastLine(t *vm.Thread, _ *object.Symbol, v Value) error {
	t.SetLastLine(v)
	return nil
}

func stdout(t *vm.Thread) Value { return states.Of(t.VM).stdout.Value }

func kernelPuts(t *vm.Thread, self Value, args []Value) (Value, error) {
	if self == stdout(t) {
		return Puts(t, self, args)
	}
	return t.CallWith(stdout(t), idPuts, withoutBlock(t, args))
}

func kernelPutc(t *vm.Thread, self, v Value) (Value, error) {
	if self == stdout(t) {
		return Putc(t, self, v)
	}
	return t.Call(stdout(t), object.Intern("putc"), v)
}

func kernelPrint(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return Print(t, stdout(t), args)
}

func kernelPrintf(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if len(args) > 0 && !args[0].Is(object.KindString) {
		return Printf(t, args[0], args[1:])
	}
	return Printf(t, stdout(t), args)
}

func kernelP(t *vm.Thread, _ Value, args []Value) (Value, error) {
	for _, arg := range args {
		shown, err := t.Inspect(arg)
		if err == nil {
			err = Write(t, stdout(t), shown.Value(), states.Of(t.VM).newline)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	result := vm.Arg(args, 0)
	if len(args) > 1 {
		result = object.NewArray(args...).Value()
	}
	if f, ok := Of(stdout(t)); ok {
		return result, f.Flush(t)
	}
	return result, nil
}

func kernelDisplay(t *vm.Thread, self Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return object.Nil, Write(t, stdout(t), self)
	}
	return object.Nil, Write(t, args[0], self)
}

// toARGF has ARGF answer for the Kernel function of the same name.
func toARGF(t *vm.Thread, name string, args []Value) (Value, error) {
	return t.CallWith(states.Of(t.VM).argf.Value(), object.Intern(name), t.Forward(args))
}

func kernelGets(t *vm.Thread, _ Value, args []Value) (Value, error) { return toARGF(t, "gets", args) }

func kernelReadline(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return toARGF(t, "readline", args)
}

func kernelReadlines(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return toARGF(t, "readlines", args)
}

func kernelOpen(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if len(args) > 0 {
		toOpen := object.Intern("to_open")
		redirects, err := t.RespondTo(args[0], toOpen, false)
		if err != nil {
			return object.Nil, err
		}
		if redirects {
			io, err := t.CallWith(args[0], toOpen, withoutBlock(t, args[1:]))
			if err != nil {
				return object.Nil, err
			}
			return YieldAndClose(t, io)
		}
		path, err := disk.Path(t, args[0])
		if err != nil {
			return object.Nil, err
		}
		args = slices.Clone(args)
		args[0] = path.Value()
	}
	return ioOpen(t, t.Builtin("File"), args)
}
