package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Set was once written in Ruby, and its subclasses count on the way it was:
// every element came in through add, left through delete, and was found through
// each and include?. So a direct
// subclass, but for Set::CoreSet, includes Set::SubclassCompatible, which keeps
// that promise and the former inspect.

const compatibleModule = "Set::SubclassCompatible"

var idDelete, idInclude = object.Intern("delete"), object.Intern("include?")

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

// holds looks for v on behalf of a method other than include?.
func (s *Set) holds(t *vm.Thread, v Value) (bool, error) {
	if s.overrides(t, idInclude) {
		return truth(t.Call(s.Value(), idInclude, v))
	}
	return s.has(t, v)
}

// walk visits the elements on behalf of a method other than each.
func (s *Set) walk(t *vm.Thread, visit func(Value) error) error {
	if s.overrides(t, idEach) {
		return walkOwnEach(t, s, visit)
	}
	for v := range s.table.All() {
		if err := visit(v); err != nil {
			return err
		}
	}
	return nil
}

func walkOwnEach(t *vm.Thread, s *Set, visit func(Value) error) error {
	_, err := walk(t, s.Value(), anyArity, func(_ *vm.Thread, it item) error { return visit(it.value()) })
	return err
}

// filterThroughEach is filter for a subclass that has an each of its own.
func (s *Set) filterThroughEach(t *vm.Thread, keep bool, unchanged Value) (Value, error) {
	doomed := object.NewArray()
	err := s.walk(t, func(v Value) error {
		verdict, err := t.Yield(v)
		if verdict.Truthy() != keep {
			doomed.Push(v)
		}
		return err
	})
	for i := 0; i < doomed.Len() && err == nil; i++ {
		_, err = s.remove(t, doomed.At(i))
	}
	if doomed.Len() == 0 {
		return unchanged, err
	}
	return s.Value(), err
}
