package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Set was once written in Ruby, and its subclasses count on the way it was:
// every element came in through add and left through delete. So a direct
// subclass, but for Set::CoreSet, includes Set::SubclassCompatible, which keeps
// that promise and the former inspect.

const compatibleModule = "Set::SubclassCompatible"

var idDelete = object.Intern("delete")

func defineSetConstants(m *vm.VM, set *object.Class) {
	m.DefineClass("Set::CoreSet", set)
	module := m.DefineModule(compatibleModule)
	set.OwnConstant(object.Intern("SubclassCompatible")).Private = true
	m.Methods(module, defineCompatibleSet)
	m.Methods(m.DefineModule(compatibleModule+"::ClassMethods"), defineCompatibleSetClass)
}

func defineCompatibleSet(c *vm.Methods) {
	c.Define("inspect", vm.Fixed0(compatibleSetInspect), "to_s")
}

func defineCompatibleSetClass(c *vm.Methods) {
	c.Define("[]", vm.Ranged(0, vm.Unlimited, compatibleSetLiteral))
}

func setInherited(t *vm.Thread, parent *object.Class, child Value) (Value, error) {
	class, ok := child.AsClass()
	if !ok || parent != classState.Of(t.VM).set {
		return object.Nil, nil
	}
	if err := t.Mix(class, t.Builtin(compatibleModule), false); err != nil {
		return object.Nil, err
	}
	return object.Nil, t.Mix(t.SingletonClass(child), t.Builtin(compatibleModule+"::ClassMethods"), false)
}

func compatibleSetLiteral(t *vm.Thread, class Value, args []Value) (Value, error) {
	return t.Call(class, idNew, object.NewArray(args...).Value())
}

func compatibleSetInspect(t *vm.Thread, self *Set) (Value, error) {
	return self.describe(t, "#<"+t.ClassName(self.Value())+": {", "}>")
}

// overrides reports whether s is owed a call of its own method name.
func (s *Set) overrides(t *vm.Thread, name *object.Symbol) bool {
	return s.OwnClass() != nil && !isBuiltin(t, s.Value(), name) && t.IsA(s.Value(), t.Builtin(compatibleModule))
}

// put adds v on behalf of a method other than add.
func (s *Set) put(t *vm.Thread, v Value) (err error) {
	if s.overrides(t, idAdd) {
		_, err = t.Call(s.Value(), idAdd, v)
	} else {
		_, err = s.add(t, v)
	}
	return err
}

// drop removes v on behalf of a method other than delete.
func (s *Set) drop(t *vm.Thread, v Value) (err error) {
	if s.overrides(t, idDelete) {
		_, err = t.Call(s.Value(), idDelete, v)
	} else {
		_, err = s.remove(t, v)
	}
	return err
}
