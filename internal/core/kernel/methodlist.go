package kernel

import (
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// visibilities is a set of them.
type visibilities uint8

const (
	public    visibilities = 1 << object.Public
	private   visibilities = 1 << object.Private
	protected visibilities = 1 << object.Protected
	visible                = public | protected
)

func (set visibilities) has(v object.Visibility) bool { return set>>v&1 != 0 }

func defineReflection(c *vm.Methods) {
	c.Define("methods", vm.Ranged(0, 1, objectMethods))
	c.Define("public_methods", vm.Ranged(0, 1, public.objectMethods))
	c.Define("private_methods", vm.Ranged(0, 1, private.objectMethods))
	c.Define("protected_methods", vm.Ranged(0, 1, protected.objectMethods))
	c.Define("singleton_methods", vm.Ranged(0, 1, objectSingletonMethods))
}

func defineMethodLists(c *vm.Methods) {
	for _, row := range []struct {
		prefix string
		set    visibilities
	}{{"", visible}, {"public_", public}, {"private_", private}, {"protected_", protected}} {
		c.Define(row.prefix+"instance_methods", vm.Ranged(0, 1, row.set.instanceMethods))
		c.Define(row.prefix+"method_defined?", vm.Ranged(1, 2, row.set.methodDefined))
	}
	c.Define("undefined_instance_methods", vm.Fixed0(moduleUndefinedMethods))
}

// list names the methods that lookup finds from link on, for as long as goOn accepts the links.
func (set visibilities) list(link *object.Link, goOn func(*object.Link) bool) Value {
	names := make([]Value, 0, 256)
	var nearer []*object.Class
	for ; link != nil && goOn(link); link = link.Next() {
		own := 0
		for name, entry := range link.Module().OwnMethods() {
			if own++; entry.Def.Type == object.MethodRefined {
				entry = entry.Def.Original
			}
			if entry != nil && entry.Def.Type != object.MethodUndef && set.has(entry.Visibility) &&
				!slices.ContainsFunc(nearer, func(module *object.Class) bool { return vm.OwnMethod(module, name) != nil }) {
				names = append(names, name.Value())
			}
		}
		if own > 0 {
			nearer = append(nearer, link.Module())
		}
	}
	return object.NewArray(names...).Value()
}

func (set visibilities) ofClass(class *object.Class, inherited bool) Value {
	if inherited {
		return set.list(class.FirstLink(), func(*object.Link) bool { return true })
	}
	return set.list(class.Origin(), func(link *object.Link) bool { return link == class.Origin() })
}

func (set visibilities) instanceMethods(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	names := set.ofClass(self, flagAt(args, 0))
	if self.Refinement != nil && flagAt(args, 0) {
		return t.Call(names, object.Intern("|"), set.ofClass(self.Refinement.Target, true))
	}
	return names, nil
}

func (set visibilities) objectMethods(t *vm.Thread, self Value, args []Value) (Value, error) {
	class, all := t.ClassOf(self), flagAt(args, 0)
	return set.list(class.FirstLink(), func(link *object.Link) bool {
		return all || link.Host().IsSingleton() || link == class.Real().Origin()
	}), nil
}

func objectMethods(t *vm.Thread, self Value, args []Value) (Value, error) {
	if !flagAt(args, 0) {
		return objectSingletonMethods(t, self, args)
	}
	return visible.ofClass(t.ClassOf(self), true), nil
}

func objectSingletonMethods(t *vm.Thread, self Value, args []Value) (Value, error) {
	class := t.ClassOf(self)
	if !flagAt(args, 0) && object.ExistingSingletonClass(self) != nil {
		return visible.ofClass(class, false), nil
	}
	return visible.list(class.FirstLink(), func(link *object.Link) bool { return link.Host().IsSingleton() && flagAt(args, 0) }), nil
}

func (set visibilities) methodDefined(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	name, err := t.ToSymbol(args[0])
	if err != nil {
		return object.Nil, err
	}
	inherited, from := flagAt(args, 1), self.FirstLink()
	if !inherited {
		from = self.Origin()
	}
	method := t.ResolveRefinements(t.FindMethodFrom(from, name), nil)
	return object.Bool(method.Defined() && method.Def.Type != object.MethodNotImplemented &&
		set.has(method.Visibility) && (inherited || method.Owner == self)), nil
}

func moduleUndefinedMethods(_ *vm.Thread, self *object.Class) (Value, error) {
	names := object.NewArray()
	for _, name := range self.OwnMethodNames() {
		if entry := vm.OwnMethod(self, name); entry != nil && entry.Def.Type == object.MethodUndef {
			names.Push(name.Value())
		}
	}
	return names.Value(), nil
}
