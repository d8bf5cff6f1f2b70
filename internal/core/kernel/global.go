package kernel

import (
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installGlobals(m *vm.VM) {
	m.DefineGlobal(&vm.Global{Get: errorInfo, Set: vm.ReadOnly}, "$!")
	m.DefineGlobal(&vm.Global{Get: errorPosition, Set: setErrorPosition}, "$@")
	m.DefineGlobal(&vm.Global{Get: verbose, Set: setVerbose}, "$VERBOSE", "$-v", "$-w")
	m.DefineGlobal(&vm.Global{Get: warningLevel, Set: vm.ReadOnly}, "$-W")
	m.DefineGlobal(&vm.Global{Value: object.False}, "$DEBUG", "$-d")
	m.DefineGlobal(&vm.Global{Value: object.Str("garv"), Set: setProgramName}, "$0", "$PROGRAM_NAME")
	for _, name := range []string{"$-a", "$-l", "$-p"} {
		m.DefineGlobal(&vm.Global{Value: object.False, Set: vm.ReadOnly}, name)
	}
}

func defineGlobalFunctions(c *vm.Methods) {
	c.ModuleFunction("global_variables", vm.Fixed0(kernelGlobalVariables))
	c.ModuleFunction("trace_var", vm.Ranged(1, 2, kernelTraceVar))
	c.ModuleFunction("untrace_var", vm.Ranged(1, 2, kernelUntraceVar))
}

func errorInfo(t *vm.Thread) (Value, error) { return t.ErrInfo(), nil }

func errorPosition(t *vm.Thread) (Value, error) {
	if t.ErrInfo().IsNil() {
		return object.Nil, nil
	}
	return t.Call(t.ErrInfo(), idBacktrace)
}

func setErrorPosition(t *vm.Thread, _ *object.Symbol, v Value) error {
	if t.ErrInfo().IsNil() {
		return t.ArgumentError("$! not set")
	}
	_, err := t.Call(t.ErrInfo(), idSetBacktrace, v)
	return err
}

func verbose(t *vm.Thread) (Value, error) { return t.Verbose, nil }

func setVerbose(t *vm.Thread, _ *object.Symbol, v Value) error {
	if t.Verbose = v; v.Truthy() {
		t.Verbose = object.True
	}
	return nil
}

func warningLevel(t *vm.Thread) (Value, error) {
	return object.Int(slices.Index([]Value{object.Nil, object.False, object.True}, t.Verbose)), nil
}

func setProgramName(t *vm.Thread, _ *object.Symbol, v Value) error {
	name, err := t.ToStr(v)
	if err == nil {
		t.Global("$0").Value = name.Dup().Value()
	}
	return err
}

func kernelGlobalVariables(t *vm.Thread, _ Value) (Value, error) {
	names := t.GlobalNames()
	for group := '1'; group <= '9' && t.Backref().Truthy(); group++ {
		names = append(names, object.Intern("$"+string(group)))
	}
	return arrayOf(names), nil
}

func kernelTraceVar(t *vm.Thread, self Value, args []Value) (Value, error) {
	name, err := t.ToSymbol(args[0])
	command := vm.Arg(args, 1)
	if err == nil && len(args) == 1 {
		command, err = kernelProc(t, self)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case command.IsNil():
		return kernelUntraceVar(t, self, args[:1])
	}
	g := t.Global(name.Name())
	g.Traces = append(g.Traces, command)
	return object.Nil, nil
}

func kernelUntraceVar(t *vm.Thread, _ Value, args []Value) (Value, error) {
	name, err := t.ToSymbol(args[0])
	if err != nil {
		return object.Nil, err
	}
	if !slices.Contains(t.GlobalNames(), name) {
		return object.Nil, t.NameError(object.Nil, name.Value(), "undefined global variable %s", name)
	}
	g := t.Global(name.Name())
	if vm.Arg(args, 1).IsNil() {
		removed := g.Traces
		g.Traces = nil
		slices.Reverse(removed)
		return object.WrapArray(removed).Value(), nil
	}
	i := slices.Index(g.Traces, args[1])
	if i < 0 {
		return object.Nil, nil
	}
	g.Traces = slices.Delete(g.Traces, i, i+1)
	return object.NewArray(args[1]).Value(), nil
}
