// Package objectspace is what Ruby code can see of the collector, which is
// Go's: ObjectSpace with its weak maps and finalisers, and GC.
package objectspace

import (
	"slices"
	"weak"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	module := m.DefineModule("ObjectSpace")
	m.Methods(module, defineObjectSpace)
	module.DeferConstants(func() {
		installWeakMap(m)
		installWeakKeyMap(m)
	})
	installGC(m)
}

func defineObjectSpace(c *vm.Methods) {
	c.ModuleFunction("each_object", vm.Ranged(0, 1, eachObject))
	c.ModuleFunction("garbage_collect", vm.WithKeywords(0, 0, gcStart))
	c.ModuleFunction("count_objects", vm.Ranged(0, 1, countObjects))
	c.ModuleFunction("define_finalizer", vm.Ranged(1, 2, defineFinalizer))
	c.ModuleFunction("undefine_finalizer", vm.Fixed1(undefineFinalizer))
	c.ModuleFunction("_id2ref", vm.Fixed1(idToReference))
}

// eachObject finds classes and modules, the only objects that the VM lists: Go's heap cannot be walked.
func eachObject(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	wanted, ok := vm.Arg(args, 0).AsClass()
	switch {
	case !ok && len(args) > 0:
		return object.Nil, t.TypeError("class or module required")
	case !ok || !wanted.IsModule() && !wanted.HasAncestor(t.Classes.Module):
		return object.Nil, t.NotImplementedError("ObjectSpace.each_object finds only classes and modules")
	}
	count := 0
	for _, module := range slices.Concat(t.Modules(), t.ExposedSingletons()) {
		if !module.IsHidden() && t.IsA(module.Value(), wanted) {
			if _, err := t.Yield(module.Value()); err != nil {
				return object.Nil, err
			}
			count++
		}
	}
	return object.Int(count), nil
}

// countObjects gives the total of Go's heap, and the two types that can be counted.
func countObjects(t *vm.Thread, _ Value, args []Value) (Value, error) {
	counts, ok := vm.Arg(args, 0).AsHash()
	if !ok && !vm.Arg(args, 0).IsNil() {
		return object.Nil, t.TypeError("non-hash given")
	} else if !ok {
		counts = object.NewHash(4)
	}
	all := t.Modules()
	total := len(all)
	modules := len(slices.DeleteFunc(all, func(c *object.Class) bool { return !c.IsModule() }))
	return fill(t, counts, []figure{{"TOTAL", metric(liveObjects)}, {"FREE", 0}, {"T_CLASS", total - modules}, {"T_MODULE", modules}})
}

func idToReference(t *vm.Thread, _, id Value) (Value, error) {
	if err := t.WarnIn(vm.WarnDeprecated, "ObjectSpace._id2ref is deprecated and will be removed in Ruby 4.1"); err != nil {
		return object.Nil, err
	}
	n, err := t.ToInt(id)
	if err != nil || n&1 != 0 {
		return object.Int(n >> 1), err
	}
	for _, v := range [...]Value{object.Nil, object.True, object.False} {
		if t.ObjectID(v).Int() == n {
			return v, nil
		}
	}
	return object.Nil, t.NotImplementedError("ObjectSpace._id2ref finds only nil, true, false and Integers")
}

// A reference does not keep its object alive. Two are equal if their objects are the same.
type reference struct {
	pointer   weak.Pointer[object.Header]
	immediate Value // Undef if there is a pointer
}

func refer(v Value) reference {
	if v.IsImmediate() {
		return reference{immediate: v}
	}
	return reference{weak.Make(v.Header()), object.Undef}
}

// value returns the object, or Undef once it has been collected.
func (r reference) value() Value {
	if h := r.pointer.Value(); h != nil {
		return h.Value()
	}
	return r.immediate
}
