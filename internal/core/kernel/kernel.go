// Package kernel is Ruby's object model as Ruby code sees it: BasicObject,
// Kernel, Module and Class, Proc, Method and Binding, exceptions, warnings, and
// the loading of files. The mechanisms are in package vm; here they get names.
package kernel

import (
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	c := &m.Classes
	m.Methods(c.BasicObject, defineBasicObject)
	for _, define := range []func(*vm.Methods){defineObject, defineCopying, defineReflection, defineControl, defineGlobalFunctions} {
		m.Methods(c.Kernel, define)
	}
	for _, define := range []func(*vm.Methods){defineModule, defineMethodTable, defineMethodLists, defineConstants, defineClassVariables} {
		m.Methods(c.Module, define)
	}
	m.Methods(c.Class, defineClass)
	m.Methods(c.Proc, defineProc)
	m.Methods(c.Binding, defineBinding)
	m.Methods(m.SingletonClass(m.Main), defineMain)
	m.DefineConstant(c.Object, "TOPLEVEL_BINDING", m.TopBinding().Value())
	installBooleans(m)
	installRefinements(m)
	installMethods(m)
	installExceptions(m)
	installWarning(m)
	installGlobals(m)
	installLoader(m)
	installVersion(m)
}

func itself(_ *vm.Thread, self Value) (Value, error) { return self, nil }

// ignore is the default of a hook.
func ignore(_ *vm.Thread, _, _ Value) (Value, error) { return object.Nil, nil }

func identical(_ *vm.Thread, self, other Value) (Value, error) {
	return object.Bool(self == other), nil
}

// orNil turns the Undef of something absent into nil.
func orNil(v Value) Value {
	if v.IsUndef() {
		return object.Nil
	}
	return v
}

// arrayOf returns an Array of Symbols, classes or other objects.
func arrayOf[T interface{ Value() Value }](items []T) Value {
	array := object.NewArrayBuffer(len(items))
	for _, item := range items {
		array.Push(item.Value())
	}
	return array.Value()
}

func pair(a, b Value) Value { return object.NewArray(a, b).Value() }

func symbol(name string) Value { return object.Intern(name).Value() }

// flagAt reads an optional argument that is true by default.
func flagAt(args []Value, i int) bool { return i >= len(args) || args[i].Truthy() }

// toName converts the name of a variable or constant, and raises NameError with
// the given message unless it is of that kind.
func toName(t *vm.Thread, recv, v Value, kind quote.NameKind, message string) (*object.Symbol, error) {
	name, err := t.ToSymbol(v)
	if err == nil && quote.Classify(name.Name(), name.Encoding()) != kind {
		if !v.Is(object.KindString) {
			v = name.Value()
		}
		err = t.NameError(recv, v, message, name)
	}
	return name, err
}

// eachName converts each argument to a Symbol and passes it to fn.
func eachName(t *vm.Thread, args []Value, fn func(*object.Symbol) error) error {
	for _, arg := range args {
		name, err := t.ToSymbol(arg)
		if err == nil {
			err = fn(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// toModule accepts a module, but no class.
func toModule(t *vm.Thread, v Value) (*object.Class, error) {
	if module, ok := v.AsClass(); ok && module.IsModule() {
		return module, nil
	}
	return nil, t.TypeError("wrong argument type %s (expected Module)", t.TypeName(v))
}

func needBlock(t *vm.Thread) (*vm.Block, error) {
	if b := t.Block(); b != nil {
		return b, nil
	}
	return nil, t.NewError(t.Classes.LocalJumpError, "no block given").With("reason", symbol("noreason"))
}
