package kernel

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineClass(c *vm.Methods) {
	c.Private("initialize", vm.Ranged(0, 1, classInitialize))
	c.Private("inherited", vm.Fixed1(ignore))
	c.Define("new", vm.Ranged(0, vm.Unlimited, classNew))
	c.Define("allocate", vm.Fixed0(classAllocate).Leaf())
	c.Define("superclass", vm.Fixed0(classSuperclass).Leaf())
	c.Define("subclasses", vm.Fixed0(classSubclasses))
	c.Define("attached_object", vm.Fixed0(classAttachedObject))
	c.Undef("module_function", "refine", "append_features", "prepend_features", "extend_object")
}

func classInitialize(t *vm.Thread, self *object.Class, args []Value) (_ Value, err error) {
	if !self.IsBlank() {
		return object.Nil, t.TypeError("already initialized class")
	}
	superclass := t.Classes.Object
	if len(args) > 0 {
		if superclass, err = t.ToSuperclass(args[0]); err != nil {
			return object.Nil, err
		}
	}
	self.SetSuperclass(superclass)
	if err = t.Inherited(self); err == nil {
		_, err = moduleInitialize(t, self)
	}
	return self.Value(), err
}

func classNew(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	return t.New(self, t.Forward(args))
}

func classAllocate(t *vm.Thread, self *object.Class) (Value, error) { return t.Allocate(self) }

func classSuperclass(t *vm.Thread, self *object.Class) (Value, error) {
	switch {
	case self.IsBlank():
		return object.Nil, t.TypeError("uninitialized class")
	case self.Superclass() == nil:
		return object.Nil, nil
	}
	return self.Superclass().Value(), nil
}

func classSubclasses(_ *vm.Thread, self *object.Class) (Value, error) {
	newestFirst, all := object.NewArray(), self.Subclasses()
	for i := len(all) - 1; i >= 0; i-- {
		newestFirst.Push(all[i].Value())
	}
	return newestFirst.Value(), nil
}

func classAttachedObject(t *vm.Thread, self *object.Class) (Value, error) {
	if !self.IsSingleton() {
		return object.Nil, t.TypeError("'%s' is not a singleton class", t.ModuleName(self))
	}
	return self.Attached(), nil
}

// defineMain gives the top-level self the methods that make a file act as the body of Object.
func defineMain(c *vm.Methods) {
	c.Define("to_s", vm.Fixed0(mainToS), "inspect")
	c.Private("include", onObject(moduleInclude))
	c.Private("public", onObject(visibility(object.Public).set))
	c.Private("private", onObject(visibility(object.Private).set))
	c.Private("define_method", onObject(moduleDefineMethod))
	c.Private("ruby2_keywords", onObject(moduleRuby2Keywords))
	c.Private("using", vm.Fixed1(mainUsing))
}

func mainToS(*vm.Thread, Value) (Value, error) { return object.Str("main"), nil }

// onObject applies a method of Module to Object, or to the module that load wraps a file in.
func onObject(fn func(*vm.Thread, *object.Class, []Value) (Value, error)) vm.CFunc {
	return vm.Ranged(0, vm.Unlimited, func(t *vm.Thread, self Value, args []Value) (Value, error) {
		if nesting := t.Nesting(t.CallerCREF()); self != t.Main && len(nesting) > 0 {
			return fn(t, nesting[len(nesting)-1], args)
		}
		return fn(t, t.Classes.Object, args)
	})
}
