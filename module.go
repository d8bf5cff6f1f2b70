package garv

import (
	"errors"
	"reflect"
	"strings"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	yarv "github.com/garv-vm/garv/vm"
)

// A Module is a Ruby module or class that Go can add to.
type Module struct {
	vm    *VM
	class *object.Class
}

// Value returns the module as a Ruby object.
func (m *Module) Value() Value { return m.vm.wrap(m.class.Value()) }

// Module opens a module, as the keyword does. The path may be nested, as in "Shop::Prices".
func (vm *VM) Module(path string) (*Module, error) { return vm.open(path, true, nil) }

// Class opens a class, as the keyword does: it is an error if that has another
// superclass already. With a nil superclass, a new class descends from Object.
func (vm *VM) Class(path string, superclass *Module) (*Module, error) {
	return vm.open(path, false, superclass)
}

func (vm *VM) open(path string, isModule bool, superclass *Module) (*Module, error) {
	module := &Module{vm: vm}
	_, err := vm.do(func(t *yarv.Thread) (_ object.Value, err error) {
		outer, name, parent := t.Classes.Object.Value(), path, object.Undef
		if i := strings.LastIndex(path, "::"); i >= 0 {
			name = path[i+2:]
			if outer, err = t.Call(outer, vm.symbol("const_get"), object.Str(path[:i])); err != nil {
				return object.Nil, err
			}
		}
		if symbol := vm.symbol(name); quote.Classify(name, symbol.Encoding()) != quote.Constant {
			return object.Nil, t.NameError(outer, symbol.Value(), "wrong constant name %s", name)
		}
		if superclass != nil {
			parent, err = vm.convert.ToRuby(t, superclass)
		}
		if err == nil {
			module.class, err = t.OpenModule(outer, vm.symbol(name), isModule, parent)
		}
		return object.Nil, err
	})
	if err != nil {
		return nil, err
	}
	return module, nil
}

// Singleton returns the singleton class, whose methods are called on m itself.
func (m *Module) Singleton() (*Module, error) {
	singleton := &Module{vm: m.vm}
	_, err := m.vm.do(func(t *yarv.Thread) (_ object.Value, err error) {
		singleton.class, err = t.Singleton(m.class.Value())
		return object.Nil, err
	})
	return singleton, err
}

// Const sets a constant to a value converted as by [VM.ValueOf].
func (m *Module) Const(name string, v any) error {
	_, err := m.vm.do(func(t *yarv.Thread) (object.Value, error) {
		value, err := m.vm.convert.ToRuby(t, v)
		if err != nil {
			return object.Nil, err
		}
		return t.Call(m.class.Value(), m.vm.symbol("const_set"), m.vm.symbol(name).Value(), value)
	})
	return err
}

// Define adds a method. An arity from 0 to 15 is its exact number of arguments,
// -1 allows any number, and -2 passes them all as one Array.
func (m *Module) Define(name string, arity int, fn Func) error {
	method, err := yarv.WithArity(arity, func(t *yarv.Thread, self object.Value, args []object.Value) (object.Value, error) {
		return m.vm.newCall(t, self, args, t.Block()).invoke(fn)
	})
	if err != nil {
		return &Error{Class: "ArgumentError", Message: err.Error()}
	}
	return m.add(name, method, object.Public)
}

// Func adds an ordinary Go function as a method. Its arguments are converted as
// by [Value.As], and its results as by [VM.ValueOf]; several become an Array.
//
//   - A first parameter of type context.Context or *[Call] takes no argument.
//   - A last parameter that is a function takes the block, or is nil.
//   - Before that, a struct or [Keywords] takes the keywords, which may be left out.
//   - A last result of type error is raised.
func (m *Module) Func(name string, fn any) error { return m.addFunction(name, fn, object.Public) }

// Func is [Module.Func] for a function that Ruby code can call anywhere, like puts.
func (vm *VM) Func(name string, fn any) error {
	return (&Module{vm, vm.main.Classes.Object}).addFunction(name, fn, object.Private)
}

func (m *Module) addFunction(name string, fn any, visibility object.Visibility) error {
	f, err := m.vm.convert.NewFunction(reflect.ValueOf(fn), 0)
	if err != nil {
		return err
	}
	return m.add(name, f.Method(), visibility)
}

func (m *Module) add(name string, method yarv.CFunc, visibility object.Visibility) error {
	_, err := m.vm.do(func(t *yarv.Thread) (object.Value, error) {
		symbol := m.vm.symbol(name)
		return object.Nil, t.AddMethod(m.class, symbol, &object.Definition{Type: object.MethodCFunc, OriginalName: symbol, Body: &method}, visibility)
	})
	return err
}

// Bind makes m the class of the Go objects that have the type of sample, such
// as (*Server)(nil), and gives it that type's methods and fields. Without Bind,
// a type gets a class that no constant holds.
func (m *Module) Bind(sample any) error {
	if sample == nil || m.class.IsModule() {
		return errors.New("garv: Bind needs a class, and a value that has a type")
	}
	_, err := m.vm.do(func(t *yarv.Thread) (object.Value, error) {
		of := reflect.TypeOf(sample)
		if of.Kind() == reflect.Struct {
			of = reflect.PointerTo(of)
		}
		m.vm.convert.Bind(t, m.class, of)
		return object.Nil, nil
	})
	return err
}
