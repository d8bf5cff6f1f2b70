package kernel

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineCopying(c *vm.Methods) {
	c.Define("dup", vm.Fixed0(objectDup).Leaf())
	c.Define("clone", vm.WithKeywords(0, 0, objectClone))
	c.Private("initialize_copy", vm.Fixed1(objectInitializeCopy))
	c.Private("initialize_dup", vm.Fixed1(objectInitializeDup))
	c.Private("initialize_clone", vm.WithKeywords(1, 1, objectInitializeClone))
}

var (
	idFreeze          = object.Intern("freeze")
	idInitializeClone = object.Intern("initialize_clone")
	idInitializeCopy  = object.Intern("initialize_copy")
	idInitializeDup   = object.Intern("initialize_dup")
)

// CopyHook, if it is set, is told of each dup and clone.
var CopyHook = vm.NewState[func(m *vm.VM, dup, original Value)]()

// blankCopy returns an object of the class of v with the same instance variables.
func blankCopy(t *vm.Thread, v Value) (dup Value, err error) {
	class := t.RealClassOf(v)
	if p, ok := vm.AsProc(v); ok {
		dup = p.Copy(class, p.Block().IsLambda()).Value()
	} else if b, ok := vm.AsBinding(v); ok {
		dup = b.Copy().Value()
	} else if m, ok := methodType.Of(v); ok {
		dup = m.as(class, m.receiver).Value()
	} else if dup, err = t.Allocate(class); err != nil {
		return object.Nil, err
	}
	if original, ok := vm.AsException(v); ok {
		e, _ := vm.AsException(dup)
		e.CopyFrom(original)
	}
	if original, ok := v.AsClass(); ok {
		module, _ := dup.AsClass()
		err = copyModule(t, module, original)
	}
	t.CopyIvars(dup.Header(), v)
	if hook := *CopyHook.Of(t.VM); hook != nil {
		hook(t.VM, dup, v)
	}
	return dup, err
}

func objectDup(t *vm.Thread, self Value) (Value, error) {
	if self.IsImmediate() {
		return self, nil
	}
	if a, ok := self.AsArray(); ok && copiesPlainly(t, self) {
		return a.Dup().Value(), nil
	}
	if h, ok := self.AsHash(); ok && copiesPlainly(t, self) {
		dup := h.Dup()
		dup.Default, dup.HasDefaultProc = h.Default, h.HasDefaultProc
		return dup.Value(), nil
	}
	dup, err := blankCopy(t, self)
	if err == nil {
		_, err = t.Call(dup, idInitializeDup, self)
	}
	return dup, err
}

// copiesPlainly reports whether a copy of v needs only its contents.
func copiesPlainly(t *vm.Thread, v Value) bool {
	class := t.ClassOf(v)
	return v.Header().OwnClass() == nil && v.Header().Shape() == 0 &&
		t.FindMethod(class, idInitializeDup).Builtin && t.FindMethod(class, idInitializeCopy).Builtin
}

func objectClone(t *vm.Thread, self Value, _ []Value, keywords *object.Hash) (Value, error) {
	freeze, err := FreezeOption(t, keywords)
	switch {
	case err != nil:
		return object.Nil, err
	case self.IsImmediate() && freeze == object.False:
		return object.Nil, t.ArgumentError("can't unfreeze %s", t.ClassName(self))
	case self.IsImmediate():
		return self, nil
	}
	clone, err := blankCopy(t, self)
	if err != nil {
		return object.Nil, err
	}
	if !self.Is(object.KindClass) {
		copySingleton(t, clone, self)
	}
	args := vm.Args{Values: []Value{self}}
	if !freeze.IsNil() {
		args = vm.Args{Values: []Value{self, keywords.Value()}, Keywords: true}
	}
	if _, err := t.CallWith(clone, idInitializeClone, args); err != nil {
		return object.Nil, err
	}
	if freeze.Truthy() || freeze.IsNil() && self.Frozen() {
		clone.Freeze()
	} else if s, ok := clone.AsString(); ok && freeze.IsNil() && !s.Frozen() {
		original, _ := self.AsString()
		s.ChillLike(original)
	}
	return clone, nil
}

// FreezeOption reads the keyword of clone: true, false or nil.
func FreezeOption(t *vm.Thread, keywords *object.Hash) (Value, error) {
	freeze := orNil(keywords.Keyword(idFreeze))
	if freeze.Truthy() && freeze != object.True {
		return object.Nil, t.ArgumentError("unexpected value for freeze: %s", t.ClassName(freeze))
	}
	return freeze, t.CheckKeywords(keywords, idFreeze)
}

func copySingleton(t *vm.Thread, to, from Value) {
	if original := object.ExistingSingletonClass(from); original != nil {
		singleton := t.SingletonClass(to)
		copyTables(t, singleton, original)
		t.CopyIvars(&singleton.Header, original.Value())
	}
}

func copyModule(t *vm.Thread, to, from *object.Class) error {
	switch {
	case from == t.Classes.BasicObject:
		return t.TypeError("can't copy the root class")
	case from.IsSingleton():
		return t.TypeError("can't copy singleton class")
	case !from.IsModule() && !from.IsBlank():
		to.SetSuperclass(from.Superclass())
		to.Allocator = from.Allocator
	}
	copyTables(t, to, from)
	copySingleton(t, to.Value(), from.Value())
	return nil
}

func copyTables(t *vm.Thread, to, from *object.Class) {
	t.CopyMethods(to, from)
	for _, name := range from.OwnConstantNames() {
		to.SetOwnConstant(name, new(*from.OwnConstant(name)))
	}
	for _, name := range from.OwnClassVariableNames() {
		to.SetOwnClassVariable(name, new(*from.OwnClassVariable(name)))
	}
	var chain []*object.Class
	for link := from.FirstLink(); link != nil && link.Host() == from; link = link.Next() {
		chain = append(chain, link.Module())
	}
	mix := to.Include
	for i := len(chain) - 1; i >= 0; i-- {
		if chain[i] == from {
			mix = to.Prepend
		} else {
			mix(chain[i])
		}
	}
}

func objectInitializeCopy(t *vm.Thread, self, original Value) (Value, error) {
	if self == original {
		return self, nil
	}
	if err := t.CheckFrozen(self); err != nil {
		return object.Nil, err
	}
	if t.RealClassOf(self) != t.RealClassOf(original) {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	return self, nil
}

func objectInitializeDup(t *vm.Thread, self, original Value) (Value, error) {
	_, err := t.Call(self, idInitializeCopy, original)
	return self, err
}

func objectInitializeClone(t *vm.Thread, self Value, args []Value, keywords *object.Hash) (Value, error) {
	if _, err := FreezeOption(t, keywords); err != nil {
		return object.Nil, err
	}
	return objectInitializeDup(t, self, args[0])
}
